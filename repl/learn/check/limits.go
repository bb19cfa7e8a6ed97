package check

import (
	"errors"
	"fmt"
	"time"
)

// The fixed limits of one run. They leave room for a page of longestPage keys, handled one by one.
const (
	longestPage = 100_000 // the largest COUNT that a page is made to outdo
	longestWord = 64 << 10
	mostTraffic = 64 << 20 // requests and replies together
	mostOutput  = 32 << 20
	mostData    = 32 << 20
	mostRepeats = 10 // calls with one cursor, or with cursors that were never given
)

// limits are those that tests lower.
type limits struct {
	start       time.Duration // until the first command; the program may have to be compiled
	silence     time.Duration // after any command
	run         time.Duration
	commands    int
	connections int // at once; some clients open one for each key on a page
}

var defaultLimits = limits{
	start:       time.Minute,
	silence:     10 * time.Second,
	run:         3 * time.Minute,
	commands:    500_000,
	connections: 2_000,
}

// A limitError ends a run. It says what the program did, as in "ran for 180 s".
type limitError string

func (e limitError) Error() string { return string(e) }

func limitf(format string, values ...any) error { return limitError(fmt.Sprintf(format, values...)) }

// A silenceError ends the run of a program that neither sends a command nor exits.
type silenceError time.Duration

func (e silenceError) Error() string { return "sent nothing for " + spellDuration(time.Duration(e)) }

// errEndless ends a walk that goes round in circles.
var errEndless = errors.New("the walk does not end")

// errNeedsCluster ends a client that would ask a lone server for its cluster for ever.
const errNeedsCluster limitError = "kept asking for a cluster's nodes"

// isLimit reports whether a run was ended for passing a limit.
func isLimit(endedBy error) bool { return endedBy != nil && !errors.Is(endedBy, errEndless) }

func spellDuration(d time.Duration) string { return fmt.Sprintf("%g s", d.Seconds()) }
