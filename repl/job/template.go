package job

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/engine/glob"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A Template is a command with gaps. Gaps are filled after the line was split, so no value can add
// a word or become the command's name.
type Template struct {
	words  [][]byte  // as written
	pieces [][]piece // of each word

	pattern []byte      // whose stars fill some gaps; nil if none do
	stars   []glob.Span // room for what they match

	lines, previous []argv.Line // The backend may still hold the previous part, so two take turns.
}

// A piece is some text, and the gap after it.
type piece struct {
	text []byte
	gap  int // noGap, wholeValue, or the number of a star
}

const (
	noGap      = -1 // after the last piece of a word
	wholeValue = 0
)

// NewTemplate returns the template in which the text gap stands for each value.
func NewTemplate(words [][]byte, gap string) (*Template, error) {
	if bytes.HasPrefix(words[0], []byte(":")) {
		return nil, session.Mistake("only a Redis command can be repeated this way. For a walk's next calls, type :next 5")
	}
	t := &Template{words: words, pieces: [][]piece{{{words[0], noGap}}}}
	for _, word := range words[1:] {
		var pieces []piece
		for text := range bytes.SplitSeq(word, []byte(gap)) {
			pieces = append(pieces, piece{text, wholeValue})
		}
		pieces[len(pieces)-1].gap = noGap
		t.pieces = append(t.pieces, pieces)
	}
	return t, nil
}

// Capture makes gaps of {1}, {2} and so on, for what each * of a pattern matches in a value.
func (t *Template) Capture(pattern string) error {
	numbered, stars := regexp.MustCompile(`\{(\d+)\}`), glob.CountStars([]byte(pattern))
	for i := 1; i < len(t.pieces); i++ {
		var pieces []piece
		for _, old := range t.pieces[i] {
			from := 0
			for _, at := range numbered.FindAllIndex(old.text, -1) {
				gap := old.text[at[0]:at[1]]
				star, err := strconv.Atoi(string(gap[1 : len(gap)-1]))
				if err != nil || gap[1] == '0' || star > stars {
					return session.Mistakef("%s stands for what a * matched, counting from {1}, but the pattern has %s. If it is data, put -- before the pattern",
						highlight.Mention(gap), prose.Count(stars, "star"))
				}
				pieces = append(pieces, piece{old.text[from:at[0]], star})
				from, t.pattern = at[1], []byte(pattern)
			}
			pieces = append(pieces, piece{old.text[from:], old.gap})
		}
		t.pieces[i] = pieces
	}
	return nil
}

// HasGap reports whether a value, or a part of one, goes anywhere in the command.
func (t *Template) HasGap() bool {
	return slices.ContainsFunc(t.pieces, func(pieces []piece) bool { return len(pieces) > 1 })
}

func (t *Template) hasGapAt(word int) bool { return len(t.pieces[word]) > 1 }

// isUniqueAt reports whether different values are sure to make a word differ.
func (t *Template) isUniqueAt(word int) bool {
	return t.hasGapAt(word) && !slices.ContainsFunc(t.pieces[word], func(p piece) bool { return p.gap > wholeValue })
}

// calling returns the same template with another command's name.
func (t *Template) calling(name string) *Template {
	other := &Template{words: slices.Clone(t.words), pieces: slices.Clone(t.pieces), pattern: t.pattern}
	other.words[0], other.pieces[0] = []byte(name), []piece{{[]byte(name), noGap}}
	return other
}

// Fix fills every gap of another name with the same value. Call it after Capture, so that the value stays data.
func (t *Template) Fix(gap, value string) {
	replace := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(gap), []byte(value)) }
	t.words = slices.Clone(t.words)
	for i := 1; i < len(t.words); i++ {
		t.words[i] = replace(t.words[i])
		for j, piece := range t.pieces[i] {
			t.pieces[i][j].text = replace(piece.text)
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
	if t.pattern != nil {
		t.stars = glob.Captures(t.stars, t.pattern, value)
	}
	for i, pieces := range t.pieces {
		if len(pieces) == 1 {
			line.Words[i] = pieces[0].text
			continue
		}
		word := line.Words[i][:0]
		for _, piece := range pieces {
			word = append(word, piece.text...)
			switch piece.gap {
			case noGap:
			case wholeValue:
				word = append(word, value...)
			default:
				star := t.stars[piece.gap-1]
				word = append(word, value[star.Start:star.End]...)
			}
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
