package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACountRepeatsAShellCommand(t *testing.T) {
	const walk = ":for 1..100 SET k{i} x\nSCAN 0 COUNT 1\n"
	if counted, spelt := run(walk+"2 :next"), run(walk+":next\n:next"); counted != spelt || counted.status != 0 {
		t.Errorf("2 :next gave %+v, and two lines %+v", counted, spelt)
	}
	file := filepath.Join(t.TempDir(), "more.redis")
	if err := os.WriteFile(file, []byte("INCR n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := run("3 :load " + file); got.stdout != "1\n2\n3\n" {
		t.Errorf("3 :load gave %+v", got)
	}
}

func TestALineThatCannotRunFailsOnce(t *testing.T) {
	for line, want := range map[string]int{"37 % 16": 1, "3 GET": 1, "3 BLPOP a 0": 1, "3 :next": 1, "SET a x\n3 INCR a": 3} {
		if got := run(line); strings.Count(got.stdout, "ERR") != want || got.status != 1 {
			t.Errorf("%s gave %+v, want %d errors", line, got, want)
		}
	}
}

func TestReadOnlyKeepsTheClockFromExpiringKeys(t *testing.T) {
	file := filepath.Join(t.TempDir(), "data.redis")
	if err := os.WriteFile(file, []byte("SET a 1 EX 100"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := run(":clock pause\n:clock +1000\nEXISTS a", "--load", file, "--read-only")
	if !strings.Contains(got.stdout, "paused") || !strings.Contains(got.stderr, "--read-only") || !strings.HasSuffix(got.stdout, "\n1\n") {
		t.Errorf("got %+v", got)
	}
}
