package connected_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"scansh/commands/redistest"
)

func TestTLS(t *testing.T) {
	t.Parallel()
	serve := func(host string, options ...string) (address string, certificate redistest.Certificate) {
		port, certificate := redistest.FreePorts(t, 1)[0], redistest.NewCertificate(t, host)
		redistest.Start(t, slices.Concat(certificate.ServerOptions(port), []string{"--tls-auth-clients", "no"}, options)...)
		return "--tls -p " + port, certificate
	}
	tunnel, named := serve("cache.test")
	old, unnamed := serve("")
	strict, own := serve("127.0.0.1", "--tls-auth-clients", "yes")
	dir := filepath.Dir(named.Cert)
	if err := os.WriteFile(filepath.Join(dir, "README"), []byte("no certificate"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{
		tunnel + " --sni cache.test --cacert " + named.Cert,
		tunnel + " --sni cache.test --cacertdir " + dir,
		tunnel + " --insecure",
		old + " --insecure",
	} {
		run(t, "PING", strings.Fields(args)...).want(t, 0, "PONG")
	}
	for args, want := range map[string][]string{
		tunnel:                             {"is for cache.test, not 127.0.0.1", "--sni", "self-signed", "--cacert", "--insecure"},
		tunnel + " --sni cache.test":       {"certificate is self-signed", "--cacert"},
		tunnel + " --cacert " + named.Cert: {"is for cache.test, not 127.0.0.1 (through a tunnel, --sni gives the name to verify); --insecure"},
		tunnel + " --sni other.test --cacertdir " + dir: {"is for cache.test, not other.test"},
		tunnel + " --cacertdir " + t.TempDir():          {"--cacertdir", "holds no PEM certificate"},
		old + " --cacert " + unnamed.Cert:               {"only a common name", "--insecure"},
		strict + " --cacert " + own.Cert:                {"--cert and --key"},
	} {
		run(t, "PING", strings.Fields(args)...).want(t, 1, want...)
	}
	run(t, "PING", "--tls", "-p", redistest.StartNode(t).Port, "-t", "0.2").want(t, 1, "speak TLS")
}

func TestTwemproxy(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t)
	port := redistest.StartTwemproxy(t, server)
	if got := run(t, "", "-p", port, "--name", "ours", "PING").want(t, 0, "PONG"); got.stderr != "" {
		t.Errorf("PING: %s", got.stderr)
	}
	run(t, "INCR n\nHSET h a 1\nHGETALL h\n", "-p", port, "--json").want(t, 0, "1\n1\n[\"a\",\"1\"]\n", "replies have RESP2's shapes")
	run(t, ":for 1..300 SADD crowd m{i}\nSSCAN crowd 0\n:all\n", "-p", port, "--pretty").want(t, 0, "FINISHED · 300 members", "cannot be checked")
	run(t, "", "-p", port, "--scan").want(t, 1, "how this proxy refuses a command")
	run(t, "INCR n\nSELECT 1\nINCR n\n", "-p", port).want(t, 1, "stdin:2: lost the connection", "how this proxy refuses")
	for _, args := range []string{"-n 1", "--user ann -a secret"} {
		if got := run(t, "PING", strings.Fields("-p "+port+" "+args)...).want(t, 1, "it hung up on"); strings.Contains(got.stderr, "tls") {
			t.Errorf("%s: %s", args, got.stderr)
		}
	}

	s, label := prompt(t, port)
	s.Expect("version unknown", "gives no run_id")
	s.Type("INCRBY n 40\r")
	s.Expect("(integer) 42")
	s.ExpectLine(label + "> ")
	if n := server.Must("GET", "n"); n != "42" {
		t.Errorf("n is %s", n)
	}
}

func TestAProxyThatAnswersWithErrors(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t)
	server.Must("DEBUG", "POPULATE", "3000")
	port := relay(t, func(words []string) *redistest.Node {
		if slices.Contains([]string{"HELLO", "INFO", "CLUSTER", "COMMAND", "CLIENT"}, words[0]) {
			return nil
		}
		return server
	})
	run(t, "INCR n\n", "-p", port, "--json").want(t, 0, "1\n", "refuses HELLO")
	if got := distinct(run(t, "", "-p", port, "--scan").want(t, 0, "cannot be checked").stdout); len(got) != 3001 {
		t.Errorf("scanned %d keys", len(got))
	}
}

// scanMock is a server on its own. It answers SCAN with next, and any other command with an error.
func scanMock(t *testing.T, next func(cursor string) string) (port string) {
	return redistest.Mock(t, func() func([]string) string {
		return func(words []string) string {
			if words[0] == "SCAN" {
				return next(words[1])
			}
			return "-ERR This instance has cluster support disabled\r\n"
		}
	})
}

func TestACursorIsOpaque(t *testing.T) {
	t.Parallel()
	cursors := []string{"0", "007", "a word", "18446744073709551616", "-1", "0"}
	port := scanMock(t, func(cursor string) string {
		i := slices.Index(cursors, cursor)
		if i < 0 {
			return "-ERR invalid cursor\r\n"
		}
		return redistest.Page(cursors[i+1], fmt.Sprint("k", i))
	})
	run(t, "", "-p", port, "--scan").want(t, 0, "k0\nk1\nk2\nk3\nk4\n")
}

func TestTheSameCursorAgain(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	stuck := scanMock(t, func(string) string { return redistest.Page("7", fmt.Sprint("k", calls.Add(1)%2)) })
	run(t, "", "-p", stuck, "--scan").want(t, 1, "NOT COMPLETE", "nothing new 100 times")
	if n := calls.Load(); n < 100 || n > 110 {
		t.Errorf("%d calls", n)
	}
	run(t, "SCAN 0\n:all\n", "-p", stuck).want(t, 1, "nothing new 100 times")

	var pages atomic.Int32
	handle := scanMock(t, func(string) string {
		n := pages.Add(1)
		switch {
		case n == 300:
			return redistest.Page("0", "last")
		case n%90 == 0:
			return redistest.Page("7", fmt.Sprint("k", n))
		}
		return redistest.Page("7")
	})
	run(t, "", "-p", handle, "--scan").want(t, 0, "k90\nk180\nk270\nlast\n")
}

func TestSentinel(t *testing.T) {
	t.Parallel()
	old := redistest.StartNode(t)
	old.Must("DEBUG", "POPULATE", "100000")
	next := redistest.StartReplica(t, old)
	sentinel := redistest.StartSentinel(t, "cache", old)
	ask := []string{"-p", sentinel.Port, "--sentinel", "cache"}

	run(t, "", "-p", sentinel.Port, "--scan").want(t, 1, "is a Sentinel", "--sentinel NAME", "it knows cache")
	run(t, "GET key:1", "-p", sentinel.Port).want(t, 1, "is a Sentinel", "it knows cache")
	run(t, "SENTINEL GET-MASTER-ADDR-BY-NAME cache", "-p", sentinel.Port).want(t, 0, old.Port)
	run(t, "PING", "-p", sentinel.Port, "--sentinel", "cash").want(t, 1, `no primary named "cash"`, "it knows cache")
	run(t, "PING", "-p", old.Port, "--sentinel", "cache").want(t, 1, "is not a Sentinel")
	run(t, "CONFIG GET port", ask...).want(t, 0, old.Port)

	s, _ := prompt(t, sentinel.Port, "--sentinel", "cache")
	s.ExpectLine(old.Addr() + "> ")
	// The keys are far more than a pipe holds, so the scans stand still until they are read.
	early, walk := converse(t, append(ask, "--scan")...), converse(t, append(ask, "--pretty")...)
	early.say("", "key:")
	walk.say("SCAN 0\n", "NOT FINISHED")

	sentinel.Await("OK", "SENTINEL", "FAILOVER", "cache")
	sentinel.Await(next.Port, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "cache")
	early.end("").want(t, 1, "NOT COMPLETE")
	run(t, "CONFIG GET port", ask...).want(t, 0, next.Port)

	awaitDemotion(t, old)
	if got := walk.end(":all\n").want(t, 1); strings.Contains(got.stdout, "FINISHED · 100") {
		t.Error("the walk finished")
	}
	s.Type("SET k v\r")
	s.Expect("Reconnected")
	s.ExpectLine(next.Addr() + "> ")
}

// awaitDemotion polls with the shell, since a Sentinel ends every connection to a node that it demotes.
func awaitDemotion(t *testing.T, node *redistest.Node) {
	for range 3000 {
		if strings.HasPrefix(run(t, "", "-p", node.Port, "ROLE").stdout, "slave") {
			return
		}
	}
	t.Fatal("the Sentinel did not demote the old primary")
}

// A Sentinel demotes a primary with REPLICAOF.
func TestADemotionInMidWalk(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t, "--user", "reader", "on", ">secret", "~*", "+@read")
	server.Must("DEBUG", "POPULATE", "100000")
	other := redistest.StartReplica(t, server)
	walks := []*conversation{converse(t, "-p", server.Port), converse(t, "-p", server.Port, "--user", "reader", "-a", "secret")}
	scan, back := converse(t, "-p", server.Port, "--scan"), converse(t, "-p", server.Port, "--scan")
	for _, c := range walks {
		c.say("SCAN 0 COUNT 1000 MATCH key:*00\n", "")
	}
	scan.say("", "key:")
	back.say("", "key:")

	other.Must("REPLICAOF", "NO", "ONE")
	server.Must("REPLICAOF", "127.0.0.1", other.Port)
	server.Await("master_link_status:up", "INFO", "replication")
	for _, c := range walks {
		c.end(":all\n").want(t, 1, "NOT COMPLETE", "failed over")
	}
	scan.end("").want(t, 1, "NOT COMPLETE", "failed over")
	server.Must("REPLICAOF", "NO", "ONE")
	back.end("").want(t, 1, "NOT COMPLETE", "failed over and back")
}

func TestSmallFlags(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t, "--user", "ann", "on", ">secret", "+@all", "--user", "default", "on", ">other", "~*", "+@all")
	run(t, "secret\nACL WHOAMI\n", "-u", "redis://ann@"+server.Addr(), "--askpass").want(t, 0, "ann")
	run(t, "other\nACL WHOAMI\n", "-u", "redis://:ann@"+server.Addr(), "--askpass").want(t, 0, "default")
	for _, args := range [][]string{{"-4", "-h", "localhost"}, {"-6", "-h", "127.0.0.1"}} {
		cmd := scansh(t, append(args, "-p", server.Port, "--name", "nightly", "CLIENT", "INFO")...)
		cmd.Env = append(cmd.Env, "VALKEYCLI_AUTH=other")
		finish(t, cmd, "").want(t, 0, "laddr="+server.Addr(), "name=nightly")
	}
	for args, want := range map[string]string{
		"--name a\tb": "--name", "--one-node --replicas": "together", "-4 -6": "together", "--sni x": "--sni needs --tls", "-t -1": "seconds", "--sentinel=": "name",
	} {
		run(t, "", strings.Split("-p "+server.Port+" "+args, " ")...).want(t, 2, want)
	}
	run(t, "", "-p", server.Port, "-a", "other", "--replicas", "--scan").want(t, 1, "not part of a cluster")
}

func TestAnIdleTimeoutDuringAQuestion(t *testing.T) {
	t.Parallel()
	server := redistest.StartNode(t)
	s, _ := prompt(t, server.Port)
	for i, line := range []string{"FLUSHALL", ":each * UNLINK {key}"} {
		server.Must("DEBUG", "POPULATE", strconv.Itoa(10+i))
		s.Type("CLEAR\r" + line + "\r")
		s.ExpectLine("Go ahead? [y/N] ")
		server.Must("CLIENT", "KILL", "TYPE", "normal")
		s.Type("y\r")
		server.Await(":0\r\n", "DBSIZE")
		s.Expect("Reconnected")
	}
}
