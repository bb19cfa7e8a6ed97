package job

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/session"
)

// A Template is a command with gaps. Gaps are filled after the line was split, so no value can add
// a word or become the command's name.
type Template struct {
	words  [][]byte   // as written
	pieces [][][]byte // for each word, the text around its gaps

	lines, previous []argv.Line // The backend may still hold the previous part, so two take turns.
}

// NewTemplate returns the template in which the text gap stands for each value.
func NewTemplate(words [][]byte, gap string) (*Template, error) {
	if bytes.HasPrefix(words[0], []byte(":")) {
		return nil, session.Mistake("only a Redis command can be repeated this way. For a walk's next calls, type :next 5")
	}
	t := &Template{words: words, pieces: [][][]byte{{words[0]}}}
	for _, word := range words[1:] {
		t.pieces = append(t.pieces, bytes.Split(word, []byte(gap)))
	}
	return t, nil
}

// HasGap reports whether a value goes anywhere in the command.
func (t *Template) HasGap() bool {
	return slices.ContainsFunc(t.pieces, func(pieces [][]byte) bool { return len(pieces) > 1 })
}

func (t *Template) hasGapAt(word int) bool { return len(t.pieces[word]) > 1 }

// calling returns the same template with another command's name.
func (t *Template) calling(name string) *Template {
	other := &Template{words: slices.Clone(t.words), pieces: slices.Clone(t.pieces)}
	other.words[0], other.pieces[0] = []byte(name), argv.Words(name)
	return other
}

// Fix fills every gap of another name with the same value.
func (t *Template) Fix(gap, value string) {
	replace := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(gap), []byte(value)) }
	t.words = slices.Clone(t.words)
	for i := 1; i < len(t.words); i++ {
		t.words[i] = replace(t.words[i])
		for j, piece := range t.pieces[i] {
			t.pieces[i][j] = replace(piece)
		}
	}
}

// commands returns a session.Work.Next that fills the template with each value, a few at a time.
func (t *Template) commands(nextValue func() ([]byte, bool)) func() []argv.Line {
	return func() []argv.Line {
		t.lines, t.previous = t.previous, t.lines
		n := 0
		for ; n < backend.PrefetchSize; n++ {
			value, ok := nextValue()
			if !ok {
				break
			}
			t.fill(t.line(n), value)
		}
		return t.lines[:n]
	}
}

// linesFor returns the commands for these items. They are valid until the next call.
func (t *Template) linesFor(items []*item) []argv.Line {
	for i, it := range items {
		t.fill(t.line(i), it.name)
	}
	return t.lines[:len(items)]
}

// line returns the room for command i of a part, which is at most one past those made before.
func (t *Template) line(i int) *argv.Line {
	if i == len(t.lines) {
		t.lines = append(t.lines, argv.Line{Words: make([][]byte, len(t.words))})
	}
	return &t.lines[i]
}

// fill writes the command for a value into line, and reuses the memory of its words.
func (t *Template) fill(line *argv.Line, value []byte) {
	for i, pieces := range t.pieces {
		if len(pieces) == 1 {
			line.Words[i] = pieces[0]
			continue
		}
		word := line.Words[i][:0]
		word = append(word, pieces[0]...)
		for _, piece := range pieces[1:] {
			word = append(word, value...)
			word = append(word, piece...)
		}
		line.Words[i] = word
	}
}

// For runs a command for each number from first to last, and answers with how many it ran.
func For(ctx context.Context, s *session.Session, t *Template, first, last int64) error {
	var digits []byte
	next, finished := first, false
	nextNumber := func() ([]byte, bool) {
		if finished {
			return nil, false
		}
		digits = strconv.AppendInt(digits[:0], next, 10)
		finished = next == last
		next++
		return digits, true
	}
	l := newLedger(s)
	l.showProgress(float64(last) - float64(first) + 1)
	err := s.Run(ctx, session.Work{Next: t.commands(nextNumber), Stepwise: true, Receive: l.count})
	return l.finishWithCount(err)
}
