package history

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func open(t *testing.T) (*File, []string) {
	t.Helper()
	file, entries, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return file, entries
}

func add(t *testing.T, file *File, lines ...string) {
	t.Helper()
	if err := file.Append(lines...); err != nil {
		t.Error(err)
	}
}

// fileHolding returns a history file in a new state directory.
func fileHolding(t *testing.T, content string) *File {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	file, _ := open(t)
	if err := os.WriteFile(file.path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFormatOneStillOpens(t *testing.T) {
	file := fileHolding(t, "# scansh history, format 1\nSCAN 0\r\n# a note\n\nSET k \"a b\"")
	add(t, file, "GET k", "SET k \x1b[2J", "two\nlines", strings.Repeat("x", longestEntry+1))
	if _, got := open(t); !slices.Equal(got, []string{"SCAN 0", `SET k "a b"`, "GET k"}) {
		t.Errorf("got %q", got)
	}
}

func TestLaterFormatIsRefused(t *testing.T) {
	fileHolding(t, "# scansh history, format 2\nSCAN 0\n")
	if _, _, err := Open(); err == nil || !strings.Contains(err.Error(), "later version") {
		t.Errorf("got %v", err)
	}
}

func TestWritersAtOnceLoseNothingThroughATrim(t *testing.T) {
	const writers, each = 4, 200
	file := fileHolding(t, header+strings.Repeat("GET old\n", (largestFile-4000)/8))
	var group sync.WaitGroup
	for writer := range writers {
		own, _ := open(t)
		group.Go(func() {
			for i := range each {
				add(t, own, fmt.Sprintf("SET %d %d", writer, i))
			}
		})
	}
	group.Wait()
	_, entries := open(t)
	entries = slices.DeleteFunc(entries, func(entry string) bool { return entry == "GET old" })
	slices.Sort(entries)
	if got := len(slices.Compact(entries)); got != writers*each {
		t.Errorf("%d lines are left of %d", got, writers*each)
	}
	info, err := os.Stat(file.path)
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() > largestFile*3/4 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file has %d bytes and mode %v", info.Size(), info.Mode())
	}
}

func TestHugePasteLeavesOlderLines(t *testing.T) {
	file := fileHolding(t, header+"GET old\n")
	add(t, file, append(slices.Repeat([]string{"SET pasted 1"}, largestFile/10), "GET last")...)
	if _, got := open(t); got[0] != "GET old" || got[1] != "SET pasted 1" || got[len(got)-1] != "GET last" {
		t.Errorf("the file starts with %q", got[:2])
	}
}

// FuzzParse checks that whatever a file holds, its entries are safe to show and survive a rewrite.
func FuzzParse(f *testing.F) {
	f.Add([]byte(header + "SCAN 0\nSET k \"v\"\r\n"))
	f.Add([]byte(headerPrefix + "2\n\x1b[2J\xff\n#\n\u009b"))
	f.Fuzz(func(t *testing.T, content []byte) {
		entries, err := parse(content)
		if err != nil {
			return
		}
		text := strings.Join(entries, "\n")
		if strings.ContainsAny(text, "\x00\a\b\r\x1b\x7f\u009b") {
			t.Errorf("control character in %q", entries)
		}
		if again, err := parse([]byte(header + text)); err != nil || !slices.Equal(again, entries) {
			t.Errorf("%q came back as %q, %v", entries, again, err)
		}
	})
}
