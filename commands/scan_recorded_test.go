package commands_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/engine/dict"
)

var updateScans = flag.Bool("update", false, "record the answers in testdata from the real servers")

// Each file in testdata/scan/MODEL has lines of the form "request => answer", with the answers that
// server gave. A request is a command, written for expandWords, or one of these:
//
//	size [key]    the number of buckets, once the table has settled
//	walk command  a whole iteration, in summary
//	sleep [ms]    by default, long enough for a key with PX 1 to expire
//
// To add a case, write its request and run the tests with -update.
func TestRecordedScans(t *testing.T) { forEachModel(t, testRecordedScans) }

func testRecordedScans(t *testing.T, model dict.Model) {
	paths, _ := filepath.Glob("testdata/scan/" + model.String() + "/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Run("server", func(t *testing.T) { replayScans(t, newPinned(t, model), path, *updateScans) })
			t.Run("scansh", func(t *testing.T) { replayScans(t, newEmbedded(t, model, redistest.PinnedSeed), path, false) })
		})
	}
}

func replayScans(t *testing.T, s scanServer, path string, record bool) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		if line == "" || line[0] == '#' {
			continue
		}
		request, want, _ := strings.Cut(line, " => ")
		got := answerTo(s, expandWords(request))
		if got != want && !record {
			t.Errorf("%s:%d: %s\n got %s\nwant %s", path, i+1, request, got, want)
		}
		lines[i] = request + " => " + got
	}
	if record {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func answerTo(s scanServer, words []string) string {
	switch {
	case words[0] == "sleep":
		milliseconds, _ := strconv.Atoi(words[len(words)-1])
		time.Sleep(time.Duration(max(milliseconds, 3)) * time.Millisecond)
		return "OK"
	case words[0] == "size":
		return strconv.Itoa(s.settledSize(strings.Join(words[1:], "")))
	case words[0] == "walk":
		call := scanCall(words[1:])
		pages := call.walk(s, s.settledSize(call.key()) > 0)
		all := strings.Join(pages, "\n")
		return fmt.Sprintf("%d pages, %d elements, checksum %08x", len(pages), strings.Count(all, " "), crc32.ChecksumIEEE([]byte(all)))
	case strings.HasSuffix(words[0], "SCAN"):
		call := scanCall(words)
		return strings.Join(call.page(s, s.settledSize(call.key()) > 0), " ")
	}
	texts := redistest.Strings(s.Do(words...))
	if len(texts) > 8 {
		return fmt.Sprintf("%d values", len(texts))
	}
	return strings.Join(texts, " ")
}

// The answers are those of a Redis that was given the default seed as its hash key.
func TestTutorialPages(t *testing.T) {
	const load = "MSET 1..10 mkey# #"
	s, reseeded := newEmbedded(t, dict.Redis, "18"), newEmbedded(t, dict.Redis, "19")
	s.Do(expandWords(load)...)
	for request, want := range map[string]string{
		"size":                "16",
		"SCAN 0":              "0 mkey1 mkey10 mkey2 mkey3 mkey4 mkey5 mkey6 mkey7 mkey8 mkey9",
		"SCAN 0 COUNT 5":      "14 mkey1 mkey10 mkey4 mkey5 mkey9",
		"SCAN 14 COUNT 5":     "0 mkey2 mkey3 mkey6 mkey7 mkey8",
		"SCAN 0 MATCH mkey1*": "0 mkey1 mkey10",
		"SCAN 0 COUNT 3":      "6 mkey4 mkey5 mkey9",
		"SCAN 6 COUNT 3":      "5 mkey1 mkey10 mkey6 mkey7",
		"SCAN 5 COUNT 3":      "0 mkey2 mkey3 mkey8",
	} {
		if got := answerTo(s, expandWords(request)); got != want {
			t.Errorf("%s\n got %s\nwant %s", request, got, want)
		}
	}
	reseeded.Do(expandWords(load)...)
	if call := expandWords("SCAN 0 COUNT 5"); answerTo(reseeded, call) == answerTo(s, call) {
		t.Error("another seed gives the same page")
	}
}

// The answer is that of valkey-server --hash-seed abc.
func TestAPageUnderValkeysHashSeed(t *testing.T) {
	s := newEmbedded(t, dict.Valkey, "valkey:abc")
	s.Do(expandWords("MSET 1..30 k# v")...)
	if got, want := answerTo(s, expandWords("SCAN 0 COUNT 1")), "4 k13 k17 k24 k25 k30"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSwitchingToValkeyGivesATableToHashesWithDeadlines(t *testing.T) {
	switched, native := newEmbedded(t, dict.Redis, "18"), newEmbedded(t, dict.Valkey, "18")
	for _, s := range []embeddedServer{switched, native} {
		s.Do(expandWords("HSET timed 1..20 f# v")...)
		s.Do(expandWords("HEXPIRE timed 1000 FIELDS 1 f9")...)
		s.Do(expandWords("HSET untimed 1..20 f# v")...)
		s.Do(expandWords("HEXPIRE untimed 1000 FIELDS 1 absent")...)
	}
	switched.Engine.SetModel(dict.Valkey)
	for _, request := range []string{"size timed", "size untimed", "walk HSCAN timed 0 COUNT 1", "HPERSIST timed FIELDS 2 f8 f9"} {
		if got, want := answerTo(switched, expandWords(request)), answerTo(native, expandWords(request)); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestAHugeCountAllocatesOnlyWhatItReturns(t *testing.T) {
	s := newEmbedded(t, dict.Redis, "18")
	s.Do(expandWords("MSET 1..10 mkey# #")...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	page := scanCall{"SCAN", "0", "COUNT", "9223372036854775807"}.page(s, true)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; len(page) != 11 || allocated > 1<<20 {
		t.Errorf("allocated %d bytes for %v", allocated, page)
	}
}
