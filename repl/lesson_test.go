package repl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/learn/lesson"
	"scansh/repl/output/picture"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A verdict is a lesson's answer under --json.
type verdict struct {
	Step, Steps  int
	Result, Text string
	Finished     bool
}

type listedLesson struct {
	Number    int
	Title     string
	Done      bool
	Solutions int
}

func newLearner(t *testing.T, format highlight.Format) *driver {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return newDriver(t, format)
}

// eachStep opens every step of every lesson in turn, and names it as in "2.3".
func eachStep(t *testing.T, d *driver, visit func(name string, step *lesson.Step)) {
	for i, entry := range lesson.Catalog() {
		script, err := lesson.Read(entry.File, strings.NewReader(entry.Source), d.Commands.NewReader)
		if err != nil {
			t.Fatal(err)
		}
		l, err := lesson.Parse(script)
		if err != nil {
			t.Fatal(err)
		}
		d.run(fmt.Sprint(":lesson ", i))
		for j := range l.Steps {
			d.run(fmt.Sprint(":lesson step ", j+1))
			visit(fmt.Sprintf("%d.%d", i, j+1), &l.Steps[j])
		}
	}
	if d.Failed() {
		t.Error(&d.stderr)
	}
}

func TestEveryLessonIsFinishedByItsSolutions(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	for _, l := range ask[[]listedLesson](d, ":lesson") {
		v := ask[verdict](d, fmt.Sprint(":lesson ", l.Number))
		for range v.Steps {
			printed := d.run(":solution")
			if err := json.Unmarshal([]byte(printed), &v); err != nil || strings.Count(printed, "\n") != 1 {
				t.Fatalf("not one JSON value on one line: %s", printed)
			}
		}
		if l.Done || !v.Finished || !strings.Contains(v.Text, "In production:") {
			t.Errorf("lesson %d ended with %+v", l.Number, v)
		}
	}
	list := ask[[]listedLesson](newDriver(t, highlight.JSON), ":lesson")
	if len(list) != 13 || slices.ContainsFunc(list, func(l listedLesson) bool { return !l.Done }) || d.stderr.Len() > 0 {
		t.Errorf("the next shell lists %+v\n%s", list, &d.stderr)
	}
}

func TestTypingTheAnswerPassesEveryStep(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	eachStep(t, d, func(name string, step *lesson.Step) {
		var lines []string
		switch {
		case step.IsPrediction():
			lines = append(lines, ":answer "+step.Answer())
		case step.IsDoneOutside():
			if err := new(lesson.Progress).SavePass("list"); err != nil {
				t.Fatal(err)
			}
			lines = append(lines, ":lesson next")
		default:
			for _, line := range step.Commands {
				lines = append(lines, string(line.Text))
			}
		}
		if len(step.Hints) == 0 || !strings.Contains(d.run(strings.Join(lines, "\n")), `"result":"passed"`) {
			t.Errorf("%s has no hint, or %q does not pass it", name, lines)
		}
	})
}

// For each step, what tempts and a part of the reply to it. For some, also another right way.
var attempts = map[string]struct{ wrong, reply, right string }{
	"0.1":  {"one", "index", "c"},
	"0.2":  {"KEYS key:99999*", ":time", ":time KEYS *:99999"},
	"0.3":  {"c", "not turn it away", "b"},
	"0.4":  {"18", "left over", "bucket two"},
	"0.5":  {"all", "what KEYS does", "one"},
	"0.6":  {"SET kim x", "Keep going", "SET a 1\nSET b 2"},
	"1.1":  {"KEYS *", "SCAN 0", "scan 0 count 100"},
	"1.2":  {":answer a", "offset", "C"},
	"1.3":  {"SCAN 5", "COUNT of 5", "SCAN 0 MATCH * COUNT 5"},
	"1.4":  {":next", "type each call yourself", "SCAN 14"},
	"1.5":  {":answer 1", "Two kinds", "two"},
	"1.6":  {"SCAN 0 MATCH mkey1*", "one call", "SCAN 0 COUNT 5 MATCH mkey1*\nSCAN 14 MATCH mkey1*"},
	"2.1":  {":answer a", "no index", ":answer none"},
	"2.2":  {"SCAN 0 COUNT 5", "MATCH", "SCAN 0 COUNT 5 MATCH admin*"},
	"2.3":  {"SCAN 10 COUNT 100", "same MATCH", "SCAN 10 MATCH admin:* COUNT 100"},
	"2.4":  {":answer 3", "second empty page", "none"},
	"2.5":  {":answer a", "last page", ""},
	"3.1":  {":answer 4", "half of it", ""},
	"3.2":  {"SCAN 4", "COUNT of 4", ""},
	"3.3":  {"5 keys", "larger", "all"},
	"3.4":  {":answer a", "looks at", ""},
	"3.5":  {"SCAN 0 MATCH admin:* COUNT 5000", "as KEYS would", "SCAN 0 MATCH a* COUNT 200\n:all"},
	"4.1":  {":answer 5", "whole name", ""},
	"4.2":  {":answer 3", "regular expression", ""},
	"4.3":  {"SCAN 0 MATCH user:*", "digit after", "SCAN 0 MATCH u*[^a-z]"},
	"4.4":  {":answer 1", "afterwards", ""},
	"4.5":  {"SCAN 0 COUNT 2000", "TYPE hash", "SCAN 0 TYPE hash COUNT 2000"},
	"5.1":  {":answer yes", "not counting", ""},
	"5.2":  {"SCAN 3 COUNT 3", "cursor 10", "SCAN 10"},
	"5.3":  {":answer a", "names a bucket", ""},
	"5.4":  {"SCAN 0 COUNT 100", "Pass 7", "SCAN 7"},
	"5.5":  {":answer a", "pattern be kept", ""},
	"5.6":  {":answer no", "holds nothing", ""},
	"6.1":  {"SCAN 0", "HSCAN", "HSCAN user:1 0 NOVALUES"},
	"6.2":  {":answer 1", "buckets", ""},
	"6.3":  {"ZRANGE board 0 0", "ZSCAN", ""},
	"6.4":  {"ZADD board 129 player:1", "new name", "ZINCRBY board 1 me"},
	"6.5":  {":answer b", "nothing of scores", ""},
	"6.6":  {"ZSCAN board 0 COUNT 1000", "COUNT small", "ZSCAN board 0"},
	"7.1":  {"SCAN 0", "COUNT of 4", ""},
	"7.2":  {":answer a", "has passed", ""},
	"7.3":  {"SET a 1", "Keep going", "DEBUG POPULATE 9"},
	"7.4":  {"SCAN 0 COUNT 100", "new walk", ":next 9"},
	"7.5":  {":answer a", "always returned", ""},
	"7.6":  {":each tmp:* DEL {key}\nSCAN 0", "did not meet the shrink", ":for 1..14 DEL tmp:{i}\nSCAN 12"},
	"7.7":  {"never", "may have passed", "it may or may not"},
	"7.8":  {"INCRBY key 10", "another 10", "SET key 0"},
	"8.1":  {"SCAN 0 COUNT 2", "MATCH", ""},
	"8.2":  {"4", "remainder", "bucket two"},
	"8.3":  {"FLUSHALL", "user is gone", ":for 1..14 DEL tmp:{i}"},
	"8.4":  {"SCAN 0", "new walk", "SCAN 3"},
	"8.5":  {":answer b", "count upward", ""},
	"8.6":  {"1100", "right bits", "twelve"},
	"8.7":  {"yes", "stays in its quarter", "n"},
	"8.8":  {":all", "Leave just the four users", ":for 1..14 DEL tmp:{i}\nSCAN 8 MATCH user:*"},
	"8.9":  {"c", "still be returned twice", "b"},
	"9.1":  {":answer 300", "not patterns", ""},
	"9.2":  {"300", "any text", ""},
	"9.3":  {":each session* DEL {key}", "not a session", "SCAN 0 MATCH session:* COUNT 999\n:for 1..300 DEL session:{i}"},
	"9.4":  {":answer yes", "offset", ""},
	"10.1": {":answer b", "same buckets", ""},
	"10.2": {"SCAN 0", "the cure", "SCAN 1"},
	"10.3": {"SCAN 1", "worthless", "SCAN 0 COUNT 2\n:all"},
	"10.4": {":answer yes", "seed of its own", ""},
	"10.5": {":answer a", "does not ask", ""},
	"11.1": {"line 3", "is right", "line 6"},
	"11.2": {"no", "empty page", "yes"},
	"11.3": {":lesson next", "No loop has passed", ""},
	"11.4": {"a", "returned twice", "b"},
	"11.5": {"a", "like any other", "b"},
	"12.1": {":for 1..30 SET k{i} x\nSCAN 0 MATCH z\n:all\nSCAN 0 MATCH z\n:all", "Keep going", "DEBUG POPULATE 99\nSCAN 0 TYPE set\n:next 4"},
	"12.2": {"SCAN 0 COUNT 100", "another, small COUNT", "SCAN 0 COUNT 9\n:seed 1\n:all"},
	"12.3": {"SCAN 0 COUNT 2\nDEL job:1\n:all", "Keep going", "SCAN 0 COUNT 4\n:seed 1\n:all"},
	"12.4": {"7", "test is right", "line 4"},
	"12.5": {"3", "is right", "line 7"},
}

func TestTemptingAnswersAreRefusedAndOtherRightOnesPass(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	eachStep(t, d, func(name string, _ *lesson.Step) {
		attempt, found := attempts[name]
		if !found {
			t.Fatalf("%s has no tempting answer", name)
		}
		v := ask[verdict](d, attempt.wrong)
		text := strings.Join(strings.Fields(v.Text), " ")
		if v.Result != "refused" || !strings.Contains(text, attempt.reply) || !strings.Contains(text, ":solution") {
			t.Errorf("%s: %q gave %+v", name, attempt.wrong, v)
		}
		if attempt.right != "" {
			if v := ask[verdict](d, ":lesson restart\n"+attempt.right); v.Result != "passed" {
				t.Errorf("%s: %q gave %+v", name, attempt.right, v)
			}
		}
	})
}

// typed returns what one line prints at the prompt.
func (d *driver) typed(line string) string {
	d.t.Helper()
	d.stdout.Reset()
	d.sitAtPrompt(nil)
	if err := errors.Join(d.RunWords(d.t.Context(), argv.Words(strings.Fields(line)...), 1), d.Out.Flush()); err != nil {
		d.t.Fatalf("%s: %v", line, err)
	}
	return d.stdout.String()
}

func TestEveryLessonScreenFitsAndSaysWhatIsNext(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	fits := func(name, line string) {
		rows := strings.Split(strings.TrimSuffix(d.typed(line), "\n"), "\n")
		tooWide := slices.ContainsFunc(rows, func(row string) bool { return runewidth.StringWidth(row) > 80 })
		const promptRows = 1
		if len(rows)+promptRows > 24 || tooWide || !strings.HasPrefix(rows[len(rows)-1], "→ ") {
			t.Errorf("%s, after %s, %d rows:\n%s", name, line, len(rows), strings.Join(rows, "\n"))
		}
	}
	fits("the list", ":lesson")
	eachStep(t, d, func(name string, step *lesson.Step) {
		number, _, _ := strings.Cut(name, ".")
		fits(name, ":lesson "+number) // with the remark that it is resumed
		d.Workspace().Explained = 0
		fits(name, ":hint")
		if step.IsPrediction() {
			fits(name, ":answer "+step.Answer())
		} else {
			fits(name, ":solution")
		}
		fits(name, ":lesson next")
	})
}

// play is what a terminal shows for one typed line, that line included.
func (d *driver) play(line string) string {
	d.t.Helper()
	d.stdout.Reset()
	d.sitAtPrompt(nil)
	prompt := shell.Prompt{Shell: d.Shell, Front: forgetful{}}
	line = cmp.Or(line, prompt.OnEnter())
	if err := errors.Join(prompt.Enter(d.t.Context(), d.Shell, shell.Input{Text: []byte(line)}), d.Out.Flush()); err != nil {
		d.t.Fatalf("%s: %v", line, err)
	}
	return "scansh> " + line + "\n" + d.stdout.String()
}

type forgetful struct{}

func (forgetful) Echo([]byte)               {}
func (forgetful) Remember(*argv.Line, bool) {}

// moves returns what a learner types to pass a step. Enter stands for a walk's remaining calls.
func moves(step *lesson.Step) []string {
	if step.IsPrediction() {
		return []string{step.Answer()}
	}
	if step.IsDoneOutside() {
		return []string{":solution"}
	}
	var lines []string
	for _, line := range step.Commands {
		if name := string(line.Words[0]); name != ":all" && name != ":next" {
			lines = append(lines, string(line.Text))
		}
	}
	return append(lines, make([]string, 20)...)
}

var pictureHead = regexp.MustCompile(`(?m)^(\d+) buckets?\b`)

func TestQuestionPictureAndReplyFitTogether(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	table := func() (picture.Census, bool) {
		w, scope := d.Workspace(), d.Lesson().Scope
		census := picture.TakeCensus(w.Engine(), scope, w.Walks.Over(scope))
		return census, census.Count > 1 && census.Table.Shape.Size > 0 && census.Table.Shape.Size <= 32
	}
	eachStep(t, d, func(name string, step *lesson.Step) {
		question := d.typed(":lesson next")
		for _, line := range moves(step) {
			if d.Lesson().Passed {
				break
			}
			before, _ := table()
			screen := question + d.play(line)
			const promptRows = 1
			if rows := strings.Count(screen, "\n"); rows+promptRows > 24 {
				t.Errorf("%s takes %d rows:\n%s", name, rows, screen)
			}
			after, isSmall := table()
			if want := isSmall && !reflect.DeepEqual(before, after); pictureHead.MatchString(screen) != want {
				t.Errorf("%s: a picture is wanted: %v\n%s", name, want, screen)
			}
		}
		if !d.Lesson().Passed {
			t.Errorf("%s was not passed", name)
		}
	})
}

func TestLessonsRunAsScriptsAndAsFiles(t *testing.T) {
	manual, err := os.ReadFile("../docs/writing-lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	sources := []string{regexp.MustCompile("(?s)```text\n(# Lesson: .*?)```").FindStringSubmatch(string(manual))[1]}
	for i := range lesson.Catalog() {
		sources = append(sources, newDriver(t, highlight.Raw).run(":lesson script "+strconv.Itoa(i)))
	}
	for _, source := range sources {
		d := newLearner(t, highlight.JSON)
		d.run(source)
		v := ask[verdict](d, ":lesson "+writeScript(t, source))
		if v = ask[verdict](d, strings.Repeat(":solution\n", v.Steps)); !v.Finished || d.Failed() {
			t.Errorf("%.40s ended with %+v\n%s", source, v, &d.stderr)
		}
	}
}

// writeScript returns the quoted name of a new file.
func writeScript(t *testing.T, source string) string {
	path := filepath.Join(t.TempDir(), "my script.redis")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return `"` + path + `"`
}

func TestABadLessonNamesItsLineAndStopsTheScript(t *testing.T) {
	const task = "# Lesson: T\n# Try: Q\n# Check: DBSIZE is 1\n"
	for source, want := range map[string]string{
		task + "SET a\n":                  ".redis:4: ERR wrong number",
		task + "GET a\n":                  ".redis:3: the step's own solution fails",
		task + "SET a 1\n\nQUIT\n":        ".redis:6: a lesson cannot quit",
		task + "SET a 1\n\n:lesson 1\n":   ".redis:6: ERR :lesson cannot be used",
		task + "SET a 1\n\n:save never\n": ".redis:6: ERR these keys are a lesson's",
		task + "# Hnit: x\n":              ".redis:4: \"Hnit:\" is not a mark",
	} {
		t.Chdir(t.TempDir())
		d := newLearner(t, highlight.JSON)
		err := d.RunScript(t.Context(), "test", strings.NewReader("SET mine 1\n:lesson "+writeScript(t, source)+"\nFLUSHALL\n"))
		if !errors.Is(err, session.ErrStopped) || !strings.Contains(d.stderr.String(), want) || ask[string](d, "GET mine") != "1" {
			t.Errorf("%q gave %v: %s", source, err, &d.stderr)
		}
	}
}

func TestALessonLeavesTheUsersWorkspaceAlone(t *testing.T) {
	const mine = ":seed 7\nSELECT 3\n:for 1..50 SET k{i} x\nSCAN 0\n:mark\n"
	const look = ":seed\n:next\n:report\n:rewind\nDBSIZE"
	d, undisturbed := newLearner(t, highlight.JSON), newDriver(t, highlight.JSON)
	d.run(mine)
	undisturbed.run(mine)
	if got := d.run(":lesson 1\n:lesson step 3\nSCAN 0 COUNT 5\nTIME"); !strings.Contains(got, `["14",`) || !strings.Contains(got, `["1893456000","0"]`) {
		t.Errorf("the lesson's seed or clock is not its own: %s", got)
	}
	d.run("FLUSHALL\n:mark\n:lesson 10\n:solution\nMULTI\n:lesson restart\n:present 9\n:present next\n:present quit")
	if got, want := d.run(look), undisturbed.run(look); got != want || d.Failed() {
		t.Errorf("got %s\nwant %s\n%s", got, want, &d.stderr)
	}
}

func TestALessonNeverTouchesAServer(t *testing.T) {
	server := redistest.Start(t)
	client, d := server.Dial(t), newLearner(t, highlight.JSON)
	d.connect(server, highlight.Pretty)
	d.run("SET session:1 real\n:lesson 9\nFLUSHALL\n" + strings.Repeat(":solution\n", 6) + "FLUSHALL\n:lesson quit\n" +
		":present 9\n" + strings.Repeat(":present next\n", 30) + ":present quit\nSET after 1")
	if got := redistest.Strings(client.Do("MGET", "session:1", "after")); !slices.Equal(got, []string{"real", "1"}) || client.Text("DBSIZE") != "2" {
		t.Errorf("the server holds %q", got)
	}

	// Lines after a lesson are not sent ahead under -e, though the lesson's own were.
	d.run(":lesson 1")
	d.StopOnError = true
	err := d.RunScript(t.Context(), "test", strings.NewReader(":lesson quit\nINCR session:1\nDEL after\n"))
	if !errors.Is(err, session.ErrStopped) || client.Text("GET", "after") != "1" {
		t.Errorf("the script went on after its error: %v", err)
	}
}

func TestALearnerWhoFlushesIsToldHowToRecover(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	if v := ask[verdict](d, ":lesson 1\nFLUSHALL\nSCAN 0"); !strings.Contains(v.Text, "keys are not as") {
		t.Errorf("got %+v", v)
	}
	if v := ask[verdict](d, ":lesson restart\nSCAN 0"); v.Result != "passed" {
		t.Errorf("got %+v", v)
	}
}

func TestALessonResumesWhereItWasLeft(t *testing.T) {
	newLearner(t, highlight.JSON).run(":lesson 1\nSCAN 0\nc\nSCAN 0 COUNT 5\nFLUSHALL")
	d := newDriver(t, highlight.JSON)
	if v := ask[verdict](d, ":lesson 1"); v.Step != 4 || ask[verdict](d, "SCAN 14").Result != "passed" {
		t.Errorf("got %+v", v)
	}
}

func TestALessonResumesAtAStepThatWasJumpedTo(t *testing.T) {
	newLearner(t, highlight.JSON).run(":lesson 7\n:lesson step 3")
	if v := ask[verdict](newDriver(t, highlight.JSON), ":lesson 7"); v.Step != 3 {
		t.Errorf("got %+v", v)
	}
}

func TestATickNeedsEveryStep(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	if v := ask[verdict](d, ":lesson 2\n:lesson step 5\nb"); !strings.Contains(v.Text, "you skipped 4 steps") {
		t.Errorf("got %+v", v)
	}
	d = newDriver(t, highlight.JSON)
	if got := ask[[]listedLesson](d, ":lesson")[2]; got.Done {
		t.Errorf("a jump earned %+v", got)
	}
	if got := ask[[]listedLesson](d, ":lesson 2\nc\n:solution\n:solution\nnone\n:lesson")[2]; !got.Done || got.Solutions != 2 {
		t.Errorf("got %+v", got)
	}
	if got := newDriver(t, highlight.Pretty).run(":lesson"); !strings.Contains(got, "✓  2  An empty page is not the end (at step 5 of 5, 3 of 5 first try, 2 steps by\n") {
		t.Error(got)
	}
}

func TestLesson9NeedsAScan(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	for _, lines := range []string{
		":for 1..300 DEL session:{i}",
		"SCAN 0\n:for 1..300 DEL session:{i}",
		"FLUSHALL\nMSET sessions:total 300 session-secret hush cart:1 tea",
	} {
		if v := ask[verdict](d, ":lesson 9\n:lesson step 3\n"+lines); v.Result != "refused" || !strings.Contains(v.Text, "no scan") {
			t.Errorf("%q gave %+v", lines, v)
		}
	}
}

func TestWhatCannotBeReadIsNotCalledWrong(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	d.run(":lesson 8\n:lesson step 2")
	for _, answer := range []string{"37 % 16", "not 5", "5 or 2", "all of them", "banana"} {
		v := ask[verdict](d, answer)
		if v.Result != "unread" || !strings.Contains(v.Text, "type a number") || strings.Contains(v.Text, "Not quite") || d.Failed() {
			t.Errorf("%q gave %+v\n%s", answer, v, &d.stderr)
		}
	}
}

func TestATickRecordsWhetherItTookOneTry(t *testing.T) {
	newLearner(t, highlight.JSON).run(":lesson 1\nSCAN 0\nbanana\nc\nSCAN 5\n:lesson restart\nSCAN 0 COUNT 5\n:solution\n1\n2")
	if list, err := newDriver(t, highlight.JSON).Lessons(); err != nil || string(list[1].Standing.Steps) != "ffpsp-" || list[1].FirstTries != 2 {
		t.Errorf("got %+v, %v", list[1], err)
	}
}

// blob is a front's own store of progress.
type blob struct{ content []byte }

func (*blob) Name() string            { return "the blob" }
func (b *blob) Read() ([]byte, error) { return b.content, nil }

func (b *blob) Update(change func([]byte) ([]byte, error)) (err error) {
	b.content, err = change(b.content)
	return err
}

func TestAFrontSuppliesFilesAndProgressAndReadsTheState(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	config := d.config(highlight.JSON)
	config.Progress = new(blob)
	config.OpenLesson = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("# Lesson: T\n# Predict: Q\n# Answer: 1\n\nSADD s x\nSSCAN s 0\n# Predict: R\n#  a) x\n# Answer: a\n")), nil
	}
	d.REPL = New(config)
	d.run(":lesson mine\n1")
	d.REPL = New(config)
	if d.Lesson() != nil {
		t.Error("a new shell has a lesson open")
	}
	d.run(":lesson mine")
	got := d.Lesson()
	if got.Step != 2 || got.Scope.Key != "s" || got.Question.Form != lesson.ALetter || got.Question.Choices[0].Text != "x" {
		t.Errorf("got %+v", got)
	}
	if files, _ := os.ReadDir(os.Getenv("XDG_STATE_HOME")); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
}

func TestACommandIsNotTakenForAnAnswer(t *testing.T) {
	d := newLearner(t, highlight.JSON)
	d.run(":lesson 4")
	for _, line := range []string{"SCAN 0", "scan 0 mach x", "SCNA 0", "get a", "2 PING", "lesson 0", "HELP me", "atuh 0", "report"} {
		if got := d.run(line); strings.Contains(got, `"result"`) {
			t.Errorf("%q gave %s", line, got)
		}
	}
}

func TestALessonRunsEachOfItsLinesOnceAsItIsTaken(t *testing.T) {
	const steps = 50
	d, runs := newLearner(t, highlight.JSON), 0
	d.Commands = append(d.Commands, shell.Command{Name: ":tick", Run: func(context.Context, *shell.Call) error {
		runs++
		return nil
	}})
	d.run(":lesson " + writeScript(t, "# Lesson: T\n"+strings.Repeat("\n:tick\n# Predict: Q\n# Answer: 1\n:tick\n", steps)))
	const lines, passes = 2 * steps, 2 // One pass proves the file sound, and one teaches it.
	if v := ask[verdict](d, strings.Repeat("1\n:solution\n", steps/2)); !v.Finished || runs != passes*lines {
		t.Errorf("%d lines ran %d times: %+v", lines, runs, v)
	}
}

func TestTheFirstLessonsHashesAreTheRealOnes(t *testing.T) {
	rows := regexp.MustCompile(`(?m)^# +([a-z]+) +(\d{15,})`).FindAllStringSubmatch(lesson.Catalog()[0].Source, -1)
	for _, row := range rows {
		if hash := strconv.FormatUint(dict.DefaultSeed.Sum([]byte(row[1])), 10); hash != row[2] {
			t.Errorf("%s hashes to %s, not %s", row[1], hash, row[2])
		}
	}
	if len(rows) != 3 {
		t.Errorf("found %q", rows)
	}
}

func TestTimesAreMeasuredButNotPrintedInAHandout(t *testing.T) {
	d, took := newLearner(t, highlight.Pretty), regexp.MustCompile(`It took \d+\.\d+ ms`)
	if got := d.run(":lesson 0\nc\n:solution"); len(took.FindAllString(got, -1)) != 2 {
		t.Error(got)
	}
	if got := d.run(":time GET\n:time :all"); took.MatchString(got) {
		t.Errorf("a failure was timed: %s", got)
	}
	if got := d.run(":lesson handout 0"); took.MatchString(got) || !strings.Contains(got, "It took ____ ms") {
		t.Error(got)
	}
}

func TestAWorksheetHasQuestionsAndNoAnswers(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	got := d.run(":lesson worksheet 8")
	if strings.Count(got, "Predict:")+strings.Count(got, "Try:") != 9 || regexp.MustCompile("Answer:|Why:|Hint:").MatchString(got) {
		t.Error(got)
	}
	for number, giveaway := range map[int]string{1: "SCAN 14", 2: "empty page:", 7: "first in call", 8: "bucket 2", 10: "five of"} {
		if found := regexp.MustCompile(giveaway).FindString(d.run(fmt.Sprint(":lesson worksheet ", number))); found != "" {
			t.Errorf("worksheet %d gives away %q", number, found)
		}
	}
	for number := range lesson.Catalog() {
		sheet := d.run(fmt.Sprint(":lesson worksheet ", number))
		if found := regexp.MustCompile(`Enter|:next`).FindString(sheet); found != "" {
			t.Errorf("worksheet %d needs a keyboard: %q", number, found)
		}
	}
	if got := d.typed(":lesson worksheet 1 2 3"); !strings.Contains(got, "one lesson at a time") {
		t.Error(got)
	}
	fromFile := d.run(":lesson worksheet " + writeScript(t, d.run(":lesson script 8")))
	if fromFile != strings.Replace(got, "Lesson 8: ", "", 1) {
		t.Error(fromFile)
	}
}

func TestSlidesAreOneFileInWhichNamesStayText(t *testing.T) {
	d := newLearner(t, highlight.Raw)
	const name = `</pre><script>alert(1)</script>{{title}}`
	got := d.run(":lesson slides " + writeScript(t, "# Lesson: "+name+`"`+"\nSET "+name+" \"\\x1b[31m<b>\"\n# Predict: "+name+"\n# Answer: 1\nSCAN 0\nGET "+name))
	if strings.Count(got, "<script") != 1 || strings.Count(got, "</pre>") != 1 || strings.Contains(got, "<b>") || strings.Contains(got, "\x1b") {
		t.Errorf("a name became markup:\n%s", got)
	}
	if !strings.Contains(got, `<span class="s36">`+html.EscapeString(name)) || regexp.MustCompile(`src=|href=|url\(|@import`).MatchString(got) {
		t.Errorf("the key is not in colour, or the page needs another file:\n%s", got)
	}
	for number := range lesson.Catalog() {
		page := d.run(fmt.Sprint(":lesson slides ", number))
		text := html.UnescapeString(regexp.MustCompile("<[^>]*>").ReplaceAllString(page, ""))
		_, handout, _ := strings.Cut(d.run(fmt.Sprint(":lesson handout ", number)), "\n")
		if !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(handout), " ")) {
			t.Errorf("the slides of lesson %d are not its handout:\n%s", number, text)
		}
	}
}

func TestHelpExplainsTheLessonsWords(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	for line, want := range map[string]string{"HELP walk": "full iteration", "help Bucket": "remainder", "HELP resize": "merges", "HELP globs": "whole name", "HELP hash function": "two meanings", "HELP failover": "takes over",
		"HSCAN 0 user:1": "did you mean HSCAN user:1 0", "HELP cursor": "(?s)go on from.*:cursor 6"} {
		if got := d.run(line); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s gave %s", line, got)
		}
	}
}

func TestBackAndSkipLeadToWhatWorksInALesson(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	d.run(":lesson 2\n:lesson step 4")
	for word, want := range map[string]string{"back": "→ :lesson step 3 ", ":back": "→ :lesson step 3 ", "skip": "→ :solution "} {
		if got := d.run(word); !strings.HasPrefix(got, want) || d.Failed() {
			t.Errorf("%s gave %s", word, got)
		}
	}
}

func TestInLesson1EnterDoesNotPassTheCursor(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	if got := d.run(":lesson 1\n:lesson step 4") + d.play(""); strings.Contains(got, "SCAN 14") || d.Lesson().Passed {
		t.Error(got)
	}
}

func TestTheFirstCallOfANewWalkShowsWhatItVisited(t *testing.T) {
	if got := newLearner(t, highlight.Pretty).run(":lesson 1\n:lesson step 3\nSCAN 0 COUNT 5"); !strings.Contains(got, "█ just visited · ▶ cursor 14") {
		t.Error(got)
	}
}

func TestEveryWayOfShowingALessonHasItsPictures(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	for _, lines := range []string{":lesson handout 8", ":lesson worksheet 8", ":lesson slides 8", ":present 8" + strings.Repeat("\n:present next", 9)} {
		if got := d.run(lines); !strings.Contains(got, "32 buckets") || !strings.Contains(got, "✗") {
			t.Errorf("%s gave %s", lines, got)
		}
	}
}

func TestHintWithoutItsColonIsNotAWrongAnswer(t *testing.T) {
	if got := newLearner(t, highlight.Pretty).run(":lesson 2\nhint"); !strings.HasSuffix(got, "did you mean :hint?\n") {
		t.Errorf("got %s", got)
	}
}

func TestProgressThatCannotBeSavedWarnsOnce(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", strings.Trim(writeScript(t, ""), `"`))
	d := newDriver(t, highlight.JSON)
	list := ask[[]listedLesson](d, ":lesson 1\n"+strings.Repeat(":solution\n", 6)+":lesson")
	if !list[1].Done || strings.Count(d.stderr.String(), "will not be saved") != 1 || d.Failed() {
		t.Errorf("got %+v\n%s", list[1], &d.stderr)
	}
}

func TestALessonsTextCannotDriveTheTerminal(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	file := writeScript(t, strings.ReplaceAll("# Lesson: T!\n# a!\n# Predict: Q!\n#  a) `x!`\n# Answer: a\n# Hint: h!\n# Why: w!\n", "!", "\x1b[2J"))
	if got := d.run(":lesson " + file + "\n:hint\n:solution\n:lesson\n:present " + file + "\n:present next\n:present next"); strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func TestAHandoutHasWhatTheRoomSawAndChangesNothing(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	d.run("SET mine 1\n:lesson 1")
	got := d.run(":lesson handout 2")
	for _, want := range []string{"── An empty page", "Answer: c) none", "cursor 0 → 10", "In production:"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	if marks := regexp.MustCompile("Check:|Otherwise:|If you said|Hint:|# ").FindString(got); marks != "" {
		t.Errorf("the handout shows %q", marks)
	}
	if split := d.typed(":lesson handout 2"); split != got {
		t.Errorf("as one command it gives:\n%s", split)
	}
	if fromFile := d.run(":lesson handout " + writeScript(t, d.run(":lesson script 2"))); fromFile != got {
		t.Errorf("its file gives:\n%s", fromFile)
	}
	if got := d.run("DBSIZE\n:lesson quit\nDBSIZE"); !strings.HasPrefix(got, "(integer) 10\n") || !strings.HasSuffix(got, "(integer) 1\n") {
		t.Errorf("afterwards: %s", got)
	}
}

func TestALoadAtThePromptPrintsOnlyItsFirstWrites(t *testing.T) {
	d := newLearner(t, highlight.Pretty)
	load := ":load " + writeScript(t, strings.Repeat("SET a x\n", 1010)+"INCR a\nGET a\n")
	if got := strings.Count(d.run(load), "OK"); got != 1010 {
		t.Errorf("a script printed %d replies", got)
	}
	d.sitAtPrompt(nil)
	want := strings.Repeat("OK\n", 10) + "(error) ERR value is not an integer or out of range\n\"x\"\n(and 1,000 more writes, with no reply shown)\n"
	if got := d.run(load); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnErrorAtThePromptBreaksBetweenWords(t *testing.T) {
	const want = "(error) ERR no lesson is open. :lesson lists them, and :lesson 0 starts the\n        first\n"
	if got := newLearner(t, highlight.Pretty).typed(":hint"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestHelpOnShellCommandsFitsAScreen(t *testing.T) {
	for _, line := range []string{"HELP", "HELP @shell", "HELP @lessons"} {
		if got := newLearner(t, highlight.Pretty).run(line); strings.Count(got, "\n") > 23 || line != "HELP @shell" && !strings.Contains(got, ":lesson ") {
			t.Errorf("%s is too tall, or leaves out :lesson:\n%s", line, got)
		}
	}
}
