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

// inline reads a statement that is written as it would be typed.
func (r *Reader) inline(s *splitter, line *Line) error {
	text, err := r.line(r.limit)
	if err != nil {
		return err
	}
	r.linesRead++
	if r.sawCR || startsOddly(text) {
		if text, err = checkEncoding(text); err != nil {
			return err
		}
	}
	start := skipSpace(text, 0)
	nameEnd := bareEnd(text, start)
	if mayOpenPrompt(text[start:nameEnd]) {
		text = text[len(prompt().Find(text)):]
		start = skipSpace(text, 0)
		nameEnd = bareEnd(text, start)
	}
	first := len(s.words)
	switch {
	case start == len(text):
		line.Kind = Blank
	case text[start] == '#':
		line.Kind = Comment
	case text[start] == ':':
		line.Kind = Shell
		name := text[start:nameEnd:nameEnd]
		if text = text[start:]; r.Unsplit != nil && r.Unsplit(name) {
			s.words = append(s.words, name)
			break
		}
		fallthrough
	default:
		if syntax := s.split(text); syntax != nil {
			s.words = s.words[:first]
			if text, err = r.finishQuotes(s, text, syntax); err != nil {
				return err
			}
		}
	}
	line.Text, line.Words = trimLineEnd(text), s.wordsSince(first)
	if len(line.Text) > r.limit {
		return refuse(LongLine)
	}
	return line.review()
}

// finishQuotes takes a line that failed to split. If a quote is open, it reads on to the end of the
// statement, and splits and returns all of that.
func (r *Reader) finishQuotes(s *splitter, text []byte, syntax *SyntaxError) ([]byte, error) {
	if syntax.Cause != OpenQuote {
		return nil, syntax
	}
	finder := endFinder{openQuote: openQuote{quote: byte(syntax.Char)}}
	rest, err := r.through(r.limit-len(text), finder.find)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(text)+len(trimLineEnd(rest)) > r.limit:
		return nil, refuse(LongLine)
	}
	r.linesRead += countLines(rest)
	text = slices.Concat(text, rest)
	if syntax = s.split(text); syntax != nil {
		return nil, syntax
	}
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

// prompt matches the prompts of redis-cli, valkey-cli and scansh, and the bare > of tutorials.
var prompt = sync.OnceValue(func() *regexp.Regexp {
	const program, address = `(redis|valkey|scansh)`, `([\w\[][\w.:%\]-]*:\d+|/\S+)`
	return regexp.MustCompile(`^\s*(` + program + `|(` + program + ` )?` + address + `|not connected|)(\[\d+\])?(\(TX\))?>([ \t]|\r?\n|$)`)
})

// mayOpenPrompt spares nearly every line the regular expression.
func mayOpenPrompt(word []byte) bool {
	switch string(word) {
	case "redis", "valkey", "scansh", "not":
		return true
	}
	return len(word) > 0 && word[len(word)-1] == '>'
}

// review takes off a repeat count, and refuses words that are probably not what the writer meant.
func (l *Line) review() error {
	if len(l.Words) > 1 && len(l.Words[0]) > 0 && l.Words[0][0] <= '9' {
		switch n, err := strconv.Atoi(string(l.Words[0])); {
		case errors.Is(err, strconv.ErrSyntax):
		case err != nil || n < 1:
			return errorAt(l.Text, skipSpace(l.Text, 0), BadRepeat, 0)
		default:
			l.Repeat, l.Words = n, l.Words[1:]
		}
	}
	for _, word := range l.Words {
		if string(word) == "#" || opensCurly(word) {
			return l.reviewSpelling()
		}
	}
	return nil
}

// reviewSpelling splits the line again, because only spans tell whether a word was in quotes.
func (l *Line) reviewSpelling() error {
	words, _ := Split(l.Text)
	words = words[len(words)-len(l.Words):]
	sorting := false
	for i, word := range words {
		switch spelling := l.Text[word.Start:word.End]; {
		case opensCurly(spelling):
			quote, _ := utf8.DecodeRune(spelling)
			return errorAt(l.Text, word.Start, CurlyQuote, quote)
		case string(spelling) == "#" && i < len(words)-1 && (!sorting || !words[i-1].is("GET")):
			return errorAt(l.Text, word.Start, TrailingComment, 0)
		case i == 0 || l.Kind == Shell: // a shell command may run SORT
			sorting = sorting || word.is("SORT") || word.is("SORT_RO")
		}
	}
	return nil
}

func (w Word) is(keyword string) bool { return bytes.EqualFold(w.Value, []byte(keyword)) }
