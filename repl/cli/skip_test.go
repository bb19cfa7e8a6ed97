package cli

import (
	"strings"
	"testing"
)

func TestSkippedLinesPipedAndLoaded(t *testing.T) {
	const stray = "SET a \"1\nSET b 2\nSET c O'Brien\nSET d 4\n"
	const transcript = "redis> SET a flushall\nOK\nredis> GET a\n\"flushall\"\n"
	inFolder(t, map[string]string{"stray.redis": stray, "transcript.redis": transcript})
	for _, c := range []struct {
		args, script string
		want         outcome // its stderr is the start of each line
	}{
		{"", stray + "DBSIZE", outcome{"OK\nOK\n2\n", "stdin:1: syntax\nstdin:3: syntax", 1}},
		{"", ":load stray.redis\nDBSIZE", outcome{"OK\nOK\n2\n", "stray.redis:1: syntax\nstray.redis:3: syntax", 1}},
		{"--pipe", stray, outcome{"errors: 2, replies: 2\n", "scansh: running\nstdin:1: syntax\nstdin:3: syntax", 1}},
		{"-e", stray, outcome{"", "stdin:1: syntax", 1}},
		{"--load stray.redis DBSIZE", "", outcome{"", "stray.redis:1: syntax", 1}},
		{"", "MULTI\n" + stray + "EXEC", outcome{"OK\n", "stdin:2: syntax", 1}},
		{"", "MULTI\nSET a O'Brien\nEXEC", outcome{"OK\n", "stdin:2: syntax", 1}},
		{"", "MULTI\n:load stray.redis\nEXEC", outcome{"OK\n", "stray.redis:1: syntax", 1}},
		{"", "SELECT \"1\nSELECT 2\nFLUSHDB", outcome{"", "stdin:1: syntax", 1}},
		{"", "SET a \"1\nSET b\nDBSIZE", outcome{"", "stdin:1: syntax", 1}},
		{"--echo", "CONFIG SET requirepass it's\nPING", outcome{"scansh> PING\nPONG\n", "stdin:1: syntax", 1}},

		{"-e", transcript + "\nDBSIZE", outcome{"OK\nflushall\n1\n", "scansh: skipped 2 lines", 0}},
		{"--load transcript.redis DBSIZE", "", outcome{"1\n", "scansh: skipped 2 lines", 0}},
		{"", "> MULTI\nOK\n> SET a get\nQUEUED\n> EXEC\n1) OK\n> GET a\nget", outcome{"OK\nQUEUED\nOK\nget\n", "scansh: skipped 4 lines", 0}},
		{"", "> SET a 1\nflushall\n> DBSIZE", outcome{"OK\n", "stdin:2: syntax error: this line is ambiguous", 1}},
		{"", "> SET a 1\nEVAL x 0", outcome{"OK\n", "stdin:2: syntax error: this line is ambiguous", 1}},
		{"", "> SET a 1\n:for 1..2 PING", outcome{"OK\n", "stdin:2: syntax error: this line is ambiguous", 1}},
	} {
		got := run(c.script, strings.Fields(c.args)...)
		lines, starts := strings.Split(strings.TrimSpace(got.stderr), "\n"), strings.Split(c.want.stderr, "\n")
		same := got.stdout == c.want.stdout && got.status == c.want.status && len(lines) == len(starts)
		for i := 0; same && i < len(lines); i++ {
			same = strings.HasPrefix(lines[i], starts[i])
		}
		if !same {
			t.Errorf("%s %q gives %+v, want %+v", c.args, c.script, got, c.want)
		}
	}
}
