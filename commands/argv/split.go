package argv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Word is one argument and the place where it is spelled.
type Word struct {
	Value      []byte // may share memory with the text
	Start, End int    // byte offsets in the text, quotes included
	Quoted     bool
}

// Split divides text into words as redis-cli does. With a *SyntaxError it still returns the words
// so far, the unfinished one last.
func Split(text []byte) ([]Word, error) {
	var words []Word
	s := splitter{keep: 1, visit: func(word Word) { words = append(words, word) }}
	if err := s.split(text); err != nil {
		return words, err
	}
	return words, nil
}

// A splitter collects the words of any number of lines.
type splitter struct {
	words   [][]byte
	decoded []byte // holds the words that differ from their spelling; the others alias the text

	// For a caller that only looks the words over, and so need not hold millions of them:
	keep    int        // if not 0, the most words to collect
	dropped int        // how many more there were
	visit   func(Word) // if set, sees every word; it needs keep to be set too
}

func (s *splitter) split(text []byte) *SyntaxError {
	for start := skipSpace(text, 0); start < len(text); {
		end := bareEnd(text, start)
		value := text[start:end:end]
		quoted := end < len(text) && isQuote(text[end])
		var err *SyntaxError
		if quoted {
			value, end, err = s.quotedWord(text, start, end)
		}
		if s.keep == 0 {
			s.words = append(s.words, value)
		} else {
			s.lookOver(Word{value, start, end, quoted})
		}
		if err != nil {
			return err
		}
		start = skipSpace(text, end+1)
	}
	return nil
}

func (s *splitter) lookOver(word Word) {
	if len(s.words) < s.keep {
		s.words = append(s.words, word.Value)
	} else {
		s.dropped++
	}
	if s.visit != nil {
		s.visit(word)
	}
}

// quotedWord reads the word that begins at start and has its opening quote at open.
func (s *splitter) quotedWord(text []byte, start, open int) (value []byte, end int, err *SyntaxError) {
	quote, body := text[open], text[open+1:]
	length := closingQuote(body, quote)
	closed := length >= 0
	if closed {
		body, end = body[:length:length], open+length+2
	} else {
		end = len(text)
	}
	manyLines := bytes.IndexByte(body, '\n') >= 0
	switch {
	case start < open && (!closed || manyLines):
		err = errorAt(text, open, StrayQuote, rune(quote))
	case !closed:
		err = errorAt(text, open, OpenQuote, rune(quote))
	case end == len(text) || isSpace(text[end]):
	case manyLines:
		err = errorAt(text, open, LateQuote, rune(quote))
	default:
		err = errorAt(text, end-1, TextAfterQuote, rune(quote))
	}
	if start == open && !manyLines && bytes.IndexByte(body, '\\') < 0 {
		return body, end, err
	}
	first := len(s.decoded)
	s.decoded = appendUnescaped(append(s.decoded, text[start:open]...), body, quote)
	return s.decoded[first:len(s.decoded):len(s.decoded)], end, err
}

// An openQuote follows quoted text, byte by byte.
type openQuote struct {
	quote   byte
	escaped bool
}

// closes reports whether the next byte, c, is the closing quote.
func (q *openQuote) closes(c byte) bool {
	escaped := q.escaped
	// Between single quotes a backslash cannot escape another.
	q.escaped = c == '\\' && (!escaped || q.quote == '\'')
	return c == q.quote && !escaped
}

// closingQuote returns the offset in body of the quote that closes it, or -1.
func closingQuote(body []byte, quote byte) int {
	if i := bytes.IndexByte(body, quote); i <= 0 || body[i-1] != '\\' {
		return i
	}
	return slices.IndexFunc(body, (&openQuote{quote: quote}).closes)
}

// bareEnd returns the offset of the first quote or separator from i on, or the end of the text.
func bareEnd(text []byte, i int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for i+8 <= len(text) {
		// No byte above a single quote ends a word. Test eight at once for one that is not above it.
		eight := binary.LittleEndian.Uint64(text[i:])
		low := (eight - ones*('\''+1)) &^ eight & highBits
		if low == 0 {
			i += 8
			continue
		}
		i += bits.TrailingZeros64(low) / 8
		if endsBare[text[i]] {
			return i
		}
		i++
	}
	for i < len(text) && !endsBare[text[i]] {
		i++
	}
	return i
}

// endsBare leaves out \v and \f, which redis-cli skips between words but keeps inside them.
var endsBare = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '"': true, '\'': true}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func skipSpace(text []byte, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}
