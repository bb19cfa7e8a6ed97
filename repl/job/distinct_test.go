package job

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestEachNameIsPassedOnOnceHoweverLittleFitsInMemory(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	for _, limit := range []int64{20_000, 1 << 20, 1 << 30} {
		added, passed := map[string]bool{}, map[string]int{}
		d := newDistinct(limit, 0, func(name []byte) error {
			passed[string(name)]++
			return nil
		})
		random := rand.New(rand.NewPCG(1, 2))
		for range 60_000 {
			n := random.IntN(40_000)
			name := fmt.Sprint(strings.Repeat("\x00\n", n%90), n)
			added[name] = true
			if err := d.add([]byte(name)); err != nil {
				t.Fatal(err)
			}
		}
		if used := d.store.Used(); used > 2*limit+1<<20 {
			t.Errorf("with a limit of %d it holds %d bytes", limit, used)
		}
		if err := d.finish(); err != nil {
			t.Fatal(err)
		}
		d.close()
		for name := range added {
			if passed[name] != 1 {
				t.Fatalf("with a limit of %d, %q came %d times", limit, name, passed[name])
			}
		}
		if left, _ := os.ReadDir(dir); len(passed) != len(added) || len(left) > 0 {
			t.Errorf("%d of %d names came, and %d files are left", len(passed), len(added), len(left))
		}
	}
}
