package cli

import (
	"errors"
	"math"
	"strconv"
	"time"
)

// This file has parsers for the values of flags. Their errors never repeat a value, which may be a misplaced password.

// optionalText stores the value as it is, where an empty one differs from none.
func optionalText(target **string) func(string) error {
	return func(text string) error {
		*target = &text
		return nil
	}
}

// seconds reads a bare number of seconds, as redis-cli's flags take.
func seconds(target *time.Duration) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(n >= 0 && n < math.MaxInt32) {
			return errors.New("give a number of seconds, such as 0.5")
		}
		*target = time.Duration(n * float64(time.Second))
		return nil
	}
}

// switchOn is for a flag that can only be switched on.
func switchOn(set func()) func(string) error {
	return func(value string) error {
		if value != "true" {
			return errors.New("it takes no value")
		}
		set()
		return nil
	}
}
