package argv

import (
	"bytes"
	"errors"
	"io"
)

// frame reads a command in RESP: *COUNT, then for each word $LENGTH and its bytes.
func (r *Reader) frame(s *splitter, line *Line) error {
	first := len(s.words)
	if err := r.frameWords(s); errors.Is(err, io.EOF) {
		return refuse(CutFrame)
	} else if err != nil {
		return err
	}
	line.Kind, line.Words = Frame, s.wordsSince(first)
	if len(line.Words) == 0 { // Redis passes over an empty frame
		line.Kind = Blank
	}
	return nil
}

func (r *Reader) frameWords(s *splitter) error {
	const smallestWord = int64(len("$0\r\n\r\n"))
	count, size, err := r.awaitHeader('*')
	if err != nil {
		return err
	}
	// Like Redis, allow a command twice the size of a value.
	room := 2*int64(r.limit) - count*smallestWord
	if room < 0 {
		return refuse(LongFrame)
	}
	// A short word keeps its framing in memory too. The list of words is copied as it grows, since a
	// count alone must not make room for it.
	if !r.fits(int(count*smallestWord), 3*int(count)) {
		return refuse(TooLarge)
	}
	rest, lines := r.rest[size:], 1
	for ; count > 0; count-- {
		var word []byte
		length, size := parseHeader(rest, '$')
		if end := int64(size) + length; size > 0 && end+2 <= int64(len(rest)) && string(rest[end:end+2]) == "\r\n" && rest[size-2] == '\r' {
			word, rest = rest[size:end:end], rest[end+2:] // it has all arrived, as nearly always
		} else {
			r.rest = rest
			word, err = r.awaitWord(room, count == 1)
			if err != nil {
				return err
			}
			rest = r.rest
		}
		s.words = append(s.words, word)
		room -= int64(len(word))
		lines += 2 + countLines(word)
	}
	r.rest, r.linesRead = rest, r.linesRead+lines
	return nil
}

// awaitWord reads one word of a frame that may hold room more bytes.
func (r *Reader) awaitWord(room int64, last bool) ([]byte, error) {
	length, size, err := r.awaitHeader('$')
	switch {
	case err != nil:
		return nil, err
	case length > int64(r.limit):
		return nil, refuse(LongValue)
	case length > room:
		return nil, refuse(LongFrame)
	}
	// A word ends as its header does. Otherwise a length one too large would pass, with \r as data.
	header := r.cut(size)
	lineEnd := header[len(trimLineEnd(header)):]
	word, err := r.take(int(length))
	if err != nil {
		return nil, err
	}
	switch end, err := r.take(len(lineEnd)); {
	case last && len(end) == 0 && errors.Is(err, io.EOF): // like any last line end, it may be missing
	case err != nil:
		return nil, err
	case !bytes.Equal(end, lineEnd):
		return nil, refuse(BadFrame)
	}
	return word, nil
}

// awaitHeader is parseHeader on input that may have yet to arrive.
func (s *source) awaitHeader(mark byte) (n int64, size int, err error) {
	for err == nil {
		n, size = parseHeader(s.rest, mark)
		switch {
		case size > 0:
			return n, size, nil
		case size < 0:
			return 0, 0, refuse(BadFrame)
		}
		err = s.extend()
	}
	return 0, 0, err
}

// parseHeader reads a line made of mark and a number. Its size is 0 if text is too short to tell,
// and negative if it is malformed.
func parseHeader(text []byte, mark byte) (n int64, size int) {
	const maxDigits, pastEveryLimit = 17, 1 << 40
	if len(text) > 0 && text[0] != mark {
		return 0, -1
	}
	i := 1
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		n = n*10 + int64(text[i]-'0')
		if i > maxDigits {
			return pastEveryLimit, i
		}
	}
	hasDigits := i > 1
	if i < len(text) && text[i] == '\r' {
		i++
	}
	switch {
	case i >= len(text):
		return 0, 0
	case text[i] == '\n' && hasDigits:
		return n, i + 1
	}
	return 0, -1
}
