package redistest

import (
	"bufio"
	"net"
	"strings"
	"testing"
)

func TestOtherServersStart(t *testing.T) {
	t.Parallel()
	for program, version := range map[string]string{Redis62: "redis_version:6.2.", Redis74: "redis_version:7.4.", Kvrocks: "kvrocks_version:2.14."} {
		if info := StartProgramNode(t, program).Must("INFO", "server"); !strings.Contains(info, version) {
			t.Errorf("%s says:\n%s", program, info)
		}
	}
}

func TestOlderClustersStart(t *testing.T) {
	t.Parallel()
	for _, program := range []string{Redis62, Redis74} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			cluster := StartCluster(t, ClusterPlan{Program: program})
			for _, key := range cluster.Fill(30) {
				if value := cluster.Owner(key).Must("GET", key); "key:"+value != key {
					t.Errorf("%s holds %q", key, value)
				}
			}
		})
	}
}

func TestAFrontKeepsATransactionAsAServerWould(t *testing.T) {
	t.Parallel()
	port := Start(t).Front(t, func(words []string) string { return Blank("STRLEN")(words) + Refuse("ERR no", "DEL")(words) })
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	client := Client{t: t, conn: conn, in: bufio.NewReader(conn)}
	for _, step := range [][2]string{
		{"STRLEN n", Nil}, {"DEL n", "-ERR no"},
		{"MULTI", "+OK"}, {"STRLEN n", "+QUEUED"}, {"INCR n", "+QUEUED"}, {"EXEC", "*2\r\n" + Nil + ":1\r\n"},
		{"MULTI", "+OK"}, {"INCR n", "+QUEUED"}, {"DEL n", "-ERR no"}, {"EXEC", "-EXECABORT"},
		{"INCR n", ":2"},
	} {
		if got := string(client.Do(strings.Fields(step[0])...)); !strings.HasPrefix(got, step[1]) {
			t.Errorf("%s got %q, want %q", step[0], got, step[1])
		}
	}
}
