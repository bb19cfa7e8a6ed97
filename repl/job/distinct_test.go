package job

import (
	"errors"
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

func TestAKnownNameIsNotPassedOn(t *testing.T) {
	passed := map[string]int{}
	d := newDistinct(20_000, 0, func(name []byte) error {
		passed[string(name)]++
		return nil
	})
	defer d.close()
	var err error
	for i := range 20_000 {
		err = errors.Join(err, d.know(fmt.Append(nil, 2*i)))
	}
	for i := range 40_000 {
		err = errors.Join(err, d.add(fmt.Append(nil, i)))
	}
	if err := errors.Join(err, d.finish()); err != nil {
		t.Fatal(err)
	}
	for i := range 40_000 {
		if times := passed[fmt.Sprint(i)]; times != i%2 {
			t.Fatalf("%d came %d times", i, times)
		}
	}
}
