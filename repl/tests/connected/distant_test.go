package connected_test

import (
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// longValues has a key of each type that takes many calls to read.
const longValues = `:for 1..16000 HSET h f{i} {i}
HEXPIREAT h 4000000000 FIELDS 2 f7 f15999
:for 1..16000 SADD t m{i}
:for 1..16000 ZADD z {i} m{i}
:for 1..50000 RPUSH l {i}
:for 1..9000 XADD x {i}-0 f v
:for 1..3000 SET s{i} {i}
`

func afar(t *testing.T, port string) string {
	return redistest.Distant(t, "tcp", "127.0.0.1:"+port, 4*time.Millisecond)
}

func TestLongValuesAreCopiedWholeFromAfar(t *testing.T) {
	t.Parallel()
	from, to := redistest.StartNode(t), redistest.StartNode(t)
	run(t, longValues, at(from.Port, "--pipe")...).want(t, 0)
	distant := afar(t, from.Port)

	saved := run(t, ":save - *", at(distant)...).want(t, 0).stdout
	run(t, saved, at(afar(t, to.Port), "--pipe")...).want(t, 0)
	if got, want := to.Must("DEBUG", "DIGEST"), from.Must("DEBUG", "DIGEST"); got != want {
		t.Errorf("the copy has the digest %s, want %s", got, want)
	}
	run(t, ":count --in h --ttl-above 1d\n:count --in t\n:count --in z m1*\n:count --contains m15999", at(distant)...).want(t, 0, "2\n16000\n7112\n2\n")
	run(t, ":show --value digest ?", at(distant)...).want(t, 0, run(t, ":show --value digest --cursors 1 ?", at(to.Port)...).stdout)
}

func TestALongHashThatFailsMidwayIsNotSavedInPart(t *testing.T) {
	t.Parallel()
	for reply, status := range map[string]int{"-ERR no more\r\n": 1, "": 0} {
		node := redistest.StartNode(t)
		run(t, ":for 1..16000 HSET h f{i} {i}", at(node.Port)...).want(t, 0)
		calls := 0
		port := node.Front(t, func(words []string) string {
			if redistest.Is(words, "HSCAN") {
				calls++
			}
			if calls < 10 || !redistest.Is(words, "HSCAN") {
				return ""
			}
			if reply == "" {
				send(node, "DEL h")
			}
			return reply
		})
		saved := run(t, ":save - --cursors 2 h", at(port)...).want(t, status).stdout
		if lastChange := saved[strings.LastIndex(saved, "\nHSET"):]; !strings.Contains(lastChange, "\nDEL h\n") {
			t.Errorf("with %q, a part of the hash is left", reply)
		}
	}
}
