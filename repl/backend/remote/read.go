package remote

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// maxDepth is how deeply a reply may nest.
const maxDepth = 128

// Kinds that a reply.Reader never shows.
const (
	attribute reply.Kind = '|'
	bulkError reply.Kind = '!'
)

var (
	errMalformed = errors.New("its reply is not in Redis's protocol")
	errTooDeep   = fmt.Errorf("its reply is nested past the limit of %d levels", maxDepth)
	errTooLong   = fmt.Errorf("its reply holds a string past the limit of %d MiB", argv.MaxLength>>20)

	crlf = []byte("\r\n")
)

func errNoRoom() error { return errors.New("its reply is past " + reply.DescribeLimit()) }

// readValue copies one value from in to out, checking all that a reply.Reader relies on.
// It takes memory only as bytes arrive, whatever length a header claims.
func readValue(in *bufio.Reader, out *reply.Buffer, depth int) error {
	for {
		start := out.Len()
		kind, text, err := readLine(in, out)
		if err != nil {
			return err
		}
		switch kind {
		case reply.Bulk, reply.Verbatim, bulkError:
			return readString(in, out, text)
		case reply.Array, reply.Set, reply.Push:
			return readElements(in, out, text, 1, depth)
		case reply.Map:
			return readElements(in, out, text, 2, depth)
		case attribute:
			if err := readElements(in, out, text, 2, depth); err != nil {
				return err
			}
			out.Truncate(start)
		default:
			return checkPlain(kind, text)
		}
	}
}

// readLine copies one line, and returns its kind and the text after that.
func readLine(in *bufio.Reader, out *reply.Buffer) (reply.Kind, []byte, error) {
	start := out.Len()
	for {
		part, err := in.ReadSlice('\n')
		if !out.Receive(part) {
			return 0, nil, errNoRoom()
		}
		if err == nil {
			break
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return 0, nil, err
		}
		if out.Len()-start > argv.MaxLength {
			return 0, nil, errTooLong
		}
	}
	line := out.Reader()[start:]
	end := len(line) - len(crlf)
	if end < 1 || line[end] != '\r' {
		return 0, nil, errMalformed
	}
	return reply.Kind(line[0]), line[1:end], nil
}

func readString(in *bufio.Reader, out *reply.Buffer, header []byte) error {
	n, err := parseLength(header)
	switch {
	case err != nil || n < 0:
		return err
	case n > argv.MaxLength:
		return errTooLong
	case n > reply.Limit-out.Len():
		return errNoRoom()
	}
	for n += len(crlf); n > 0; {
		part, err := in.Peek(min(n, max(in.Buffered(), 1)))
		if err != nil {
			return err
		}
		if !out.Receive(part) {
			return errNoRoom()
		}
		n -= len(part)
		_, _ = in.Discard(len(part))
	}
	if !bytes.HasSuffix(out.Reader(), crlf) {
		return errMalformed
	}
	return nil
}

func readElements(in *bufio.Reader, out *reply.Buffer, header []byte, valuesEach, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	n, err := parseLength(header)
	for i := 0; err == nil && i < n*valuesEach; i++ {
		err = readValue(in, out, depth+1)
	}
	return err
}

// parseLength reads a header's number, which is -1 for a null.
func parseLength(text []byte) (int, error) {
	if string(text) == "-1" {
		return -1, nil
	}
	if !isDigits(text) || len(text) > len("2147483647") {
		return 0, errMalformed
	}
	var n int64
	for _, digit := range text {
		n = n*10 + int64(digit-'0')
	}
	return int(min(n, math.MaxInt/2)), nil
}

func checkPlain(kind reply.Kind, text []byte) error {
	valid := false
	switch kind {
	case reply.Status, reply.Error:
		valid = true
	case reply.Int, reply.BigNumber:
		valid = isDigits(bytes.TrimPrefix(text, []byte("-")))
	case reply.Double:
		_, err := strconv.ParseFloat(string(text), 64)
		valid = err == nil || string(text) == "-nan"
	case reply.Bool:
		valid = string(text) == "t" || string(text) == "f"
	case reply.Null:
		valid = len(text) == 0
	}
	if !valid {
		return errMalformed
	}
	return nil
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(text) > 0
}
