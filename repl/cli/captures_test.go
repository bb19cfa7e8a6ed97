package cli

import (
	"strings"
	"testing"
)

func TestRenamingAPrefix(t *testing.T) {
	if got := run(read(t, "testdata/rename-prefix.redis"), "--json"); got.status != 0 || lastLine(got.stdout) != `["a","b","c"]` {
		t.Errorf("got %+v", got)
	}
	if got := run(read(t, "testdata/rename-to-one.redis"), "--json"); got.status != 1 || lastLine(got.stdout) != "3" {
		t.Errorf("got %+v", got)
	}
}

func TestEachFillsInWhatTheStarsMatched(t *testing.T) {
	for _, c := range [][3]string{
		{"SET a:b:c 1", "*:* ECHO {2}<{1}>{key}", "ECHO b:c<a>a:b:c"},
		{"SET a:7 1", "a:* DEL {{1}}", "DEL {7}"},
		{"SET ab 1", "** MSET {1} {2}", `MSET "" ab`},
		{`SET "" 1`, "* DEL x{1}", "DEL x"},
		{"SET a*b 1", `?[*]* DEL {1}`, "DEL b"},
		{`SET "a:{2} {key}\xff" 1`, "a:* DEL {1}", `DEL "{2} {key}\xff"`},
		{"SET a:7 1", "-- a:* SET {key} {1}{9}", "SET a:7 {1}{9}"},
		{"SET a:7 1", "a:* SET {key} {}{-1}{1a}", "SET a:7 {}{-1}{1a}"},
		{"HSET h{1} f:7 v", "--in h{1} f:* HDEL {key} g:{1}", "HDEL h{1} g:7"},
	} {
		if got := run(c[0] + "\n:each --dry-run " + c[1]); got.status != 0 || lastLine(got.stdout) != c[2] {
			t.Errorf("%q gives %+v", c, got)
		}
	}
}

func TestCapturesArePlanned(t *testing.T) {
	const data = "MSET u:1:a 1 u:1:b 2 u:2:a 3 p:1 x\n"
	for _, c := range []struct{ job, complaint, keys string }{
		{"u:*:* DEL p:{1}", "", "3"},
		{"u:*:* SET p:{1} same", "", "5"},
		{"u:*:* SADD s:{1} {2}", "", "6"},
		{"u:*:* RENAME {key} v:{2}:{1}", "", "4"},
		{"u:*:* SET p:{1} {2}", "overwrite p:1", "4"},
		{"u:*:* SET one {1}", "SET one 2", "4"},
		{"u:*:* RENAME {key} v:{2}", "overwrite v:a", "4"},
		{"u:*:a RENAME {key} p:{1}", "p:1, which exists", "4"},
		{"u:* DEL {key} {2}", "has 1 star", "4"},
		{"u:* DEL {key} {0}", "has 1 star", "4"},
		{"u:* DEL {key} {99999999999999999999}", "has 1 star", "4"},
		{"u:?:[*a] DEL {key} {1}", "has 0 stars", "4"},
		{"-- u:* DEL {1}", "no {key}", "4"},
	} {
		got := run(data+":each "+c.job+"\nDBSIZE", "--json")
		if (got.status == 0) != (c.complaint == "") || !strings.Contains(got.stderr, c.complaint) || lastLine(got.stdout) != c.keys {
			t.Errorf("%q gives %+v", c, got)
		}
	}
}
