package redistest

import (
	"bufio"
	"io"
	"net"
	"strconv"
	"testing"

	"scansh/commands/reply"
)

// Mock serves Redis's protocol on a loopback port. It calls open for each connection, and the
// function that open returns for each command. That returns a reply in wire form, or "" for silence.
func Mock(t testing.TB, open func() func(words []string) string) (port string) {
	t.Helper()
	return strconv.Itoa(Listen(t, func(conn net.Conn) {
		answer, in := open(), bufio.NewReader(conn)
		for {
			command, err := appendValue(nil, in)
			if err != nil {
				return
			}
			_, _ = io.WriteString(conn, answer(Strings(command)))
		}
	}))
}

// Page returns the wire form of a reply to a cursor command.
func Page(cursor string, names ...string) string {
	var page reply.Buffer
	page.Array(2)
	page.BulkString(cursor)
	page.Array(len(names))
	for _, name := range names {
		page.BulkString(name)
	}
	return string(page.Reader())
}
