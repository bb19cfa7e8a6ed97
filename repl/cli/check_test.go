package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestLoopUnderCheck is the program that the tests below check: scansh itself, which is a correct
// loop with --scan, and a faulty one with a single SCAN.
func TestLoopUnderCheck(t *testing.T) {
	job := strings.Fields(os.Getenv("LOOP_UNDER_CHECK"))
	if len(job) == 0 {
		t.Skip("other tests run this as a program")
	}
	args := append([]string{"-u", os.Getenv("REDIS_URL")}, job...)
	os.Exit(Run("", append(args, os.Getenv("SCAN_PATTERN")), nil, os.Stdout, os.Stderr))
}

func checkLoop(t *testing.T, job string, flags ...string) (_ outcome, lesson string) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	t.Setenv("LOOP_UNDER_CHECK", job)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return run("", append(flags, os.Args[0], "-test.run=TestLoopUnderCheck")...), filepath.Join(state, "scansh", "check.redis")
}

func TestCheckPassesACorrectLoop(t *testing.T) {
	got, lesson := checkLoop(t, "--raw --scan --pattern", "--check", "list")
	if _, err := os.Stat(lesson); err == nil || got.status != 0 || !strings.Contains(got.stdout, "\n16 of 16 passed\n") {
		t.Errorf("got %+v", got)
	}
}

func TestCheckTakesTheProgramsOwnSettings(t *testing.T) {
	for job, flags := range map[string]string{"-n 2 --type hash": "-n 2 --type hash --pattern :1:invoice:*", "-c": "-c"} {
		got, _ := checkLoop(t, job+" --raw --scan --pattern", append(strings.Fields(flags), "--skip", "empty pages", "--check", "list")...)
		if got.status != 0 || !strings.Contains(got.stdout, "passed · 1 skipped") {
			t.Errorf("%s gave %+v", flags, got)
		}
	}
}

func TestAPassOfTheCheckPassesLesson11sTask(t *testing.T) {
	checkLoop(t, "--raw --scan --pattern", "--check", "list")
	if got := run(":lesson step 3\n:lesson next\n", "--json", "--lesson", "11"); !strings.Contains(got.stdout, `"result":"passed"`) {
		t.Errorf("got %+v", got)
	}
}

func TestCheckReportsInJSONAndSavesALesson(t *testing.T) {
	got, lesson := checkLoop(t, "SCAN 0 MATCH", "--check", "delete", "--json")
	var report struct {
		Passed     *bool
		LessonFile string `json:"lesson_file"`
		Scenarios  []map[string]any
	}
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || *report.Passed || got.status != 1 || report.LessonFile != lesson {
		t.Fatalf("got %+v, %v", got, err)
	}
	if v := report.Scenarios[2]; fmt.Sprintln(v["name"], v["result"], v["cause"], v["call"]) != "many pages failed early_stop 1\n" {
		t.Errorf("got %v", v)
	}
	if got := run(strings.Repeat("\n", 8), "--pretty", "--present", lesson); got.status != 0 || !strings.Contains(got.stdout, "4 of 4 keys were missed") {
		t.Errorf("the lesson gave %+v", got)
	}
}

func TestCheckAndStarterRefuseWhatTheyWouldIgnore(t *testing.T) {
	for args, want := range map[string]string{
		"--check list":                 "needs a program",
		"--check python3 loop.py":      "list, count, delete or fields",
		"--check list -p 1 loop":       "--check and -p cannot be used together",
		"--check list --csv loop":      "--check and --csv",
		"--pattern a --check list x":   "needs a *",
		"--pattern *[] --check list x": "matches no name",
		"--type json --check list x":   "--type: give string",
		"--type list --check fields x": "hash, set or zset",
		"-n 16 --check list x":         "0 to 15",
		"-n 1 -c --check list x":       "only database 0",
		"--skip all --check list x":    "no scenario is called all",
		"--skip all PING":              "--skip needs --check",
		"--starter cobol":              "python, node, go or shell",
		"--starter python loop.py":     "> FILE",
		"--starter go --check list x":  "--check and --starter",
	} {
		if got := run("", strings.Fields(args)...); got.status != statusUsage || !strings.Contains(got.stderr, want) {
			t.Errorf("%s gave %+v", args, got)
		}
	}
	if got := run("", "--starter", "python"); got.status != 0 || !strings.HasPrefix(got.stdout, "# Your task") {
		t.Errorf("got %+v", got)
	}
}
