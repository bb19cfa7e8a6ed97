package connected_test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// everyShape draws each kind of reply. It leaves out what the formats are documented to print differently.
const everyShape = `FLUSHALL
SET name "two words"
SET café "tab\there"
MGET name nothing café
3 INCR n
INCRBYFLOAT f 1.5
HSET h a 1 b 2
HGETALL h
HSCAN h 0 NOVALUES
SADD s 3 1 2
SMEMBERS s
ZADD z 1.5 a 2 b
ZRANGE z 0 -1 WITHSCORES
ZSCAN z 0
LRANGE nothing 0 -1
XADD x 1-1 field value
XRANGE x - +
GEOADD g 13.361389 38.115556 Palermo
GEOHASH g Palermo
EVAL "return {1, {2, {'three'}}, false}" 0
MULTI
INCR n
SELECT 2
SET elsewhere 1
EXEC
SCAN 0
SELECT 0
BLPOP nothing 0.01
TYPE h
`

func TestScriptsPrintAsInRedisCLI(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		server := redistest.StartProgram(t, program)
		for _, format := range []string{"--raw", "--no-raw", "--csv", "--json", "--quoted-json"} {
			script, status := everyShape, 0
			if !strings.HasSuffix(format, "json") {
				script, status = script+"INCR name\nNOSUCH command\n", 1
			}
			for _, protocol := range []string{"-2", "-3"} {
				args := []string{"-s", server.Socket, format, protocol}
				want := finish(t, exec.Command(redistest.Need(t, "redis-cli"), args...), script)
				if got := run(t, script, args...).want(t, status); got.stdout != want.stdout {
					t.Errorf("%s %s %s:\n%s\nredis-cli:\n%s", program, format, protocol, got.stdout, want.stdout)
				}
			}
		}
	}
}

func TestScanAndPipe(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	var script strings.Builder
	for i := range 30_000 {
		script.WriteString("SET key:" + strconv.Itoa(i) + " x\n")
	}
	run(t, script.String(), "-s", server.Socket, "--pipe").want(t, 0, "errors: 0, replies: 30000\n")
	for _, options := range [][]string{nil, {"--pattern", "key:1*", "--count", "7"}} {
		args := append([]string{"-s", server.Socket, "--scan"}, options...)
		got, want := run(t, "", args...).want(t, 0), finish(t, exec.Command(redistest.Need(t, "redis-cli"), args...), "")
		if !slices.Equal(distinct(got.stdout), distinct(want.stdout)) || got.stderr != "" {
			t.Errorf("%v: %d bytes, redis-cli %d; %s", options, len(got.stdout), len(want.stdout), got.stderr)
		}
	}
}

func distinct(lines string) []string {
	return slices.Compact(slices.Sorted(strings.FieldsSeq(lines)))
}

func TestNothingIsSentPastALineThatStopsTheScript(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for _, script := range []string{"SELECT 99", "AUTH nobody wrong", "MULTI\nSELECT 99\nEXEC", `GET "a"b`} {
		run(t, strings.Repeat("PING\n", 30_000)+script+strings.Repeat("\nSET leaked 1", 30_000), "-s", server.Socket).want(t, 1, "PONG")
	}
	run(t, "NOSUCH\nSET leaked 1\n", "-s", server.Socket, "-e").want(t, 1, "stdin:1: ERR unknown")
	if server.Dial(t).Text("EXISTS", "leaked") != "0" {
		t.Error("a later line ran")
	}
}

func TestADroppedReplyStopsAScript(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	proxy := server.Proxy(t)
	proxy.Drop(":1\r\n")
	run(t, "PING\nSELECT 0\nINCR n\nSELECT 0\nINCR n\n", "-p", strconv.Itoa(proxy.Port)).want(t, 1, "stdin:3: lost the connection", "outcome is unknown")
	if n := server.Dial(t).Text("GET", "n"); n != "1" {
		t.Errorf("INCR was applied %s times", n)
	}
}

func TestLoggingIn(t *testing.T) {
	t.Parallel()
	ports := redistest.FreePorts(t, 3)
	plain, secure, closed := ports[0], ports[1], ports[2]
	good, stranger := redistest.NewCertificate(t, "127.0.0.1"), redistest.NewCertificate(t, "127.0.0.1")
	redistest.Start(t, append(good.ServerOptions(secure), "--port", plain, "--requirepass", "secret",
		"--user", "ann", "on", ">secret/2", "+@all")...)
	identity := " --cert " + good.Cert + " --key " + good.Key

	for args, want := range map[string]string{
		"-p " + plain + " -a secret --no-auth-warning -c":                              "db=0 .*user=default",
		"-h 127.0.0.1 -p " + plain + " --user ann --pass secret/2 -n 3":                "db=3 .*user=ann",
		"-u redis://ann:secret%2F2@127.0.0.1:" + plain + "/4":                          "db=4 .*user=ann",
		"-n 5 -a secret -u redis://:wrong@127.0.0.1:" + plain + "/4":                   "db=5 .*user=default",
		"-u rediss://secret@127.0.0.1:" + secure + identity + " --cacert " + good.Cert: "db=0 .*user=default",
	} {
		run(t, "CLIENT INFO\n", strings.Fields(args)...).want(t, 0, strings.Split(want, ".*")...)
	}
	run(t, "secret\nPING\n", "-p", plain, "--askpass").want(t, 0, "PONG")
	fromEnvironment := scansh(t, "-p", plain, "PING")
	fromEnvironment.Env = append(fromEnvironment.Env, "REDISCLI_AUTH=secret")
	finish(t, fromEnvironment, "").want(t, 0, "PONG")

	for args, want := range map[string]string{
		"-u redis://:secret@127.0.0.1:" + closed:                                 "connection refused",
		"-p " + plain + " -a secret3":                                            "WRONGPASS",
		"-p " + secure + " -a secret --tls" + identity:                           "unknown authority",
		"-p " + secure + " -a secret --tls --cacert " + stranger.Cert + identity: "unknown authority",
	} {
		for _, job := range []string{"", " PING", " --scan", " --pipe"} {
			got := run(t, "PING\nPING\n", strings.Fields(args+job)...).want(t, 1, want)
			if got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || strings.Contains(got.stderr, "secret") {
				t.Errorf("%s: %+v", args+job, got)
			}
		}
	}
}

func TestWrongConnectionFlags(t *testing.T) {
	t.Parallel()
	port := "-p " + redistest.FreePorts(t, 1)[0]
	for args, want := range map[string]string{
		"-a secret":                            "-a needs an address",
		"--tls":                                "--tls needs an address",
		"-p 0":                                 "from 1 to 65535",
		port + " --host=":                      "-h needs a host",
		port + " -h redis://:secret@127.0.0.1": "goes after -u",
		port + " -u redis://:secret/@x":        "percent-encoded",
		port + " --cacert ca.pem":              "--cacert needs --tls",
		port + " --tls --cert c.pem":           "--cert needs --key",
		port + " --seed 1":                     "--seed needs the embedded engine",
	} {
		if got := run(t, "", strings.Fields(args)...).want(t, 2, want); strings.Contains(got.stderr, "secret") {
			t.Errorf("%s: %s", args, got.stderr)
		}
	}
}

func TestAWalkSaysWhatCannotBeKnown(t *testing.T) {
	t.Parallel()
	socket := redistest.Start(t).Socket
	run(t, ":for 1..300 SET k{i} x\nSCAN 0\n:all\n:report\n:each k1* UNLINK {key}\nDBSIZE\n", "-s", socket, "--json").
		want(t, 0, `{"finished":true,`, `"distinct":300,"added":null,"removed":null,`, `"missed":null,"phantoms":null}`+"\n111\n189\n")
	for _, command := range []string{":buckets", ":rehash pause", ":order plain", ":model", ":seed", ":clock +1", ":mark", ":rewind"} {
		run(t, command+"\n", "-s", socket).want(t, 1, "needs the embedded engine")
	}
}

func TestStreamsRunUntilInterrupted(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for command, first := range map[string]string{"SUBSCRIBE news": "subscribe", "MONITOR": "OK"} {
		for _, format := range []string{"--raw", "--json"} {
			c := converse(t, "-s", server.Socket, format)
			c.say(command+"\nSET leaked 1\n", first)
			server.Dial(t).Do("PUBLISH", "news", "hello")
			c.say("", "hello")
			_ = c.cmd.Process.Signal(os.Interrupt)
			c.end("").want(t, 130)
		}
	}
	c := converse(t, "-s", server.Socket)
	c.say("PING\nBLPOP list 0\nSET leaked 1\n", "PONG")
	_ = c.cmd.Process.Signal(os.Interrupt)
	c.end("").want(t, 130, "stdin:2: interrupted; the command's outcome is unknown; 1 more")
	run(t, "UNSUBSCRIBE a b\nEXISTS leaked\nSHUTDOWN NOSAVE\n", "-s", server.Socket, "--csv").
		want(t, 0, "\"unsubscribe\",\"a\",0\n\"unsubscribe\",\"b\",0\n0\n")
}

func TestAFailureInsideExecHidesItsPassword(t *testing.T) {
	t.Parallel()
	script := "MULTI\nECHO first\nACL SETUSER ann hunter2\nECHO last\nEXEC\n"
	got := run(t, script, "-s", redistest.Start(t).Socket, "--json").want(t, 1, `["first",{"error":true,`, "'(redacted)'", `},"last"]`)
	if strings.Contains(got.stdout+got.stderr, "hunter2") {
		t.Errorf("got %+v", got)
	}
}

func TestNamesInCSVCanBePipedBack(t *testing.T) {
	t.Parallel()
	socket := redistest.Start(t).Socket
	run(t, `MSET keep 1 "s:a\nkeep" 1 "s: keep" 1 "s:\x00\xff\"'\\" 1 "s:é #" 1`, "-s", socket).want(t, 0)
	var script strings.Builder
	for name := range strings.Lines(run(t, "", "-s", socket, "--scan", "--csv", "--pattern", "s:*").stdout) {
		script.WriteString("UNLINK " + name)
	}
	run(t, script.String(), "-s", socket, "--pipe").want(t, 0, "replies: 4\n")
	if left := run(t, "", "-s", socket, "--scan").stdout; left != "keep\n" {
		t.Errorf("left: %q", left)
	}
}
