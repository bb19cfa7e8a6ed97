package argv

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"
)

var countedShellCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+[ \t]+:`) })

// inline reads a statement that is written as it would be typed.
func (r *Reader) inline(s *splitter, line *Line) error {
	text, err := r.line(r.limit)
	if err != nil {
		return err
	}
	r.linesRead++
	if r.sawCR || startsOddly(text) {
		text, err = checkEncoding(text)
		if err != nil {
			return err
		}
	}
	start := skipSpace(text, 0)
	nameEnd := bareEnd(text, start)
	prompted := false
	if mayOpenPrompt(text[start:nameEnd]) {
		label := prompt().Find(text)
		text, prompted = text[len(label):], label != nil
		start = skipSpace(text, 0)
		nameEnd = bareEnd(text, start)
	}
	first := len(s.words)
	switch {
	case start == len(text):
		line.Kind, r.InTranscript = Blank, false
	case text[start] == '#':
		line.Kind = Comment
	case r.InTranscript && !prompted:
		return r.reply(text, line)
	case text[start] == ':', text[start] <= '9' && countedShellCommand().Match(text[start:]):
		line.Kind, text, start, nameEnd = Shell, text[start:], 0, 0
		colon := bytes.IndexByte(text, ':')
		name := text[colon:bareEnd(text, colon)]
		if r.Unsplit != nil && r.Unsplit(name) {
			s.words = append(s.words, bytes.Fields(text[:colon+len(name)])...)
			break
		}
		fallthrough
	default:
		if len(text) > windowSize {
			if err := r.makeRoom(s, text); err != nil {
				return err
			}
		}
		if syntax := s.split(text); syntax != nil {
			s.words = s.words[:first]
			text, err = r.mend(s, line, text, syntax)
			if err != nil {
				return err
			}
		}
	}
	if prompted || string(text[start:nameEnd]) == "$" { // A system shell's prompt has its output under it too.
		r.InTranscript = true
	}
	line.Text, line.Words, line.InTranscript = trimLineEnd(text), s.wordsSince(first), r.InTranscript
	line.Unended = len(text) == 0 || text[len(text)-1] != '\n'
	if len(line.Text) > r.limit {
		return refuse(LongLine)
	}
	return line.review()
}

// makeRoom counts the words of a long statement, so that their list is refused or made in one step.
func (r *Reader) makeRoom(s *splitter, text []byte) error {
	counter := splitter{keep: 1}
	_ = counter.split(text) // the caller meets the same error
	if !r.fits(len(text), 1+counter.dropped) {
		return refuse(TooLarge)
	}
	s.words = slices.Grow(s.words, 1+counter.dropped)
	return nil
}

// mend takes a line that failed to split. It returns the statement that the line begins, which it has
// split, or else the line itself, which it has marked as Bad.
func (r *Reader) mend(s *splitter, line *Line, text []byte, syntax *SyntaxError) ([]byte, error) {
	switch syntax.Cause {
	case OpenQuote:
		return r.finishQuotes(s, line, text, syntax)
	case StrayQuote:
		line.Kind = Bad
		return text, r.checkApostrophe(text, syntax)
	default:
		return nil, syntax
	}
}

// finishQuotes is mend for a line with an open quote. It reads on to the end of the statement.
func (r *Reader) finishQuotes(s *splitter, line *Line, text []byte, open *SyntaxError) ([]byte, error) {
	finder, arrived, first := endFinder{openQuote: openQuote{quote: byte(open.Char)}}, r.rest, len(s.words)
	below, err := r.through(r.limit-len(text), finder.find)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(text)+len(trimLineEnd(below)) > r.limit:
		return nil, refuse(LongLine)
	}
	whole := slices.Concat(text, below)
	if err := r.makeRoom(s, whole); err != nil {
		return nil, err
	}
	syntax := s.split(whole)
	if syntax == nil {
		r.linesRead += countLines(below)
		return whole, nil
	}
	if syntax.Offset != open.Offset || !r.isForgottenQuote(text, below, open.Char, line.Number) {
		return nil, syntax
	}
	if len(below) <= len(arrived) {
		r.rest = arrived
	} else {
		r.putBack(whole[len(text):])
	}
	s.words, line.Kind = s.words[:first], Bad
	return text, nil
}

// An endFinder looks for the line end that ends a statement, starting inside an open quote.
// Splitting the statement again after each line would take quadratic time.
type endFinder struct {
	openQuote       // its quote is 0 outside quotes
	inWord     bool // whether a quote here would not begin its word
	justClosed bool
	lastLine   bool // whether even an open quote ends with this line, as a syntax error
}

func (f *endFinder) find(piece []byte) int {
	for i, c := range piece {
		switch {
		case c == '\n' && (f.quote == 0 || f.inWord || f.lastLine):
			return i
		case f.quote != 0:
			if f.closes(c) {
				f.quote, f.justClosed = 0, true
			}
		case f.justClosed:
			f.justClosed, f.inWord, f.lastLine = false, false, f.lastLine || !isSpace(c)
		case isQuote(c):
			f.quote = c
		default:
			f.inWord = !endsBare[c] && (f.inWord || !isSpace(c))
		}
	}
	return -1
}

func trimLineEnd(text []byte) []byte {
	n := len(text)
	if n > 0 && text[n-1] == '\n' {
		n--
	}
	if n > 0 && text[n-1] == '\r' {
		n--
	}
	return text[:n:n]
}

// review takes off a repeat count, and refuses words that are probably not what the writer meant.
func (l *Line) review() error {
	counted := false
	if len(l.Words) > 1 && len(l.Words[0]) > 0 && l.Words[0][0] <= '9' {
		switch n, err := strconv.Atoi(string(l.Words[0])); {
		case errors.Is(err, strconv.ErrSyntax):
		case err != nil || n < 1:
			return errorAt(l.Text, skipSpace(l.Text, 0), BadRepeat, 0)
		default:
			l.Repeat, l.Words, counted = n, l.Words[1:], true
		}
	}
	for _, word := range l.Words {
		if string(word) == "#" || opensCurly(word) {
			return l.reviewSpelling(counted)
		}
	}
	return nil
}

// reviewSpelling splits the line again, because only the text tells whether a word was in quotes.
func (l *Line) reviewSpelling(counted bool) (err error) {
	i, sorting, afterGet := 0, false, false
	if counted {
		i = -1
	}
	s := splitter{keep: 1, visit: func(word Word) {
		switch spelling := l.Text[word.Start:word.End]; {
		case err != nil:
		case opensCurly(spelling):
			quote, _ := utf8.DecodeRune(spelling)
			err = errorAt(l.Text, word.Start, CurlyQuote, quote)
		case string(spelling) == "#" && i < len(l.Words)-1 && (!sorting || !afterGet):
			err = errorAt(l.Text, word.Start, TrailingComment, 0)
		case i == 0 || l.Kind == Shell: // a shell command may run SORT
			sorting = sorting || word.is("SORT") || word.is("SORT_RO")
		}
		i, afterGet = i+1, word.is("GET")
	}}
	_ = s.split(l.Text) // it has been split once without an error
	return err
}

func (w Word) is(keyword string) bool { return bytes.EqualFold(w.Value, []byte(keyword)) }
