package connected_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// onBothBackends runs a test with the flags for the embedded engine, and then for an empty server.
func onBothBackends(t *testing.T, test func(t *testing.T, flags ...string)) {
	t.Run("embedded", func(t *testing.T) { test(t) })
	t.Run("server", func(t *testing.T) { test(t, "-s", redistest.Start(t).Socket) })
}

func TestTheIntervalPacesEveryCommand(t *testing.T) {
	const interval, pauses = 20 * time.Millisecond, 10
	for name, c := range map[string]struct {
		script string
		flags  []string
	}{
		":each":  {script: "DEBUG POPULATE 20 a\n:each a:* UNLINK {key}"},
		":for":   {script: ":for 1..20 SET a:{i} x"},
		":all":   {script: "DEBUG POPULATE 80\nSCAN 0 COUNT 1\n:all"},
		"--pipe": {script: strings.Repeat("PING\n", 20), flags: []string{"--pipe"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onBothBackends(t, func(t *testing.T, flags ...string) {
				cmd := scansh(t, slices.Concat(flags, c.flags, []string{"-i", "0.02"})...)
				start := time.Now()
				finish(t, cmd, c.script).want(t, 0)
				if took := time.Since(start); took < pauses*interval {
					t.Errorf("it took only %v", took)
				}
			})
		})
	}
}

func TestTheIntervalLeavesALoadAlone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "seed.redis")
	if err := os.WriteFile(file, []byte("SET a 1\n:for 1..3 SET b{i} 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// One pause would outlast the test.
	run(t, "", "-i", "100000", "--load", file, "DBSIZE").want(t, 0, "4\n")
}

func TestAFailureInsideExecCountsHoweverExecIsRun(t *testing.T) {
	onBothBackends(t, func(t *testing.T, flags ...string) {
		for _, exec := range []string{"EXEC", ":for 1..1 EXEC"} {
			run(t, "SET n x\nMULTI\nINCR n\n"+exec, flags...).want(t, 1, "command 1 of the transaction")
		}
	})
}

// Removing expired keys shrinks the table under the scan, which then returns some keys twice.
func TestEachRunsOnceForAKeyThatComesTwice(t *testing.T) {
	onBothBackends(t, func(t *testing.T, flags ...string) {
		c := converse(t, append(flags, "--json")...)
		c.say("DEBUG SET-ACTIVE-EXPIRE 0\n:for 1..20000 SET e:{i} x PX 1\n:for 1..3000 SET k:{i} 0\nECHO ready\n", "ready")
		for left := ""; left != "-2\n"; left, _ = c.out.ReadString('\n') { // until the last has expired
			fmt.Fprintln(c.in, "PTTL e:20000")
		}
		var values strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&values, "GET k:%d\n", i+1)
		}
		got := c.end(":each * INCR {key}\n"+values.String()).want(t, 0, "-2\n3000\n")
		if once := strings.Count(got.stdout, "\"1\"\n"); once != 3000 {
			t.Errorf("%d of 3000 keys were incremented once", once)
		}
	})
}
