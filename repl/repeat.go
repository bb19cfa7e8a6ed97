package repl

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/history"
	"scansh/repl/screen"
)

func repeatCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":for", syntax: "range command...", min: 2, max: unlimited, run: (*Shell).repeatFor,
			summary: "Run a command for each number in a range, filling in {i}.",
			example: ":for 1..100 SET user:{i} name{i}",
		},
		{
			name: ":each", syntax: "pattern command...", min: 2, max: unlimited, run: (*Shell).repeatEach,
			summary: "Run a command for each matching key, filling in {key}.",
			example: ":for 1..100 SET session:{i} x\n:each session:* UNLINK {key}",
		},
	}
}

func (s *Shell) repeatFor(ctx context.Context, r request) error {
	from, to, _ := strings.Cut(string(r.args[0]), "..")
	first, firstErr := strconv.ParseInt(from, 10, 64)
	last, lastErr := strconv.ParseInt(to, 10, 64)
	if firstErr != nil || lastErr != nil {
		return r.usage()
	}
	if first > last {
		return mistakef("a range counts upward: type %d..%d", last, first)
	}
	t, err := newTemplate(r.args[1:], "{i}")
	if err != nil {
		return err
	}
	return s.repeat(ctx, t, func(yield func([]byte) bool) {
		var digits []byte
		for i := first; ; i++ {
			if digits = strconv.AppendInt(digits[:0], i, 10); !yield(digits) || i == last {
				return
			}
		}
	})
}

func (s *Shell) repeatEach(ctx context.Context, r request) error {
	t, err := newTemplate(r.args[1:], "{key}")
	if err != nil {
		return err
	}
	if !t.hasGap() && lacksKeyBySlip(r.args[2:]) {
		return mistake("the command has no {key} to fill in. Type the pattern and then the command, as in :each session:* UNLINK {key}")
	}
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	// The keys are all found first, so the command cannot feed the scan with keys that it makes.
	var keys [][]byte
	err = s.scanKeys(ctx, KeyQuery{Pattern: new(string(r.args[0]))}, func(key []byte) { keys = append(keys, bytes.Clone(key)) })
	if err != nil {
		return err
	}
	if s.server != nil { // Only other clients can make a table shrink meanwhile, and repeat a key.
		slices.SortFunc(keys, bytes.Compare)
		keys = slices.CompactFunc(keys, bytes.Equal)
		if err := s.server.approveEach(ctx, r.args[1:], keys); err != nil {
			return err
		}
	}
	return s.repeat(ctx, t, slices.Values(keys))
}

// lacksKeyBySlip reports whether arguments without {key} look as if they were meant to have it. Run as
// they are, they would work on some other key, and report success.
func lacksKeyBySlip(args [][]byte) bool {
	return len(args) == 0 || slices.ContainsFunc(args, func(arg []byte) bool {
		word := strings.ToLower(string(arg))
		return strings.Trim(word, "{}<>[]()$%") == "key" || strings.Contains(word, "{key") ||
			strings.Contains(word, "{}") || strings.Contains(word, "{i}")
	})
}

// repeat runs a template with each value until one fails, and answers with the number of commands run.
func (s *Shell) repeat(ctx context.Context, t *template, values iter.Seq[[]byte]) error {
	done, failed, err := s.runTemplate(ctx, t, values)
	after := "after " + screen.Count(done, "command")
	switch {
	case err != nil:
		s.log("stopped " + after)
		return err
	case failed != nil:
		masked, _ := history.Mask(failed)
		return s.failCommand(failed, fmt.Sprintf("%s (stopped at %.80s, %s)", s.reply.Reader().Text(), screen.Spell(masked), after))
	}
	s.replies += done
	s.showCount(done)
	return nil
}

// runTemplate returns how many commands succeeded, and the one that Redis refused, if any.
func (s *Shell) runTemplate(ctx context.Context, t *template, values iter.Seq[[]byte]) (done int, failed [][]byte, err error) {
	if s.server != nil {
		s.server.progress.start()
		defer s.server.progress.erase()
	}
	for lines := range t.batches(values) {
		if s.engine != nil { // A server would run the commands after one that fails.
			s.backend.Expect(lines)
		}
		for i := range lines {
			words := lines[i].Words
			if err := s.proceed(ctx); err != nil {
				return done, nil, err
			}
			if err := s.call(ctx, words); err != nil {
				return done, nil, err
			}
			if s.reply.Reader().IsError() {
				return done, words, nil
			}
			if s.backend.InTransaction() {
				s.queued = append(s.queued, isVital(words))
			}
			if done++; s.server != nil && s.server.progress.isDue() {
				s.server.progress.draw("running · " + screen.Count(done, "command") + " done")
			}
		}
	}
	return done, nil, nil
}

// A template is a command with gaps. Gaps are filled after the line was split, so no value can add
// a word or become the command's name.
type template struct {
	words [][][]byte // for each word, the text around its gaps
}

func newTemplate(words [][]byte, gap string) (*template, error) {
	if bytes.HasPrefix(words[0], []byte(":")) {
		return nil, mistake("only a Redis command can be repeated this way. For a walk's next calls, type :next 5")
	}
	t := &template{[][][]byte{{words[0]}}}
	for _, word := range words[1:] {
		t.words = append(t.words, bytes.Split(word, []byte(gap)))
	}
	return t, nil
}

func (t *template) hasGap() bool {
	return slices.ContainsFunc(t.words, func(pieces [][]byte) bool { return len(pieces) > 1 })
}

// batches yields the filled-in commands a few at a time, in memory that it reuses.
func (t *template) batches(values iter.Seq[[]byte]) iter.Seq[[]argv.Line] {
	return func(yield func([]argv.Line) bool) {
		var lines []argv.Line
		n := 0
		for value := range values {
			if n == len(lines) {
				lines = append(lines, argv.Line{Words: make([][]byte, len(t.words))})
			}
			t.fill(&lines[n], value)
			if n++; n == lookAhead {
				if n = 0; !yield(lines) {
					return
				}
			}
		}
		if n > 0 {
			yield(lines[:n])
		}
	}
}

func (t *template) fill(line *argv.Line, value []byte) {
	for i, pieces := range t.words {
		if len(pieces) == 1 {
			line.Words[i] = pieces[0]
			continue
		}
		word := line.Words[i][:0]
		word = append(word, pieces[0]...)
		for _, piece := range pieces[1:] {
			word = append(append(word, value...), piece...)
		}
		line.Words[i] = word
	}
}
