package cli

import (
	"slices"
	"strings"
	"testing"
)

// A job that only reads keeps no list of the names that it has seen on the embedded engine.
func TestAReadMeetsEachKeyOnceDuringAHeldResize(t *testing.T) {
	const fill = ":for 1..100 SET k:{i} x\n"
	for _, setting := range []string{":model redis\n", ":model valkey\n", ":order plain\n"} {
		for _, resize := range []string{
			":rehash pause\n:for 1..400 SET other:{i} x\n",
			":for 1..4000 SET other:{i} x\n:rehash pause\n:for 1..4000 DEL other:{i}\n",
		} {
			got := run(setting + fill + resize + ":rehash step 5\n:each --count 3 k:* STRLEN {key}\n")
			rows := slices.DeleteFunc(strings.Split(got.stdout, "\n"), func(line string) bool { return !strings.HasPrefix(line, "k:") })
			slices.Sort(rows)
			if all, distinct := len(rows), len(slices.Compact(rows)); all != 100 || distinct != 100 {
				t.Errorf("%q: %d rows for %d keys\n%s", setting+resize, all, distinct, got.stderr)
			}
		}
	}
}
