package connected_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"scansh/commands/redistest"
)

func TestReadOnlyDoubtsTheServersFlags(t *testing.T) {
	t.Parallel()
	// The server calls each of these read-only. Kvrocks does so of the first three, and RediSearch has of the next two.
	described := map[string]struct {
		admin    bool
		firstKey int
	}{
		"SHUTDOWN": {admin: true}, "CONFIG": {admin: true}, "ZDIFFSTORE": {firstKey: 1},
		"FT.CONFIG": {firstKey: 1}, "FT.DROPINDEX": {firstKey: 1},
		"X.KEYLESS": {}, "X.ADMIN": {admin: true, firstKey: 1}, "JSON.GET": {firstKey: 1},
	}
	var received sync.Map
	port := redistest.Mock(t, func() func([]string) string {
		return func(words []string) string {
			if _, isDescribed := described[words[0]]; isDescribed {
				received.Store(strings.Join(words, " "), true)
				return "+OK\r\n"
			}
			if len(words) != 3 || words[0] != "COMMAND" || words[1] != "INFO" {
				return "-ERR unknown command\r\n"
			}
			c, flags := described[words[2]], "*1\r\n+readonly\r\n"
			if c.admin {
				flags = "*2\r\n+readonly\r\n+admin\r\n"
			}
			return fmt.Sprintf("*1\r\n*6\r\n+%s\r\n:-1\r\n%s:%d\r\n:%[3]d\r\n:%[3]d\r\n", words[2], flags, c.firstKey)
		}
	})
	for line, want := range map[string]bool{
		"SHUTDOWN": false, "CONFIG SET dir x": false, "ZDIFFSTORE a 1 b": false, "FT.CONFIG SET TIMEOUT 1": false,
		"FT.DROPINDEX i DD": false, "X.KEYLESS a": false, "X.ADMIN a": false, "JSON.GET a": true, "CONFIG GET dir": true,
	} {
		got := run(t, line, "-p", port, "--read-only")
		if _, sent := received.Load(line); sent != want {
			t.Errorf("%s was sent: %v", line, sent)
		} else if !sent {
			got.want(t, 1, "--read-only")
		}
	}
}
