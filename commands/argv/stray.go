package argv

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"
)

// This file decides when a stray quote spoils only its own line. Where the quote may have opened a
// value of several lines, the script must stop, or the lines of that value would run as commands.

// strays is what a Reader has learnt about the quotes ahead. Each array is indexed by quoteIndex.
type strays struct {
	searchedTo  [2]int // the line at which the last search for a closing quote failed
	surveyed    bool   // whether the input has been read to its end, to fill in lastClosing
	lastClosing [2]int // the last line that could be closing a quote from an earlier one
}

func quoteIndex(quote rune) int {
	if quote == '"' {
		return 0
	}
	return 1
}

// unskippable are the commands without which later lines would reach the wrong data, or run unguarded.
var unskippable = []string{"SELECT", "AUTH", "HELLO", "WATCH", "MULTI", ":"}

// maySkip reports whether later lines can do without a bad one that starts with these words.
func (r *Reader) maySkip(words [][]byte) bool {
	name := bytes.ToUpper(words[0]) // the stray quote may be in it, so only its start counts
	return r.SkipBad && !slices.ContainsFunc(unskippable, func(start string) bool { return bytes.HasPrefix(name, []byte(start)) })
}

// isForgottenQuote reports whether a line's open quote, which the lines below failed to close, was
// only forgotten: the next of them is a whole command of the same name.
func (r *Reader) isForgottenQuote(text, below []byte, quote rune, number int) bool {
	words, _ := leadingWords(text)
	searchedTo := &r.searchedTo[quoteIndex(quote)]
	// Searching the same lines again for each of many such quotes would take quadratic time.
	if !r.maySkip(words) || number < *searchedTo {
		return false
	}
	*searchedTo = number + countLines(trimLineEnd(below)) + 1
	for next := range bytes.Lines(below) {
		next = next[len(prompt().Find(next)):]
		if start := skipSpace(next, 0); start < len(next) && next[start] != '#' {
			others, syntax := leadingWords(next)
			return syntax == nil && bytes.EqualFold(others[0], words[0]) && r.isCommand(others)
		}
	}
	return false
}

// checkApostrophe takes a line with a quote inside a word. It returns nil if no later line could be
// closing that quote, and otherwise the reason to stop.
func (r *Reader) checkApostrophe(text []byte, syntax *SyntaxError) error {
	if words, _ := leadingWords(text); !r.maySkip(words) {
		return syntax
	}
	if !r.surveyed {
		if !r.mayWait {
			return errDry
		}
		err := r.survey()
		_, tooLong := errors.AsType[*SyntaxError](err)
		if tooLong || errors.Is(err, errSilent) {
			return syntax
		}
		if err != nil {
			return err
		}
	}
	if r.lastClosing[quoteIndex(syntax.Char)] > r.linesRead {
		return syntax
	}
	return nil
}

// survey reads the rest of the input for lines that could be closing a quote, and puts it all back.
func (r *Reader) survey() error {
	r.surveyed = true
	ahead := source{window: windowSize, in: io.TeeReader(&impatientReader{in: r.takeRest(), wait: r.patience}, &r.held), started: true, mayWait: true}
	ahead.moveTo(make([]byte, 0, windowSize))
	for number, room := r.linesRead+1, MaxLength; room >= 0; number++ {
		text, err := ahead.line(min(room, r.limit))
		if err != nil {
			return err
		}
		if len(text) == 0 {
			r.in = r.held.Reader()
			return nil
		}
		for _, quote := range `"'` {
			if couldClose(text, byte(quote)) {
				r.lastClosing[quoteIndex(quote)] = number
			}
		}
		room -= len(text)
	}
	return refuse(LongLine)
}

// couldClose reports whether a line has a quote that ends a word, and has no partner on that line.
func couldClose(text []byte, quote byte) bool {
	if bytes.IndexByte(text, quote) < 0 {
		return false
	}
	syntax := (&splitter{keep: 1}).split(text)
	if syntax == nil {
		return false
	}
	for i := syntax.Offset; i < len(text); i++ {
		if text[i] == quote && (i+1 == len(text) || isSpace(text[i+1])) {
			return true
		}
	}
	return false
}

// leadingWords returns enough of a line's words to tell what command it is, less any repeat count.
func leadingWords(text []byte) ([][]byte, *SyntaxError) {
	const enough = 64
	s := splitter{keep: enough}
	syntax := s.split(text)
	if _, err := strconv.Atoi(string(s.words[0])); err == nil && len(s.words) > 1 {
		return s.words[1:], syntax
	}
	return s.words, syntax
}

// errSilent means that the input has neither gone on nor ended. Its writer may be waiting for an answer.
var errSilent = errors.New("the input is silent")

// An impatientReader fails with errSilent when a read takes too long. That read may still fill its
// buffer later, so neither must be used again.
type impatientReader struct {
	in   io.Reader
	wait time.Duration
}

func (r *impatientReader) Read(p []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	go func() {
		n, err := r.in.Read(p)
		done <- result{n, err}
	}()
	select {
	case got := <-done:
		return got.n, got.err
	case <-time.After(r.wait):
		return 0, errSilent
	}
}
