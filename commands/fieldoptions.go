package commands

import (
	"math"
	"slices"

	"scansh/engine"
)

// This file reads the arguments of the commands in fieldexpiry.go. The list of fields may stand
// anywhere among the options.

const (
	errFieldsTwice   failure = "ERR FIELDS keyword specified multiple times"
	errFieldsMissing failure = "ERR missing FIELDS argument"
)

// fieldDeadline is deadline for a field, which has a narrower range than a key.
func (t timescale) fieldDeadline(c *call, word []byte) int64 {
	if integer(word) < 0 {
		fail("ERR invalid expire time, must be >= 0")
	}
	deadline := t.deadline(c, word, 0)
	if deadline > engine.LatestFieldDeadline {
		refuseTime(c)
	}
	return deadline
}

// takeFields reads a number of fields, and then so many groups of width words.
func (o *options) takeFields(width int, badNumber failure) [][]byte {
	n := atLeast(1, o.next(), badNumber)
	if n > math.MaxInt32 {
		fail(badNumber)
	}
	if n*int64(width) > int64(len(*o)) {
		fail("ERR wrong number of arguments")
	}
	words := (*o)[:int(n)*width]
	*o = (*o)[len(words):]
	return words
}

func refuseArgument(word []byte) { failf("ERR unknown argument: %s", cString(word)) }

// parseFieldCondition reads what follows the time in HEXPIRE and its kind.
func parseFieldCondition(rest options) (fields [][]byte, when condition) {
	for rest.more() {
		switch {
		case when.take(&rest):
		case !rest.take("FIELDS", 0):
			refuseArgument(rest.next())
		case fields != nil:
			fail(errFieldsTwice)
		case len(rest) < 2:
			fail("ERR FIELDS requires at least numfields and one field argument")
		default:
			fields = rest.takeFields(1, "ERR Parameter `numFields` should be greater than 0")
		}
	}
	if fields == nil {
		fail(errFieldsMissing)
	}
	if when.nx && when.xx || when.gt && when.lt || (when.nx || when.xx) && (when.gt || when.lt) {
		fail("ERR Multiple condition flags specified")
	}
	return fields, when
}

// fieldOptions are the arguments of HGETEX or HSETEX.
type fieldOptions struct {
	words       [][]byte // the fields, each with its value if it has one
	deadline    int64
	timed, bare bool // a time was given, or the keyword that stands in place of one
	nx, xx      bool
}

// parseFieldOptions reads a call in which each field takes width words.
func parseFieldOptions(c *call, bare string, width int) (o fieldOptions) {
	for rest := options(c.args[2:]); rest.more(); {
		word := rest.next()
		scale := slices.IndexFunc(scaleKeywords[:], func(keyword string) bool { return Is(word, keyword) })
		switch {
		case Is(word, "FIELDS"):
			if o.words != nil {
				fail(errFieldsTwice)
			}
			if !rest.more() {
				fail(wrongArity(c.command))
			}
			o.words = rest.takeFields(width, "ERR invalid number of fields")
		case (scale >= 0 || Is(word, bare)) && (o.timed || o.bare):
			failf("ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified", bare)
		case Is(word, bare):
			o.bare = true
		case scale >= 0:
			if !rest.more() {
				fail("ERR missing expire time")
			}
			o.deadline, o.timed = timescale(scale).fieldDeadline(c, rest.next()), true
		case width == 2 && (Is(word, "FNX") || Is(word, "FXX")):
			if o.nx || o.xx {
				fail("ERR Only one of FXX or FNX arguments can be specified")
			}
			o.nx, o.xx = Is(word, "FNX"), Is(word, "FXX")
		default:
			refuseArgument(word)
		}
	}
	if o.words == nil {
		fail(errFieldsMissing)
	}
	return o
}
