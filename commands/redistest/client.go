package redistest

import (
	"bufio"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/reply"
)

// A Client talks to a test server. It shares no networking code with the product, so it can judge it.
type Client struct {
	t    testing.TB
	conn net.Conn
	in   *bufio.Reader
}

// Dial opens a connection that ends with the test.
func (s *Server) Dial(t testing.TB) *Client {
	t.Helper()
	conn, err := net.Dial("unix", s.Socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &Client{t: t, conn: conn, in: bufio.NewReader(conn)}
}

// Do runs one command and returns its reply as it came over the wire.
func (c *Client) Do(words ...string) reply.Reader {
	c.t.Helper()
	var request reply.Buffer
	request.Array(len(words))
	for _, word := range words {
		request.BulkString(word)
	}
	if _, err := c.conn.Write(request.Reader()); err != nil {
		c.t.Fatal(err)
	}
	answer, err := appendValue(nil, c.in)
	if err != nil {
		c.t.Fatal(err)
	}
	return answer
}

// Text runs one command and returns its reply, which must not be an aggregate, as a string.
func (c *Client) Text(words ...string) string {
	c.t.Helper()
	return string(c.Do(words...).Peek().Text)
}

func appendValue(wire []byte, in *bufio.Reader) ([]byte, error) {
	line, err := in.ReadString('\n')
	if err != nil {
		return nil, err
	}
	wire = append(wire, line...)
	n, _ := strconv.Atoi(strings.TrimSpace(line[1:]))
	switch kind := reply.Kind(line[0]); {
	case n >= 0 && (kind == reply.Bulk || kind == reply.Verbatim):
		body := make([]byte, n+2)
		_, err = io.ReadFull(in, body)
		wire = append(wire, body...)
	case kind.IsAggregate():
		if kind == reply.Map {
			n *= 2
		}
		for i := 0; i < n && err == nil; i++ {
			wire, err = appendValue(wire, in)
		}
	}
	return wire, err
}

// Strings returns every plain value in a reply, in order, however deeply it is nested.
func Strings(r reply.Reader) []string {
	var texts []string
	for len(r) > 0 {
		if token := r.Next(); !token.Kind.IsAggregate() {
			texts = append(texts, string(token.Text))
		}
	}
	return texts
}
