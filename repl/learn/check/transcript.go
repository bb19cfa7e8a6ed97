package check

import (
	"fmt"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
)

// A transcript is one run as lines of a script, from which a lesson can be made.
type transcript []step

// A step is a line of a script, or the program's own removals, with the words that introduce it.
type step struct {
	note    string
	command string   // empty for a call that was refused
	call    *call    // if it is one
	removed []string // by the program, since the step before
}

// change notes a command of the scenario's own.
func (t *transcript) change(command string, inMidWalk bool) {
	s := step{command: command}
	if inMidWalk {
		s.note = "Before your program gets that reply, another client changes the data."
	}
	*t = append(*t, s)
}

func (t *transcript) shortcut(words [][]byte) {
	if len(words) == 2 || commands.Is(words[0], "ZRANGE") && len(words) == 4 {
		command := strings.ToUpper(string(words[0])) + " " + argv.Spell(words[1:])
		*t = append(*t, step{note: "Your program asks for everything at once.", command: command})
	}
}

func (t *transcript) removal(name string) {
	if len(*t) == 0 || (*t)[len(*t)-1].removed == nil {
		*t = append(*t, step{})
	}
	last := &(*t)[len(*t)-1]
	last.removed = append(last.removed, name)
}

// call notes a call in the form that gives the same page in a lesson.
func (t *transcript) call(c *call, effort int, highBits uint64) {
	s := step{call: c, note: fmt.Sprintf("Your program makes call %d.", c.number)}
	if c.refusal != "" {
		s.note = fmt.Sprintf("Call %d, with cursor %s, gets the error %s.", c.number, highlight.Mention(c.cursor), highlight.Mention(c.refusal))
		*t = append(*t, s)
		return
	}
	if c.number == 1 && c.Count != int64(effort) {
		s.note += fmt.Sprintf(" Its COUNT is %d, but that is only a hint. This server does the work of COUNT %d.", c.Count, effort)
	}
	cursor := c.Cursor &^ highBits
	if c.madeUp {
		cursor = c.Cursor
	}
	if highBits != 0 && c.next != 0 {
		s.note += fmt.Sprintf(" Like some managed services, the server sets high bits in the next cursor, and gives it as %d.", c.next)
	}
	s.command = spell(replayOf(c, cursor, effort))
	*t = append(*t, s)
}

func replayOf(c *call, cursor uint64, effort int) []string {
	words := []string{c.Type.Facts().Scan}
	if c.Type != engine.None {
		words = append(words, string(c.Key))
	}
	words = append(words, strconv.FormatUint(cursor, 10))
	if c.Filter.ByPattern {
		words = append(words, "MATCH", string(c.Filter.Pattern))
	}
	words = append(words, "COUNT", strconv.Itoa(effort))
	if c.Filter.ByType {
		words = append(words, "TYPE", c.Filter.Type.String())
	}
	if c.NoValues && c.Type == engine.Hash {
		words = append(words, "NOVALUES")
	}
	return words
}

// through returns the steps that come before the call after this one.
func (t transcript) through(call int) transcript {
	for i, s := range t {
		if s.call != nil && s.call.number > call {
			return t[:i]
		}
	}
	return t
}

// goesOn reports whether step i is a call that only takes the walk on from the step before.
func (t transcript) goesOn(i int) bool {
	if i == 0 || i >= len(t) {
		return false
	}
	c, before := t[i].call, t[i-1].call
	return c != nil && before != nil && c.continues(before) && c.Filter.Equal(&before.Filter)
}

// emptyPages counts the steps from i on that go on with the walk, and find nothing.
func (t transcript) emptyPages(i int) (n int) {
	for t.goesOn(i+n) && t[i+n].call.size == 0 {
		n++
	}
	return n
}
