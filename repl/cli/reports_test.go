package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"scansh/highlight"
)

func TestStatsNamesTheKeyWithTheMostElements(t *testing.T) {
	for format, want := range map[string]string{
		"--pretty": "5,000 members  crowd",
		"--json":   `"longest":{"key":"crowd","elements":5000,"of_all":true}`,
		"--csv":    `"longest","crowd","set",,,,5000`,
	} {
		if got := run("", "--load", "testdata/most-elements.redis", format, "--bigkeys"); !strings.Contains(got.stdout, want) {
			t.Errorf("%s lacks %s: %+v", format, want, got)
		}
	}
}

func TestAJobSaysWhichOtherDatabasesHaveKeys(t *testing.T) {
	const note = "database 3 has 2 keys"
	script := read(t, "testdata/two-databases.redis")
	if got := run(script, "--pretty"); strings.Count(got.stdout, note) != 2 {
		t.Errorf("got %+v", got)
	}
	inFolder(t, nil)
	if got := run(script+":save all\nSET here 1\n:count\n:stats", "--json"); strings.Count(got.stderr, note) != 3 || strings.Contains(got.stdout, note) {
		t.Errorf("got %+v", got)
	}
}

func TestACutValueSaysSo(t *testing.T) {
	short := "SET brief x\nRPUSH eleven a b c d e f g h i j k\nSETRANGE hundred 99 x\n"
	for format, mark := range map[string]string{"--json": `"cut":true}`, "--csv": ",true", "--raw": "\tcut", "--no-raw": "\tcut"} {
		got := run(short+":show *", "--load", "testdata/long-values.redis", format)
		var cut []string
		for line := range strings.Lines(got.stdout) {
			if strings.HasSuffix(line, mark+"\n") {
				cut = append(cut, strings.TrimPrefix(line, `{"key":`))
			}
		}
		if len(cut) != 2 || !strings.Contains(cut[0][:6], "card") || !strings.Contains(cut[1][:6], "note") {
			t.Errorf("%s: got %+v", format, got)
		}
	}
	if got := run("", "--load", "testdata/long-values.redis", "--pretty", ":show", "*"); strings.Count(got.stdout, "…\n") != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestWholeValuesInJSON(t *testing.T) {
	card := map[string]any{}
	for i := 1; i <= 40; i++ {
		card[fmt.Sprint("f", i)] = fmt.Sprint("v", i)
	}
	long := strings.Repeat("€", 1<<20) // The edges of its pieces fall inside characters.
	want := map[string]any{
		"note": strings.Repeat("\x00", 149) + "x", "card": card, "long": long, "empty": "",
		"list": []any{"a", "a", `"`}, "set": []any{"m"}, "zset": map[string]any{"a": 0.1, "b": "inf"},
		"stream": map[string]any{"1-1": []any{"f", "1", "f", "2"}},
	}
	script := "SET long " + long + "\nSET empty ''\nRPUSH list a a '\"'\nSADD set m\nZADD zset 0.1 a inf b\nXADD stream 1-1 f 1 f 2\n"
	out := run(script+":show --value whole *", "--load", "testdata/long-values.redis", "--json").stdout
	got := map[string]any{}
	_, rows, _ := strings.Cut(out, "{")
	for line := range strings.Lines("{" + rows) {
		var row struct {
			Key   string
			Value any
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%v: %.200s", err, line)
		}
		got[row.Key] = row.Value
	}
	for key := range want {
		if !reflect.DeepEqual(got[key], want[key]) {
			t.Errorf("%s is %.200v", key, got[key])
		}
	}
}

func TestCSVIsATableThatASpreadsheetReads(t *testing.T) {
	inFolder(t, nil)
	run("SET =1+1 -5\nSET 'São, \"P\"' \"a\\nb\\\\\\xff\"\nHSET @h f '\"'\n:save keys")
	table := func(job ...string) [][]string {
		rows, err := csv.NewReader(strings.NewReader(run("", append([]string{"--load", "keys", "--csv"}, job...)...).stdout)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return rows
	}
	for hash, job := range map[string][]string{`f "\""`: {":show", "*"}, `{"f":"\""}`: {":show", "--value", "whole", "*"}} {
		var got []string
		for _, row := range table(job...) {
			got = append(got, row[0], row[4])
		}
		if want := []string{"key", "value", "'=1+1", "-5", "'@h", hash, `São, "P"`, "a\nb\\\\xff"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if rows := table(":stats"); rows[0][3] != "keys" || rows[1][0] != "total" || rows[1][3] != "3" {
		t.Errorf("got %q", rows)
	}
}

func TestAFilterMeansTheSameBeforeAJob(t *testing.T) {
	for want, words := range map[string]string{
		"1\n":  "--type set :count",
		"8\n":  "--pattern blob:? --exclude blob:1 :count",
		"7\n":  "--exclude blob:1* --exclude blob:2* :count --exclude crowd",
		"20\n": "--contains x --no-ttl :each * UNLINK {key}",
	} {
		if got := run("", strings.Fields("--load testdata/most-elements.redis "+words)...); got.stdout != want {
			t.Errorf("%s: got %+v, want %s", words, got, want)
		}
	}
}

func TestStatsFoldsTheNamesOfFrameworks(t *testing.T) {
	const hex, lower = "0123456789abcdef", "0123456789abcdefghijklmnopqrstuvwxyz"
	const mixed = lower + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	fill := func(script *strings.Builder, name string) {
		for i := range 300 {
			uuid := strings.Join([]string{draw(hex, 8), draw(hex, 4), draw(hex, 4), draw(hex, 4), draw(hex, 12)}, "-")
			ids := strings.NewReplacer("<n>", fmt.Sprint(i), "<time>", "2024"+draw(hex[:10], 16), "<md5>", draw(hex, 32), "<uuid>", uuid,
				"<lower>", draw(lower, 32), "<mixed>", draw(mixed, 40), "<base64>", draw(mixed+"-_", 32))
			script.WriteString("SET " + ids.Replace(name) + " x\n")
		}
	}
	var all strings.Builder
	for name, want := range map[string]string{
		":1:django.contrib.sessions.cache<lower>":                     ":1:django.contrib.sessions.cache*",
		":1:views.decorators.cache.cache_page..GET.<md5>.<md5>.en-us": ":1:views.decorators.cache.cache_page..GET.*",
		"cache:views/users/<n>-<time>/<md5>":                          "cache:views/users/*",
		"cache:views/posts/show:<md5>/posts/<n>-<time>":               "cache:views/posts/show:*",
		"laravel_database_laravel_cache_:<mixed>":                     "laravel_database_laravel_cache_:*",
		"laravel_cache<mixed>":                                        "laravel_cache*",
		"spring:session:sessions:expires:<uuid>":                      "spring:session:sessions:expires:*",
		"bull:mail:<n>:logs":                                          "bull:mail:*:logs",
		"celery-task-meta-<uuid>":                                     "celery-task-meta-*",
		"stat:processed:2024-01-<n>":                                  "stat:processed:*",
		"sess:<base64>":                                               "sess:*",
		"<mixed>:lock":                                                "*:lock",
	} {
		var script strings.Builder
		script.WriteString("SET queue:default x\n")
		fill(&script, name)
		fill(&all, name)
		var patterns []string
		for line := range strings.Lines(run(script.String()+":stats", "--csv").stdout) {
			if cells := strings.Split(line, `"`); len(cells) > 3 && strings.HasSuffix(cells[1], "prefix") {
				patterns = append(patterns, cells[3])
			}
		}
		if !slices.Equal(patterns, []string{want}) {
			t.Errorf("%s gives %q, want only %s", name, patterns, want)
		}
	}
	report := strings.ReplaceAll(run(all.String()+":stats").stdout, "OK\n", "")
	t.Log(report)
	lines := strings.Split(report, "\n")
	if len(lines) > 26 || slices.ContainsFunc(lines, func(line string) bool { return highlight.Width(line) > 80 }) {
		t.Error("the report does not fit a screen")
	}
}

func TestSlipsOfATiredPersonGetTheirOwnMessages(t *testing.T) {
	t.Chdir(t.TempDir())
	for script, want := range map[string]string{
		":save user:*":                                                 "looks like a pattern",
		":each --backup user:* UNLINK {key}":                           "give the name of a new file",
		":each user:* RENAME {key} new:*":                              "write {1}",
		"SELECT 2\nSET b 1\n:save - b*":                                "only if their reader has -n 2",
		"MOVE user:1 2\n:count --contains ada":                         "database 2 has 1 key",
		"SADD all ada bob\n:each --dry-run --contains ada * DEL {key}": "includes 1 collection, with all the elements that lack the text. The largest is the set all",
		":count user":   "use user*.",
		"scansh :stats": "scansh's own prompt",
	} {
		got := run("MSET user:1 ada user:2 ada\n"+script, "--pretty", "--color", "always")
		if words := strings.Join(strings.Fields(got.stdout+got.stderr), " "); !strings.Contains(words, want) {
			t.Errorf("%q lacks %q: %s", script, want, words)
		}
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("%s was written", files[0].Name())
	}
}

func TestADigestRowIsText(t *testing.T) {
	if got := run("SET \"\\x00\\xff\" 1\n:show --value digest *", "--raw").stdout; !strings.Contains(got, "\n\"\\x00\\xff\"\tstring\t") {
		t.Errorf("got %q", got)
	}
}
