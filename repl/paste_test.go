//go:build unix

package repl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

// A terminal that does not mark pastes sends the lines as if they were typed, with no pause.
func TestAnUnmarkedTranscriptEndsWhenInputPauses(t *testing.T) {
	s := newPrompt(t)
	s.Type("redis> SET job flushall\rOK\rredis> GET job\r\"flushall\"\rredis> DBSIZE\r(integer) 7\r")
	s.Expect("DBSIZE\n(integer) 1", "(integer) 7\nscansh: skipped 1 line")
	time.Sleep(400 * time.Millisecond) // The pause is the input.
	s.Type("EXISTS job\r")
	s.Expect(label + "EXISTS job\n(integer) 1")
}

func TestOnlySecretsStayOutOfTheHistory(t *testing.T) {
	state := t.TempDir()
	s := newPrompt(t, "XDG_STATE_HOME="+state)
	kept := "RPUSH argv ls -a logs\n:why auth\n:match auth x\n:time SET auth x\n:count https://a@b/*\n"
	s.Type(":load redis://u:hunter2@host\r:lesson https://u:hunter2@host/x\r:time AUTH hunter2\r:fro 1..2 AUTH hunter2\r")
	s.Type(strings.ReplaceAll(kept, "\n", "\r") + termtest.CtrlD)
	s.Wait()
	saved, err := os.ReadFile(filepath.Join(state, "scansh", "history"))
	if err != nil || !strings.HasSuffix(string(saved), kept) || strings.Contains(string(saved), "hunter2") {
		t.Errorf("the history is %q: %v", saved, err)
	}
	expectNo(t, s.Output(), "read redis://u:hunter2")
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
