package check

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

var clients = flag.Bool("clients", false, "run whole checks of programs that use the real client libraries, which takes minutes")

func needClients(t *testing.T) {
	t.Helper()
	if !*clients {
		t.Skip("needs -clients")
	}
}

// interpreted returns the command line for a file, if its language and client library are at hand.
func interpreted(t *testing.T, file string, args ...string) []string {
	t.Helper()
	var probe []string
	var what string
	switch filepath.Ext(file) {
	case ".py":
		probe, what = []string{"python3", "-c", "import redis"}, "Python with the redis package"
	case ".js":
		probe, what = []string{"node", "-e", `require.resolve("redis"); require.resolve("ioredis")`}, "Node with redis and ioredis on NODE_PATH"
	default:
		probe, what = []string{"bash", "-c", "command -v redis-cli"}, "bash and redis-cli"
	}
	if exec.Command(probe[0], probe[1:]...).Run() != nil {
		redistest.Missing(t, what)
	}
	return append([]string{probe[0], file}, args...)
}

// compiled builds a Go file against go-redis or rueidis.
func compiled(t *testing.T, file string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "loop.exe")
	build := exec.Command("go", "build", "-o", program, file)
	build.Dir = filepath.Join("testdata", "go-redis")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func wantPass(t *testing.T, check *Check) {
	t.Helper()
	report, text := run(t, check)
	if !report.Passed {
		t.Error("it failed")
	}
	t.Log("\n" + text)
}

// wantEachPass makes a test of each scenario, since a process takes a while to start.
func wantEachPass(t *testing.T, check *Check) {
	t.Helper()
	for _, s := range check.scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			one := *check
			one.scenarios = []*scenario{s}
			wantPass(t, &one)
		})
	}
}

func wantCause(t *testing.T, check *Check, scenario string, cause Cause) {
	t.Helper()
	report, text := run(t, only(t, check, scenario))
	if got := report.Scenarios[0].Cause; got != cause {
		t.Errorf("want %s, got %q\n%s", cause, got, text)
	}
}

func TestClientsOwnIteratorsPass(t *testing.T) {
	needClients(t)
	for _, protocol := range []string{"2", "3"} {
		for _, name := range []string{"redis-py.py", "node-redis.js", "ioredis.js", "redis-cli.sh"} {
			t.Run(name+"/RESP"+protocol, func(t *testing.T) {
				t.Parallel()
				wantEachPass(t, ofProcess(List, interpreted(t, filepath.Join("testdata", "iterators", name), protocol)))
			})
		}
		t.Run("go-redis/RESP"+protocol, func(t *testing.T) {
			wantEachPass(t, ofProcess(List, []string{compiled(t, "iterator.go"), protocol}))
		})
	}
}

func TestClientsLoopsWrittenBlind(t *testing.T) {
	needClients(t)
	mistakes := map[string]struct {
		scenario string
		cause    Cause
	}{
		"bad_count_page_limit.js":           {"empty pages", EarlyStop},
		"bad_count_repeats.py":              {"the table shrinks", CountedTwice},
		"bad_count_uniq_without_sort.sh":    {"the table shrinks", CountedTwice},
		"bad_delete_empty_del.js":           {"empty pages", Crash},
		"bad_delete_keys_as_text.js":        {"names that are not UTF-8", Unhandled},
		"bad_delete_restarts_from_zero.py":  {"many pages", EndlessLoop},
		"bad_delete_word_splitting.sh":      {"spaces and glob characters", WrongDelete},
		"bad_fields_cursor_must_grow.py":    {"cursors that go down", EarlyStop},
		"bad_fields_cuts_page_to_count.py":  {"a page longer than COUNT", Unhandled},
		"bad_fields_stops_on_short_page.js": {"pages shorter than COUNT", EarlyStop},
		"bad_list_cursor_as_number.js":      {"cursors above 2^53", MadeUpCursor},
		"bad_list_match_only_first_call.py": {"many pages", WrongFilter},
		"bad_list_one_big_call.sh":          {"many pages", EarlyStop},
		"bad_list_stops_on_empty_page.py":   {"empty pages", EarlyStop},
	}
	files, _ := filepath.Glob(filepath.Join("testdata", "blind", "*_*"))
	if len(files) <= len(mistakes) {
		t.Fatalf("found only %q", files)
	}
	for _, file := range files {
		name := filepath.Base(file)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check := ofProcess(Exercise(strings.Split(name, "_")[1]), interpreted(t, file))
			if strings.HasPrefix(name, "good") {
				wantEachPass(t, check)
			} else {
				wantCause(t, check, mistakes[name].scenario, mistakes[name].cause)
			}
		})
	}
}

// starterBugs says how each starter fails, and what fixes it.
var starterBugs = map[string]struct {
	scenario string
	cause    Cause
	fix      *strings.Replacer
}{
	"python": {"empty pages", EarlyStop, strings.NewReplacer(" or not keys", "")},
	"node":   {"cursors above 2^53", MadeUpCursor, strings.NewReplacer("Number(page.cursor)", "page.cursor", "!== 0", `!== "0"`)},
	"go":     {"pages shorter than COUNT", EarlyStop, strings.NewReplacer(" || len(keys) < count", "")},
	"shell": {"spaces and glob characters", WrongOutput, strings.NewReplacer(
		"for key in $keys; do", `while IFS= read -r key; do [[ $key ]] || continue`, "\tdone", "\tdone <<<\"$keys\"")},
}

// starterProgram saves a starter, changed by edit, and returns its command line.
func starterProgram(t *testing.T, language string, edit *strings.Replacer) []string {
	t.Helper()
	source, err := Starter(language)
	file := filepath.Join(t.TempDir(), strings.TrimSuffix(starterFiles[language], ".txt"))
	if err == nil {
		err = os.WriteFile(file, []byte(edit.Replace(source)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if language == "go" {
		needClients(t)
		return []string{compiled(t, file)}
	}
	return interpreted(t, file)
}

func TestStartersHaveTheirBugWithRealClients(t *testing.T) {
	for language, bug := range starterBugs {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			wantCause(t, ofProcess(List, starterProgram(t, language, strings.NewReplacer())), bug.scenario, bug.cause)
		})
	}
}

func TestClientsStartersHaveNoOtherBug(t *testing.T) {
	needClients(t)
	for language, bug := range starterBugs {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			wantEachPass(t, ofProcess(List, starterProgram(t, language, bug.fix)))
		})
	}
}
