package remote

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"scansh/commands/reply"
)

func read(wire string) (reply.Reader, error) {
	var out reply.Buffer
	err := readValue(bufio.NewReaderSize(strings.NewReader(wire), 16), &out, 1)
	return out.Reader(), err
}

var readCases = []struct {
	wire, want string
	err        error
}{
	{wire: "+a status longer than the buffer\r\n:1\r\n", want: "+a status longer than the buffer\r\n"},
	{wire: "$20\r\n0123456789\r\n23456789\r\n", want: "$20\r\n0123456789\r\n23456789\r\n"},
	{wire: "*2\r\n|1\r\n+k\r\n+v\r\n:1\r\n$-1\r\n", want: "*2\r\n:1\r\n$-1\r\n"},
	{wire: "%1\r\n,-inf\r\n!1\r\nE\r\n", want: "%1\r\n,-inf\r\n!1\r\nE\r\n"},
	{wire: strings.Repeat("*1\r\n", 128) + "_\r\n", want: strings.Repeat("*1\r\n", 128) + "_\r\n"},
	{wire: strings.Repeat("*1\r\n", 129) + "_\r\n", err: errTooDeep},
	{wire: "$536870913\r\n", err: errTooLong},
	{wire: "$536870912\r\nshort", err: io.EOF},
	{wire: "%9999999999\r\n", err: io.EOF},
	{wire: "*99999999999999999999\r\n", err: errMalformed},
	{wire: "$1\r\nabc\r\n", err: errMalformed},
	{wire: "$?\r\n", err: errMalformed},
	{wire: "*-2\r\n", err: errMalformed},
	{wire: ":1x\r\n", err: errMalformed},
	{wire: "+OK\n", err: errMalformed},
	{wire: "\r\n", err: errMalformed},
}

func TestReadValue(t *testing.T) {
	for _, c := range readCases {
		got, err := read(c.wire)
		if !errors.Is(err, c.err) || err == nil && string(got) != c.want {
			t.Errorf("%.40q: got %.40q, %v", c.wire, got, err)
		}
	}
}

// Whatever is accepted must be exactly one value to a reply.Reader, which checks nothing itself.
func FuzzReadValue(f *testing.F) {
	for _, c := range readCases {
		f.Add(c.wire)
	}
	f.Fuzz(func(t *testing.T, wire string) {
		if got, err := read(wire); err == nil {
			if got.Value(); len(got) > 0 {
				t.Errorf("%q is left over", got)
			}
		}
	})
}
