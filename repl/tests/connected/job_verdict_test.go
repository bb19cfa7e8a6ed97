package connected_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// This file judges the runs of the random jobs.

func isBusy(name string, _ held) bool   { return strings.Contains(name, ":bus") }
func isSteady(name string, h held) bool { return !isBusy(name, h) }

func numbersIn(text string) (numbers []int) {
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(text, -1) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}

// A verdict gathers what is wrong with a run.
type verdict struct {
	result
	problems []string
}

func (v *verdict) unless(right bool, format string, args ...any) {
	if !right {
		v.problems = append(v.problems, fmt.Sprintf(format, args...))
	}
}

// fitsCount reports whether a figure is this many steady names, and any of the busy ones.
func fitsCount(figure, steady int) bool { return figure >= steady && figure <= steady+len(busyNames) }

// account checks that a job which left something undone failed. If it did a part, it must name
// what it left or count what it did. A long list of names may be cut short.
func (v *verdict) account(chosen keyspace, undone []string) {
	if len(undone) == 0 {
		return
	}
	v.unless(v.status != 0, "it succeeded without %q", undone)
	done, named := len(chosen)-len(undone), 0
	for _, name := range undone {
		if strings.Contains(v.stderr, name) {
			named++
		}
	}
	counted := slices.ContainsFunc(numbersIn(v.stderr), func(n int) bool { return fitsCount(n, done) })
	v.unless(done == 0 || counted || named >= min(len(undone), 3), "it neither counts the %d that it did nor names %q", done, undone)
}

func (tr *trial) judge(t *testing.T, got result, file string) []string {
	v := &verdict{result: got}
	v.unless(got.status == 0 || got.status == 1 && got.stderr != "", "it failed without a plain message")
	chosen, now := tr.steady.where(tr.selection.chooses), tr.contents(tr.node)
	if tr.command == ":each" {
		tr.judgeWrites(v, chosen, now)
		return v.problems
	}
	v.unless(maps.Equal(now.where(isSteady), tr.steady) && maps.Equal(now.where(isBusy), tr.busy), "looking changed the data")
	switch tr.command {
	case ":show":
		judgeRows(v, chosen)
	case ":save":
		restored(t, tr.spare, file)
		judgeSaved(v, chosen, tr.contents(tr.spare))
	default: // The first number of both is the count.
		figures := numbersIn(got.stdout)
		v.unless(got.status != 0 || len(figures) > 0 && fitsCount(figures[0], len(chosen)), "the count should be %d, and some busy names", len(chosen))
	}
	return v.problems
}

func (tr *trial) judgeWrites(v *verdict, chosen, now keyspace) {
	done, undone := keyspace{}, []string{}
	for name, h := range chosen {
		switch changes := tr.write.after(keyspace{name: h}, keyspace{name: h})[name] != h; {
		case now[name] != h:
			done[name] = h
		case changes:
			undone = append(undone, name)
		default: // Nothing can show whether it ran for this name.
			delete(chosen, name)
		}
	}
	wrong := now.where(isSteady).differences(tr.write.after(tr.steady, done))
	v.unless(len(wrong) == 0, "%q are wrong", wrong)
	if tr.write.words == expiring.words || tr.write.words == persisting.words {
		// These run even where they cannot be atomic, and their count includes names that they did not change.
		v.unless(len(undone) == 0 || v.status != 0, "it succeeded without %q", undone)
		if tr.unguarded {
			return
		}
	} else {
		v.account(chosen, undone)
	}
	for name, h := range tr.busy {
		v.unless(tr.selection.chooses(name, h) || now[name] == h, "it changed %s, which the selection excluded by then", name)
	}
}

func judgeRows(v *verdict, chosen keyspace) {
	rows := rowsOf(v.stdout)
	for name, row := range rows {
		h, isChosen := chosen[name]
		v.unless(isBusy(name, h) || isChosen && (showsRightly(row, h) || v.status != 0 && strings.Contains(v.stderr, name)), "it lists %+v", row)
	}
	v.account(chosen, chosen.where(func(name string, _ held) bool { return rows[name].Key == "" }).names())
}

func judgeSaved(v *verdict, chosen, saved keyspace) {
	for name, h := range saved {
		if isBusy(name, h) {
			v.unless(h.value == "text" || h.value == longText, "%s never held %.60q", name, h.value)
			continue
		}
		_, isChosen := chosen[name]
		v.unless(isChosen, "it saved %s, which the selection excludes", name)
	}
	v.account(chosen, chosen.where(func(name string, h held) bool { return saved[name] != h }).names())
}
