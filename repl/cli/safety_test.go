package cli

import (
	"strings"
	"testing"
)

const earlierSave = "ECHO \"scansh save format 1\"\nSELECT 0\nSET a 1\nSET b 2\n"

func TestASaveKeepsKeysThatTheRunDoesNotHold(t *testing.T) {
	for name, c := range map[string]struct {
		file, script string
		args         []string
		complaint    string
	}{
		"the load was forgotten": {file: earlierSave, args: []string{":save", "keep.redis"}, complaint: "--replace"},
		"the load has a typo":    {file: earlierSave, script: ":load kep.redis\nSET c 3\n:save --replace keep.redis", complaint: "cannot read"},
		"the load is malformed":  {file: earlierSave, script: ":load keep .redis\n:save --replace keep.redis", complaint: "one file name"},
		"the load has no file":   {file: earlierSave, script: ":load\n:save --replace keep.redis", complaint: "type :load"},
		"the load is misspelt":   {file: earlierSave, script: ":laod keep.redis\n:save --replace keep.redis", complaint: "unknown"},
		"the load was rewound":   {file: earlierSave, script: ":mark\n:load keep.redis\n:rewind\n:save keep.redis", complaint: "--replace"},
		"a line failed":          {file: earlierSave + "LPUSH a x\n", script: ":load keep.redis\n:save keep.redis", complaint: "--replace"},
		"a line was skipped":     {file: earlierSave + "SET c O'Brien\n", script: ":load keep.redis\n:save keep.redis", complaint: "--replace"},
		"a reply was skipped":    {file: earlierSave + "> PING\nSETT c 3\n", script: ":load keep.redis\n:save keep.redis", complaint: "--replace"},
		"the file quit early":    {file: earlierSave + "quit\nSET c 3\n", script: ":load keep.redis\n:save keep.redis", complaint: "--replace"},
		"it was only queued":     {file: earlierSave, script: "MULTI\n:load keep.redis\nDISCARD\n:save keep.redis", complaint: "--replace"},
		"a lesson loaded it":     {file: earlierSave, script: ":present 1\n:load keep.redis\n:present quit\n:save keep.redis", complaint: "--replace"},
		"memory ran out": {
			file: earlierSave + "SETRANGE big 9000000 x\nSET c 3\n", script: ":load keep.redis\n:save --replace keep.redis",
			args: []string{"--maxmemory", "4mb"}, complaint: "OOM",
		},
		"a later format":      {file: "ECHO \"scansh save format 3\"\n", script: ":save --replace keep.redis", complaint: "later version"},
		"a much later format": {file: "ECHO \"scansh save format 10\"\n", script: ":load keep.redis\n:save keep.redis", complaint: "later version"},
		"not a save at all":   {file: "SET a 1\n", script: ":load keep.redis\n:save --replace keep.redis", complaint: "only its own files"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"keep.redis": c.file})
			got := run(c.script, c.args...)
			if got.status != 1 || !strings.Contains(got.stdout+got.stderr, c.complaint) || read(t, "keep.redis") != c.file {
				t.Errorf("got %+v, and the file holds:\n%s", got, read(t, "keep.redis"))
			}
		})
	}
}

func TestASaveReplacesAFileThatHasNothingToLose(t *testing.T) {
	for _, c := range []struct {
		script string
		args   []string
	}{
		{script: ":load keep.redis\nSET c 3\n:save ./keep.redis"},
		{script: "SET c 3\n:save keep.redis", args: []string{"--load", "keep.redis"}},
		{script: ":save --replace keep.redis\nSET c 3\n:save keep.redis"},
	} {
		inFolder(t, map[string]string{"keep.redis": earlierSave})
		if got := run(c.script, c.args...); got.status != 0 || !strings.Contains(read(t, "keep.redis"), "SET c 3") {
			t.Errorf("%q: %+v", c.script, got)
		}
	}
}

func TestEachRefusesWhatWouldRunTheWrongThing(t *testing.T) {
	for line, complaint := range map[string]string{
		":each s:* UNLINK {k}":                         "no {key}",
		":each s:* UNLINK $1":                          "no {key}",
		":each s:* UNLINK %s":                          "no {key}",
		":each s:* UNLINK key":                         "no {key}",
		":each s:* FLUSHDB":                            "no {key}",
		":each UNLINK {key}":                           "no {key}",
		":each s:* UNLINK {key} --dry-run":             "before the pattern",
		":each s:* --yes UNLINK {key}":                 "before the pattern",
		":each s:* UNLINK {key} -dry-run":              "before the pattern",
		":each s:* UNLINK {key} —dry-run":              "before the pattern",
		":each --type set --type string s:* DEL {key}": "only once",
		":each --force s:* UNLINK {key}":               "no option --force",
	} {
		got := run("MSET s:1 x key x {k} x $1 x %s x\n"+line+"\nDBSIZE", "--json")
		if got.status != 1 || !strings.Contains(got.stderr, complaint) || !strings.HasSuffix(got.stdout, "\n5\n") {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestEachTakesDashesAsDataWhenTold(t *testing.T) {
	got := run("MSET --a 1 -b 2\n:each -- --* SET {key} --x\n:each -b* SET {key} y\nMGET --a -b", "--json")
	if got.status != 0 || !strings.HasSuffix(got.stdout, `["--x","y"]`+"\n") {
		t.Errorf("got %+v", got)
	}
}

func TestWorkOnAPatternNeedsData(t *testing.T) {
	for _, args := range [][]string{{"--scan"}, {"--scan", "--pattern", "a:*"}, {":each", "a:*", "DEL", "{key}"}, {"KEYS", "a:*"}} {
		if got := run("", args...); got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, "--load") {
			t.Errorf("%q: %+v", args, got)
		}
	}
}

func TestAScriptThatEndsInsideATransactionFails(t *testing.T) {
	for script, want := range map[string]int{
		"MULTI\nSET a 1":          1,
		"MULTI\nSET a 1\nQUIT":    1,
		"MULTI\nSET a 1\nEXEC":    0,
		"MULTI\nSET a 1\nDISCARD": 0,
	} {
		for _, flag := range []string{"--raw", "--pipe"} {
			got := run(script, flag)
			if got.status != want || strings.Contains(got.stderr, "MULTI has no EXEC") != (want == 1) {
				t.Errorf("%s %q gives %+v, want status %d", flag, script, got, want)
			}
		}
	}
}

func TestEveryPromptOfScanshsOwnIsKnownInAPaste(t *testing.T) {
	for _, prompt := range []string{
		"cluster 127.0.0.1:7000> ", "replica db:6379[2]> ", "cluster replica [::1]:7001> ", "r.sock> ", "scansh(read-only)> ", "db:1(read-only)(TX)> ", "$ redis-cli ",
	} {
		if got := run("SET a 1\n"+prompt+"GET a\n\"flushall\"\n\nDBSIZE", "--json"); !strings.HasSuffix(got.stdout, "\n1\n") {
			t.Errorf("%s: %+v", prompt, got)
		}
	}
}

func TestAMisspeltTypeIsPointedOut(t *testing.T) {
	if got := run("SET a 1\n:count --type strng *"); !strings.Contains(got.stderr, "usual types are string, hash") {
		t.Errorf("got %+v", got)
	}
}
