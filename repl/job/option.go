package job

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"scansh/commands"
)

// This file reads the values of options, the same on the command line and in a : command. Each function
// returns the parser to give to pflag. Its errors never repeat the value, which may be a misplaced password.

// singleText refuses a second, different value, which would silently replace the first.
func singleText(target **string) func(string) error {
	return func(text string) error {
		if *target != nil && **target != text {
			return errors.New("it can be given only once")
		}
		*target = &text
		return nil
	}
}

// someText also refuses an empty value, as from a shell variable that is not set.
func someText(target **string) func(string) error {
	return func(text string) error {
		if text == "" {
			return errors.New("give some text, since every value holds the empty one")
		}
		return singleText(target)(text)
	}
}

// WholeNumber reads a whole number that is least or more.
func WholeNumber(target *int, least int) func(string) error {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return fmt.Errorf("give a whole number, %d or more", least)
		}
		*target = n
		return nil
	}
}

// size reads bytes, or a number with a unit such as mb.
func size(target **int64) func(string) error {
	return func(text string) error {
		bytes, ok := commands.ParseMemory([]byte(text))
		if !ok {
			return errors.New("give bytes, or a size such as 100kb or 1mb")
		}
		*target = &bytes
		return nil
	}
}

// duration reads seconds, or a number with a unit such as m or d.
func duration(target **time.Duration) func(string) error {
	return func(text string) error {
		d, ok := parseDuration(text)
		if !ok {
			return errors.New("give seconds, or a time such as 500ms, 90s, 15m, 12h or 7d")
		}
		*target = &d
		return nil
	}
}

// parseDuration adds bare seconds and days to Go's units.
func parseDuration(text string) (_ time.Duration, ok bool) {
	number, unit := text, time.Second
	if days, found := strings.CutSuffix(text, "d"); found {
		number, unit = days, 24*time.Hour
	}
	if n, err := strconv.ParseFloat(number, 64); err == nil {
		nanoseconds := n * float64(unit)
		return time.Duration(nanoseconds), nanoseconds >= 0 && nanoseconds < math.MaxInt64
	}
	d, err := time.ParseDuration(text)
	return d, err == nil && d >= 0
}
