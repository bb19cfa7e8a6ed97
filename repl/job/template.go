package job

import (
	"bytes"
	"slices"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/session"
)

// A Template is a command with gaps. Gaps are filled after the line was split, so no value can add
// a word or become the command's name.
type Template struct {
	words  [][]byte   // as written
	pieces [][][]byte // for each word, the text around its gaps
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

// commands returns a session.Work.Next that fills the template with each value.
func (t *Template) commands(nextValue func() ([]byte, bool)) func() []argv.Line {
	var lines, previous []argv.Line // The backend may still hold the previous part, so two take turns.
	return func() []argv.Line {
		lines, previous = previous, lines
		n := 0
		for ; n < backend.PrefetchSize; n++ {
			value, ok := nextValue()
			if !ok {
				break
			}
			if n == len(lines) {
				lines = append(lines, argv.Line{Words: make([][]byte, len(t.words))})
			}
			t.fill(&lines[n], value)
		}
		return lines[:n]
	}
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
