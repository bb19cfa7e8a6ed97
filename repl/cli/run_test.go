package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type outcome struct {
	stdout, stderr string
	status         int
}

func run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Run("1.2.3", args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// inFolder moves the test to a new folder that holds these files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTutorial(t *testing.T) {
	script := read(t, "../../scripts/tutorial.redis")
	want := strings.ReplaceAll(`"OK"
["0",["m4","m9","m5","m1","m10","m6","m7","m2","m3","m8"]]
["14",["m4","m9","m5","m1","m10"]]
["0",["m6","m7","m2","m3","m8"]]
["0",["m1","m10"]]
`, "m", "mkey")
	if got := run(script, "--json"); got != (outcome{stdout: want}) {
		t.Errorf("got %+v", got)
	}
	if got := run(script, "--json", "--seed", "19"); got.stdout == want || got.status != 0 {
		t.Errorf("another seed gave %+v", got)
	}
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	const city = `["São Paulo","1"]`
	for name, want := range map[string]outcome{
		"notepad":           {stdout: city},
		"powershell":        {stdout: city},
		"commented":         {stdout: city},
		"pasted-prompts":    {stdout: city},
		"value-over-lines":  {stdout: `"{\n  \"a\": 1\n}"`},
		"shell-characters":  {stdout: `["user*"]` + "\n" + `["1","#fff"]`},
		"binary-name":       {stdout: `["a\u0000b\udcff"]`},
		"error-midway":      {`"v"`, "WRONGTYPE", 1},
		"trailing-comment":  {`"OK"`, "#", 1},
		"unclosed-quote":    {`"OK"`, "quote", 1},
		"curly-quotes":      {`"OK"`, "curly", 1},
		"quote-in-a-word":   {`"OK"`, "quote '", 1},
		"stray-quote":       {"3", `open quote "`, 1},
		"pasted-transcript": {stdout: "1", stderr: "skipped 5 lines"},
		"wrong-database":    {`out of range"}`, "ERR DB index is out of range", 1},
	} {
		got := run(read(t, filepath.Join("../../commands/argv/testdata", name+".redis")), "--json")
		if !strings.HasSuffix(got.stdout, want.stdout+"\n") || got.status != want.status || !strings.Contains(got.stderr, want.stderr) ||
			strings.HasPrefix(got.stderr, "stdin:2: ") != (want.status == 1) || want.stdout == `"OK"` && got.stdout != "\"OK\"\n" {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestRuns(t *testing.T) {
	inFolder(t, map[string]string{
		"seed":      "MSET a 1 b 2\nSADD s x\nquit\nSET never 1",
		"bad":       "SET a x\nINCR a\nSET b 1",
		"split":     `SET "a\nb" 1`,
		"broken":    "SET a 'x'y",
		"loop":      ":load loop\n:load loop",
		"R&D (1)":   "ECHO found",
		"elsewhere": "SET a here\nSELECT 5",
	})
	const notInteger = "ERR value is not an integer or out of range"
	const temporary = "scansh: running on a temporary keyspace; use --load FILE for data, or -u URL for a real server\n"
	for _, c := range []struct {
		args, stdin string
		want        outcome
	}{
		{"--version", "", outcome{stdout: "scansh 1.2.3\n"}},
		{"ECHO --json", "", outcome{"--json\n", temporary, 0}},
		{"--json HELP :hint", "", outcome{stdout: `{"name":":hint","syntax":"","summary":"Get a nudge on a lesson's step.",` +
			`"example":":lesson 1\n:hint","group":"lessons"}` + "\n"}},
		{"--load seed MGET a b never", "", outcome{stdout: "1\n2\n\n"}},
		{"--load seed -d , -D ; MGET a b", "", outcome{stdout: "1,2;"}},
		{"--load seed -r 3 -i 0.001 INCR a", "", outcome{stdout: "2\n3\n4\n"}},
		{"--load seed -x --json ECHO", "two\nlines", outcome{stdout: `"two\nlines"` + "\n"}},
		{"--load seed --scan --type set --json", "", outcome{stdout: "\"s\"\n"}},
		{"--load seed --scan --pattern [b] --count 1", "", outcome{stdout: "b\n"}},
		{"--load seed :each ? INCR count:{key}", "", outcome{stdout: "3\n", stderr: "scansh: 3 replied 1\n"}},
		{"--load split --scan --raw", "", outcome{stdout: "a\nb\n"}},
		{"--load seed :each ? DEL {key}", "", outcome{stdout: "3\n", stderr: "scansh: 3 replied 1\n"}},
		{"--load seed --load bad DBSIZE", "", outcome{"", "bad:2: " + notInteger + "\n", 1}},
		{"--load missing PING", "", outcome{"", "scansh: cannot read missing: no such file or directory\n", 1}},
		{"-n 3 --load elsewhere GET a", "", outcome{stdout: "here\n"}},
		{"-n 99", "FLUSHDB", outcome{"", "scansh: ERR DB index is out of range\n", 1}},
		{"--pipe", "SET a x\nINCR a\nGET a", outcome{"errors: 1, replies: 3\n", temporary + "stdin:2: " + notInteger + "\n", 1}},
		{"--json", "HSET h f v\nHGETALL h", outcome{stdout: "1\n{\"f\":\"v\"}\n"}},
		{"--json -2", "HSET h f v\nHGETALL h", outcome{stdout: "1\n[\"f\",\"v\"]\n"}},
		{"--json --no-raw", "3 INCR n\nexit\nPING", outcome{stdout: "(integer) 1\n(integer) 2\n(integer) 3\n"}},
		{"-e", "SET a x\nINCR a\nPING", outcome{"OK\n" + notInteger + "\n\n", "stdin:2: " + notInteger + "\n", 1}},
		{"", ":load bad\nGET b", outcome{"OK\n" + notInteger + "\n\nOK\n1\n", "bad:2: " + notInteger + "\n", 1}},
		{"", ":load \"R&D (1)\"\n:load 'R&D (1)'", outcome{stdout: "found\nfound\n"}},
		{"", "MSET 'a b' 1 '{key}' 2\n:each * RENAME {key} old:{key}\nMGET 'old:a b' old:{key}", outcome{stdout: "OK\n2\n1\n2\n", stderr: "stdin:2: 2 replied OK\n"}},
		{"--echo", "# why\nECHO \"a\\x1b\"", outcome{stdout: "# why\nscansh> ECHO \"a\\x1b\"\na\x1b\n"}},
		{"--echo --json", "PING", outcome{stdout: "{\"echo\":\"PING\"}\n\"PONG\"\n"}},
	} {
		if got := run(c.stdin, strings.Fields(c.args)...); got != c.want {
			t.Errorf("scansh %s <<< %q\n got %+q\nwant %+q", c.args, c.stdin, fmt.Sprint(got), fmt.Sprint(c.want))
		}
	}
	for stdin, cause := range map[string]string{
		":load broken":                            "broken:1: syntax error",
		":load loop":                              "loop:1: ERR :load is nested more than 16",
		"MULTI\nSELECT 99\nEXEC":                  "stdin:3: command 1 of the transaction",
		"MULTI\nSELECT 1\nNOPE\nEXEC":             "stdin:4: EXECABORT",
		"WATCH a\nSET a 1\nMULTI\nSELECT 1\nEXEC": "stdin:5: the transaction did not run",
		"AUTH hunter2":                            "stdin:1:",
	} {
		if got := run(stdin + "\nECHO reached"); got.status != 1 || strings.Contains(got.stdout, "reached") || !strings.Contains(got.stderr, cause) {
			t.Errorf("%q should stop the script with %q, but gave %+v", stdin, cause, got)
		}
	}
}

func TestFailuresThatLetTheScriptGoOn(t *testing.T) {
	for _, c := range []struct{ args, stdin, cause string }{
		{"", "GET\u00a0a", "U+00A0"},
		{"", "SET a x\nMULTI\nINCR a\nEXEC", "stdin:4: command 1 of the transaction: ERR"},
		{"--maxmemory 100kb", ":for 1..100000 SET k{i} x\nDEL k1\nGET k2", "stdin:1: OOM"},
	} {
		got := run(c.stdin+"\nECHO reached", strings.Fields(c.args)...)
		if got.status != 1 || !strings.HasSuffix(got.stdout, "reached\n") || !strings.Contains(got.stderr, c.cause) || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("%q gave %+v, want one error with %q", c.stdin, got, c.cause)
		}
	}
}

func TestPasswordsReachNoOutput(t *testing.T) {
	for _, line := range []string{
		"AUTH hunter2", "AUHT hunter2", "auth me hunter2", "AUTH \"hunter2", "AUTHhunter2", "HELLO 3 AUTH me hunter2", "2 AUTH hunter2",
		"CONFIG SET requirepass hunter2", "CONFIG SETT requirepass hunter2", "ACL SETUSER me >hunter2", ":for 1..2 AUTH hunter2",
		"AUHT hunter2" + strings.Repeat("x", 200), "*2\r\n$4\r\nAUTH\r\n$7\r\nhunter2\r\n", ":auth hunter2", "DBSIZ -a hunter2", "HELP AUTH hunter2",
	} {
		for _, format := range []string{"--pretty", "--json"} {
			if got := run(line, "--echo", format); strings.Contains(got.stdout+got.stderr, "hunter2") || got.status != 1 {
				t.Errorf("%q gave %+v", line, got)
			}
		}
	}
}

func TestWrongFlags(t *testing.T) {
	for args, cause := range map[string]string{
		"-n abc": "whole number", "--scan --count 0": "1 or more", "--top 3": "needs --keystats", "--seed xyz": "hexadecimal",
		"--model dragonfly": "redis or valkey",
		"--color maybe":     "always", "-i soon PING": "seconds", "--maxmemory lots": "size", "--pattern a*": "needs --scan",
		"-r 2": "needs a command", "--scan PING": "together", "--json=no": "no value",
	} {
		if got := run("", strings.Fields(args)...); got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, cause) {
			t.Errorf("scansh %s gave %+v, want status 2 and %q", args, got, cause)
		}
	}
}

func TestColourOnlyWhenAskedFor(t *testing.T) {
	for _, c := range []struct {
		noColor, forceColor, args string
		want                      bool
	}{
		{"", "", "--pretty", false},
		{"", "1", "--pretty", true},
		{"1", "1", "--pretty", false},
		{"1", "", "--pretty --color always", true},
		{"", "1", "--pretty --color never", false},
		{"", "1", "--no-raw", false},
	} {
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("FORCE_COLOR", c.forceColor)
		if got := run("SCAN 0", strings.Fields(c.args)...); strings.Contains(got.stdout, "\x1b") != c.want {
			t.Errorf("%+v printed %q", c, got.stdout)
		}
	}
}

func TestHelpFitsEightyColumns(t *testing.T) {
	help := run("", "--help", "all").stdout
	for line := range strings.SplitSeq(help, "\n") {
		if len(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	for _, want := range []string{"\n  -n, --db N  ", "\n      --pipe  ", "\nA real server:\n  -h, --host HOST  "} {
		if !strings.Contains(help, want) {
			t.Errorf("%q is not in:\n%s", want, help)
		}
	}
}
