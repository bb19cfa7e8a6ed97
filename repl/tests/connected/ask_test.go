package connected_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

// serverWithKeys starts a server that holds a:0, a:1 and so on.
func serverWithKeys(t *testing.T, keys string) (port string, judge *redistest.Client) {
	port = redistest.FreePorts(t, 1)[0]
	judge = redistest.Start(t, "--port", port).Dial(t)
	judge.Text("DEBUG", "POPULATE", keys, "a")
	return port, judge
}

func TestEachOnTheCommandLineAsksAPerson(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options, env []string
		answer, left string
		status       int
	}{
		"no":    {answer: "\r", left: "5", status: 1},
		"yes":   {answer: "y\r", left: "0"},
		"--yes": {options: []string{"--yes"}, left: "0"},
		"in CI": {env: []string{"CI=true"}, left: "0"},
	} {
		t.Run(name, func(t *testing.T) {
			port, judge := serverWithKeys(t, "5")
			args := slices.Concat([]string{"-p", port, ":each"}, c.options, []string{"*", "UNLINK", "{key}", "{key}:old"})
			s := termtest.Start(t, termtest.Options{Args: args, Env: c.env})
			if c.answer != "" {
				s.Expect("5 keys", "UNLINK a:0 a:0:old", "UNLINK a:4 a:4:old")
				s.ExpectLine("Go ahead? [y/N] ")
				s.Type(c.answer)
			}
			if status, left := s.Wait().ExitCode(), judge.Text("DBSIZE"); status != c.status || left != c.left {
				t.Errorf("status %d, with %s keys left:\n%s", status, left, s.Output())
			}
		})
	}
}

func TestAQuestionCountsTheCommandsThatItLeavesOut(t *testing.T) {
	t.Parallel()
	port, _ := serverWithKeys(t, "9")
	s := termtest.Start(t, termtest.Options{Args: []string{"-p", port, ":each", "*", "UNLINK", "{key}"}})
	s.Expect("9 keys", "UNLINK a:", "and 6 more")
}

func TestAQuestionStaysOutOfRedirectedOutput(t *testing.T) {
	t.Parallel()
	port, _ := serverWithKeys(t, "5")
	var file strings.Builder
	s := termtest.Start(t, termtest.Options{Args: []string{"-p", port, "--json"}, Stdout: &file})
	s.Expect("127.0.0.1:" + port + ">")
	s.Type("FLUSHALL\r")
	s.Expect("FLUSHALL deletes every key", "Go ahead?")
	s.Type("n\r")
	s.Expect("Not run.")
	s.Type("DBSIZE\rquit\r")
	s.Wait()
	if file.String() != "5\n" {
		t.Errorf("the file holds %q", &file)
	}
}

func TestKeysAsksOnlyOnALargeServer(t *testing.T) {
	t.Parallel()
	port, judge := serverWithKeys(t, "100000")
	s, label := prompt(t, port)
	s.Type("KEYS a:9999?\r")
	s.Expect(`"a:99999"`)
	judge.Text("SET", "one", "more")
	s.Type("KEYS on*\r")
	s.Expect("100,001 keys", "SCAN 0 MATCH on* COUNT 1000")
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("\r")
	s.ExpectLine(label + "> ")
	if stats := judge.Text("INFO", "commandstats"); !strings.Contains(stats, "cmdstat_keys:calls=1,") {
		t.Errorf("KEYS should have run once:\n%s", stats)
	}
}

func TestThePromptAsksBeforeSavingOverKeysThatItLacks(t *testing.T) {
	t.Parallel()
	const saved = "ECHO \"scansh save format 1\"\nSET a 1\n"
	home := t.TempDir()
	path := filepath.Join(home, "keep.redis")
	write := func() {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write()
	s := termtest.Start(t, termtest.Options{Home: home})
	answer := func(keys, outcome string) {
		s.Type("CLEAR\r:save keep.redis\r")
		s.ExpectLine("Go ahead? [y/N] ")
		s.Type(keys)
		s.Expect(outcome)
	}
	answer("\r", "Not run.")
	if text, _ := os.ReadFile(path); string(text) != saved {
		t.Errorf("after a no, the file holds %q", text)
	}
	answer("y\r", "Saved 0 keys")
	write() // as another shell might
	answer("\r", "Not run.")
}

func TestEachInALoadedFileAsksAPerson(t *testing.T) {
	t.Parallel()
	port, judge := serverWithKeys(t, "5")
	file := filepath.Join(t.TempDir(), "wipe.redis")
	if err := os.WriteFile(file, []byte(":each * UNLINK {key}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := termtest.Start(t, termtest.Options{Args: []string{"-p", port, "--load", file, "PING"}})
	s.ExpectLine("Go ahead? [y/N] ")
	s.Type("\r")
	if status, left := s.Wait().ExitCode(), judge.Text("DBSIZE"); status != 1 || left != "5" {
		t.Errorf("status %d, with %s keys left", status, left)
	}
}
