package connected_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// prompt starts a shell on a loopback port, and returns it with the start of its prompt.
func prompt(t *testing.T, port string, args ...string) (*termtest.Session, string) {
	t.Helper()
	return termtest.Start(t, termtest.Options{Args: append([]string{"-p", port}, args...)}), "127.0.0.1:" + port
}

func TestThePromptAsksBeforeDoingHarm(t *testing.T) {
	t.Parallel()
	port, script := redistest.FreePorts(t, 1)[0], filepath.Join(t.TempDir(), "wipe.redis")
	judge := redistest.Start(t, "--port", port).Dial(t)
	if err := os.WriteFile(script, []byte("PING\nFLUSHDB\nSET leaked 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, label := prompt(t, port)
	s.Expect("a REAL server, redis 8.8")
	s.Type(":for 1..20 SET k{i} x\r:each k* GET {key}\rECHO unasked\r")
	s.Expect(`"unasked"`)
	for line, question := range map[string]string{
		"flushall":              "FLUSHALL deletes every key on " + label,
		"SHUTDOWN":              "SHUTDOWN stops",
		":for 1..1 FLUSHALL":    "FLUSHALL deletes",
		":load " + script:       "every key of database 0",
		":each k1* DEL {key}":   "DEL will run for 11 keys on " + label + ":",
		":each k2 EVAL {key} 0": "EVAL will run for 1 key",
	} {
		s.Type("CLEAR\r" + line + "\r")
		s.Expect(question)
		s.ExpectLine("Go ahead? [y/N] ")
		s.Type("\r")
		s.Expect("Not run.")
		s.ExpectLine(label + "> ")
	}
	if n := judge.Text("DBSIZE"); n != "20" {
		t.Errorf("%s keys are left", n)
	}
	s.Type(":each k1* DEL {key}\r")
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("y\r")
	s.Expect("(integer) 11")
}

func TestThePromptReconnects(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--user", "ann", "on", ">secret", "~*", "&*", "+@all")
	proxy, judge := server.Proxy(t), server.Dial(t)
	s, label := prompt(t, strconv.Itoa(proxy.Port), "--user", "ann", "--askpass", "-3")
	s.ExpectLine("Password: ")
	s.Type("secret\r")
	s.ExpectLine(label + "> ")
	s.Type("SELECT 2\rMULTI\r")
	s.ExpectLine(label + "[2](TX)> ")
	proxy.Drop("+QUEUED")
	s.Type("INCR n\r")
	s.Expect("lost the connection", "gone")
	s.ExpectLine(label + "[2]> ")
	s.Type("CLIENT INFO\r")
	s.Expect("Reconnected")
	s.Until("the same session", func() bool {
		shown := s.Output()
		return strings.Contains(shown, " db=2 ") && strings.Contains(shown, " user=ann ") && strings.Contains(shown, " resp=3 ")
	})

	s.Type("CLEAR\rSUBSCRIBE news\r")
	s.Expect("Ctrl-C stops")
	judge.Do("PUBLISH", "news", "hello")
	s.Expect(`"hello"`)
	s.Type("\x03")
	s.ExpectLine(label + "[2]> ")
	s.Type("INCRBY n 41\r")
	s.Expect("(integer) 41")
	if strings.Contains(s.Output(), "secret") {
		t.Error("the password was shown")
	}
}

func TestAWalkEndsAtARestart(t *testing.T) {
	t.Parallel()
	port := redistest.FreePorts(t, 1)[0]
	first := redistest.Start(t, "--port", port)
	s, _ := prompt(t, port)
	s.Type(":for 1..100 SET k{i} x\rSCAN 0 COUNT 2\rSHUTDOWN NOSAVE\r")
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("y\r")
	_, _ = first.Process.Wait()
	redistest.Start(t, "--port", port)
	s.Type("\r")
	s.Expect("NOT COMPLETE", "restarted")
}

func TestALongScanShowsProgress(t *testing.T) {
	t.Parallel()
	port := redistest.FreePorts(t, 1)[0]
	redistest.Start(t, "--port", port).Dial(t).Do("DEBUG", "POPULATE", "100000")
	s, _ := prompt(t, port, "--scan", "--pattern", "none", "--count", "1", "-i", "0.01")
	s.Expect("scanning · 0 keys · ")
}

func checkPrompt(t *testing.T, cluster *redistest.Cluster) {
	cluster.Fill(30)
	cluster.Primaries[2].Must("SET", "{a}faraway", "1")
	s, label := prompt(t, cluster.Primaries[0].Port)
	s.ExpectLine("cluster " + label + "> ")
	s.Type("SCAN 0 COUNT 100\r")
	s.Expect("node 1 of 3 done, NOT FINISHED · Enter goes on to " + cluster.Primaries[1].Addr())
	s.Type("\r\r")
	s.Expect("FINISHED · 31 keys in 3 calls")
	s.Type("GET {a}f\t")
	s.Until("a key of the last node", func() bool { return strings.Contains(s.BeforeCursor(), "{a}faraway") })
}

func TestALongRepeatShowsProgress(t *testing.T) {
	t.Parallel()
	port := redistest.FreePorts(t, 1)[0]
	redistest.Start(t, "--port", port)
	s, _ := prompt(t, port, ":for", "1..1000", "BLPOP", "nothing", "0.1")
	s.Expect("running · ", " commands done")
}
