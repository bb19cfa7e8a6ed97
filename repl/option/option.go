// Package option reads the values of options, the same on the command line and in a : command.
// Each function returns the parser to give to pflag. Its errors never repeat the value, which may
// be a misplaced password.
package option

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"scansh/commands"
)

// A Parser stores one value of an option.
type Parser = func(text string) error

// Text stores the value as it is.
func Text(target *string) Parser {
	return func(text string) error {
		*target = text
		return nil
	}
}

// OptionalText is Text where an empty value differs from none.
func OptionalText(target **string) Parser {
	return func(text string) error {
		*target = &text
		return nil
	}
}

// SingleText is OptionalText that refuses a second, different value, which would silently replace the first.
func SingleText(target **string) Parser {
	return func(text string) error {
		if *target != nil && **target != text {
			return errors.New("it can be given only once")
		}
		*target = &text
		return nil
	}
}

// Whole reads a whole number that is least or more.
func Whole(target *int, least int) Parser {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return fmt.Errorf("give a whole number, %d or more", least)
		}
		*target = n
		return nil
	}
}

// Size reads bytes, or a number with a unit such as mb.
func Size(target **int64) Parser {
	return func(text string) error {
		size, ok := commands.ParseMemory([]byte(text))
		if !ok {
			return errors.New("give bytes, or a size such as 100kb or 1mb")
		}
		*target = &size
		return nil
	}
}

// Seconds reads a bare number of seconds, as redis-cli's flags take.
func Seconds(target *time.Duration) Parser {
	return func(text string) error {
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil || !(seconds >= 0 && seconds < math.MaxInt32) {
			return errors.New("give a number of seconds, such as 0.5")
		}
		*target = time.Duration(seconds * float64(time.Second))
		return nil
	}
}

// Duration reads seconds, or a number with a unit such as m or d.
func Duration(target **time.Duration) Parser {
	return func(text string) error {
		d, ok := parseDuration(text)
		if !ok {
			return errors.New("give seconds, or a time such as 500ms, 90s, 15m, 12h or 7d")
		}
		*target = &d
		return nil
	}
}

// On is for a flag that can only be switched on.
func On(set func()) Parser {
	return func(value string) error {
		if value != "true" {
			return errors.New("it takes no value")
		}
		set()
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
