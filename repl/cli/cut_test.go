package cli

import (
	"os"
	"strings"
	"testing"

	"scansh/commands/argv"
)

const (
	firstLine = "ECHO \"scansh save format 2\"\n"
	lastMark  = "ECHO \"scansh save end\""
)

// runWithFile is run with a file on standard input.
func runWithFile(t *testing.T, path string, args ...string) outcome {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var stdout, stderr strings.Builder
	status := Run("1.2.3", args, file, &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

// checkCut cuts a save of one awkward word after so many bytes. Each line of it prints one line.
func checkCut(t *testing.T, word []byte, length int) {
	quoted := argv.Quote(word)
	whole := firstLine + "DEL user:123\nSET " + quoted + " " + quoted + "\nRPUSH list:" + "of 12 34\n" + lastMark
	first := len(firstLine) - 1
	cut := whole[:first+length%(len(whole)-first)]
	if err := os.WriteFile("cut", []byte(cut), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, got := range []outcome{runWithFile(t, "cut"), run("", "--load", "cut", "PING"), run(":load cut\nPING")} {
		if got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, "None of it was run") {
			t.Errorf("the file %q gives %+v", cut, got)
		}
	}
	got := run(cut, "--json")
	if got.status != 1 || strings.Count(got.stdout, "\n") != max(1, strings.Count(cut, "\n")) || !strings.Contains(got.stderr, "cut short") {
		t.Errorf("the pipe %q gives %+v", cut, got)
	}
}

func TestASaveThatIsCutAnywhereFails(t *testing.T) {
	inFolder(t, nil)
	for length := range 150 {
		checkCut(t, []byte("\n"+lastMark+"\n"), length)
	}
}

func FuzzEndMark(f *testing.F) {
	f.Add([]byte("it's \xff"), uint16(30))
	f.Add([]byte("scansh save end"), uint16(53))
	f.Fuzz(func(t *testing.T, word []byte, length uint16) {
		inFolder(t, nil)
		checkCut(t, word, int(length))
	})
}

func TestAWholeSaveRunsHoweverItWasEdited(t *testing.T) {
	const whole = firstLine + "INCR n\n" + lastMark + "\n"
	for text, want := range map[string]string{
		whole:                    "1",
		strings.TrimSpace(whole): "1",
		whole + whole:            "2",
		whole + "INCR n":         "2",
		"\ufeff# Monday\r\n" + strings.ReplaceAll(whole, "\n", "\r\n"): "1",
		"ECHO \"scansh save format 1\"\nINCR n":                        "1",
	} {
		inFolder(t, map[string]string{"saved": text})
		if got := run("", "--load", "saved", "GET", "n"); got != (outcome{stdout: want + "\n"}) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestACutSaveIsNotMendedByTheNextOne(t *testing.T) {
	if got := run(firstLine + "SET a 1\n" + firstLine + lastMark + "\n"); got.status != 1 || !strings.Contains(got.stderr, "cut short") {
		t.Errorf("got %+v", got)
	}
}

func TestSaveToStandardOutputPrintsNothingElse(t *testing.T) {
	inFolder(t, map[string]string{"data": "MSET a 1 b 2"})
	for _, format := range []string{"--raw", "--json", "--pretty"} {
		got := run("", format, "--load", "data", ":save", "-", "a*")
		if got.status != 0 || got.stdout != firstLine+"SET a 1\n"+lastMark+"\n" || !strings.Contains(got.stderr, "newer") {
			t.Errorf("%s gives %+v", format, got)
		}
		if got := run("", format, "--load", "data", ":save", "-", "--nonsense", "a*"); got.status != 1 || got.stdout != "" {
			t.Errorf("%s gives %+v", format, got)
		}
	}
}
