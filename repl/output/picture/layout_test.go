package picture

import (
	"testing"

	"scansh/repl/session/walk"
)

func TestOneMissedKeyShowsAmongMany(t *testing.T) {
	counts := Tally{walk.MarkReturned: 1_000_000, walk.MarkMissed: 1}
	if marks := stack(&counts, 200_001, 5); len(marks) != 5 || marks[4] != walk.MarkMissed {
		t.Errorf("got %v", marks)
	}
}
