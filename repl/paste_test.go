//go:build unix

package repl_test

import (
	"os"
	"path/filepath"
	"testing"

	"scansh/repl/tests/termtest"
)

func TestPastedRepliesAreNotRun(t *testing.T) {
	s := newPrompt(t)
	s.Paste("redis> SET job flushall\nOK\nredis> GET job\n\"flushall\"")
	s.Expect("skipped 2 lines")
	s.Type("\rDBSIZE\r")
	s.Expect(label + "DBSIZE\n(integer) 1")
	s.Paste("redis> GET job\nflushall")
	s.Expect("ambiguous")
	s.Type("\rEXISTS job\r")
	s.Expect(label + "EXISTS job\n(integer) 1")
}

func TestPasteGoesPastAStrayQuote(t *testing.T) {
	s := newPrompt(t)
	s.Paste("SET a \"1\nSET b \"2\"\nSET c O'Brien\nDBSIZE\n")
	s.Expect("That line was skipped.", label+"DBSIZE\n(integer) 1")
}

func TestPasteStopsWhereSkippingIsUnsafe(t *testing.T) {
	for _, paste := range []string{"SET a text='\nSET b 1\n'", "MULTI\nSET a O'Brien\nSET b 1\nEXEC\n"} {
		s := startPrompt(t, termtest.Options{})
		s.Paste(paste)
		s.Expect("The rest of the paste was not run.")
		expectNo(t, s.Screen(), "SET b")
	}
}

func TestTypedValueMayHoldACommand(t *testing.T) {
	s := newPrompt(t)
	s.Type("SET a \"\rSET b 1\r\"\rGET a\r")
	s.Expect(`"\nSET b 1\n"`)
}

func TestLoadShowsSyntaxErrorsAndOpensThePrompt(t *testing.T) {
	for script, want := range map[string][2]string{
		"SET a 1\nSET b \"2\nSET c 3\n":         {"this line is skipped", "2"},
		"SET a 1\nSET b \"2\nDEL a\n":           {"nothing after that line was loaded", "1"},
		"MULTI\nSET b O'Brien\nSET c 3\nEXEC\n": {"nothing after that line was loaded", "0"},
	} {
		path := filepath.Join(t.TempDir(), "data.redis")
		if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		s := startPrompt(t, termtest.Options{Args: []string{"--load", path}, Width: 300})
		s.Type("DBSIZE\r")
		s.Expect("data.redis:2: syntax error", want[0], label+"DBSIZE\n(integer) "+want[1])
	}
}
