package cli

import (
	"strings"
	"testing"
)

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func TestMarkCountsAgainstMaxMemory(t *testing.T) {
	for script, want := range map[string]outcome{
		"DEBUG POPULATE 600 k 1000\n:mark\nFLUSHALL":                                       {"OOM a mark", "stdin:2: OOM", 1},
		"DEBUG POPULATE 400 k 1000\n:mark\n:mark\nDEBUG POPULATE 700 k 1000":               {"OOM command", "stdin:4: OOM", 1},
		"DEBUG POPULATE 400 k 1000\n:mark\n:rewind\nDEBUG POPULATE 700 k 1000":             {"OOM command", "stdin:4: OOM", 1},
		"DEBUG POPULATE 400 k 1000\n:mark\nFLUSHALL\n:mark\nDEBUG POPULATE 900 k 1000":     {"OK", "", 0},
		"DEBUG POPULATE 400 k 1000\n:mark\nDEBUG POPULATE 700 k 1000\n:rewind\nDBSIZE\n\n": {"400", "stdin:3: OOM", 1},
	} {
		got := run(script, "--maxmemory", "1mb")
		if !strings.HasPrefix(lastLine(got.stdout), want.stdout) || !strings.HasPrefix(got.stderr, want.stderr) || got.status != want.status {
			t.Errorf("%q gives %+v", script, got)
		}
	}
}

func TestAuditGivesUpBeforeAWriteIsRefused(t *testing.T) {
	// The walk remembers 4 MB of names. The data then grows where the walk does not hear of it.
	walked := ":for 1..4000 SET " + strings.Repeat("n", 1000) + "{i} x\nSCAN 0 COUNT 5000\nFLUSHALL\n"
	const fill = "SELECT 1\nDEBUG POPULATE 9000 k 1000\nSELECT 0\n"
	for script, want := range map[string]string{
		walked + ":report":                         `"distinct":4000`,
		walked + fill + ":report":                  `"distinct":null`,
		walked + ":mark\n:rewind\n:report":         `"distinct":4000`,
		walked + fill + ":why k":                   `"fate":"unknown"`,
		walked + fill + "SET a 1\nSCAN 0\n:report": `"distinct":1`,
	} {
		got := run(script, "--json", "--maxmemory", "10mb")
		if last := lastLine(got.stdout); !strings.Contains(last, want) || got.status != 0 {
			t.Errorf("%q gives %s, %s", script[1000:], last, got.stderr)
		}
	}
}

func TestWalkStopsFollowingRepeatedReplacement(t *testing.T) {
	const hash, keys = ":for 1..60000 HSET h f{i} v\nHSCAN h 0\n", "DEBUG POPULATE 60000\nSCAN 0\n"
	const renames, swaps = "RENAME h g\nRENAME g h\n", "2 SWAPDB 0 1\n"
	for script, want := range map[string]string{
		hash + renames:                     `"added":60000,"removed":60000,"duplicates":[],"missed":[]`,
		keys + swaps:                       `"added":60000,"removed":60000,"duplicates":[],"missed":[]`,
		hash + strings.Repeat(renames, 50): `"added":null,"removed":null,"duplicates":null,"missed":null`,
		keys + strings.Repeat(swaps, 50):   `"added":null,"removed":null,"duplicates":null,"missed":null`,
	} {
		got := run(script+":all\n:report", "--json")
		if last := lastLine(got.stdout); !strings.Contains(last, want) || !strings.Contains(last, `"returned":60000`) {
			t.Errorf("%.70q gives %.200s", script, last)
		}
	}
}

func TestTransactionCountsAgainstMaxMemory(t *testing.T) {
	script := "DEBUG POPULATE 7000 k 1000\nMULTI\n:for 1..5000 ECHO " + strings.Repeat("x", 1000)
	if got := run(script, "--pipe", "--maxmemory", "10mb"); !strings.Contains(got.stderr, "stdin:3: OOM") {
		t.Errorf("got %.300s", got.stderr)
	}
}
