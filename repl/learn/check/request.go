package check

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"

	"scansh/commands/argv"
)

// A requestReader reads commands from a connection. The reader of scripts would not do: it takes
// words of 512 MiB, and knows the shell's own syntax.
type requestReader struct {
	in    *bufio.Reader
	spend func(bytes int) error // is asked before memory is taken
}

// wordOverhead is about what a word takes in memory beside its bytes.
const wordOverhead = 32

const (
	errNotRESP limitError = "sent something that is not Redis's protocol"
	errTLS     limitError = "began TLS"
)

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// read returns the next command: a RESP array of strings, or a line of words. There may be no words.
func (r *requestReader) read() ([][]byte, error) {
	first, err := r.in.Peek(1)
	switch {
	case err != nil:
		return nil, err
	case first[0] == '*':
		return r.readArray()
	case first[0] == tlsHandshake:
		return nil, errTLS
	case first[0] < '\t' || first[0] > '\r' && first[0] < ' ': // No line may follow.
		return nil, errNotRESP
	}
	return r.readInline()
}

func (r *requestReader) readArray() ([][]byte, error) {
	count, err := r.readHeader("*")
	if err != nil {
		return nil, err
	}
	var words [][]byte
	for range count {
		word, err := r.readWord()
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}

func (r *requestReader) readWord() ([]byte, error) {
	length, err := r.readHeader("$")
	if err != nil {
		return nil, err
	}
	if length > longestWord {
		return nil, limitf("sent an argument longer than %d KiB", longestWord>>10)
	}
	if err := r.spend(length + wordOverhead); err != nil {
		return nil, err
	}
	line := make([]byte, length+len("\r\n"))
	if _, err := io.ReadFull(r.in, line); err != nil {
		return nil, err
	}
	word, ended := bytes.CutSuffix(line, []byte("\r\n"))
	if !ended {
		return nil, errNotRESP
	}
	return word, nil
}

// readHeader reads a line made of a mark and a number.
func (r *requestReader) readHeader(mark string) (int, error) {
	line, err := r.readLine()
	if err != nil {
		return 0, err
	}
	digits, marked := bytes.CutPrefix(line, []byte(mark))
	n, err := strconv.ParseUint(string(digits), 10, 31)
	if !marked || err != nil {
		return 0, errNotRESP
	}
	return int(n), nil
}

func (r *requestReader) readInline() ([][]byte, error) {
	line, err := r.readLine()
	if err != nil {
		return nil, err
	}
	split, err := argv.Split(bytes.Clone(line))
	if err != nil {
		return nil, errNotRESP
	}
	return argv.Values(split), r.spend(len(split) * wordOverhead)
}

// readLine returns a line without its end. It is valid until the next read.
func (r *requestReader) readLine() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil, limitf("sent a line longer than %d KiB", r.in.Size()>>10)
	}
	if err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(line[:len(line)-1], []byte("\r")), r.spend(len(line))
}
