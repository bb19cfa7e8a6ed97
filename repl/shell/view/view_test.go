package view

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/output"
	"scansh/repl/output/picture"
	"scansh/repl/session"
	"scansh/repl/session/walk"
	"scansh/repl/shell"
)

// Commands is set from outside the package, because the table imports it.
var Commands shell.Table

const usersAmongOthers = ":for 1..7 SET user:{i} x\n:for 1..50 SET tmp:{i} x\nSCAN 0 MATCH user:* COUNT 5\n"

// fewUsers has few enough buckets for each to be drawn.
const fewUsers = ":for 1..4 SET user:{i} x\n:for 1..20 SET tmp:{i} x\nSCAN 0 MATCH user:* COUNT 7\n"

// A driver presses a view's keys, with no terminal.
type driver struct {
	*View
	t    testing.TB
	user *shell.Shell
}

func open(t testing.TB, script string, scope engine.Scope) driver {
	t.Helper()
	workspace := session.NewWorkspace(backend.NewEmbedded(engine.New(dict.DefaultSeed, time.Now), false))
	out := output.New(output.Options{Stdout: io.Discard, Stderr: io.Discard, Printer: highlight.Printer{Format: highlight.Raw}})
	user := shell.New(Commands, workspace, out)
	if err := user.RunScript(t.Context(), "test", strings.NewReader(script)); err != nil || user.Tally.Errors > 0 {
		t.Fatalf("the script failed: %v", err)
	}
	v, err := New(t.Context(), user, scope, nil)
	if err != nil {
		t.Fatal(err)
	}
	return driver{v, t, user}
}

// press presses letters, where \r is Enter and < > ^ v are the arrows. It lets each animation finish.
func (d driver) press(letters string) {
	named := map[rune]string{'\r': Enter, '<': Left, '>': Right, '^': Up, 'v': Down}
	for _, letter := range letters {
		_ = d.Recover(d.Press(d.t.Context(), cmp.Or(named[letter], string(letter))))
	}
}

func (d driver) run(text string) {
	if err := d.RunText(d.t.Context(), text); err != nil {
		_ = d.Recover(err)
	}
}

func (d driver) text(width, height int) string {
	return strings.Join(d.Frame(width, height), "\n") + "\n"
}

// screen returns the picture at 80 by 24, once it has come to rest.
func (d driver) screen() string {
	d.before = nil
	return d.text(80, 24)
}

func (d driver) expect(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.t.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
}

// spotsOf returns the row and column of each mark that stands under a user's name, full or short.
func spotsOf(screen, name string) (spots [][2]int) {
	lines := strings.Split(screen, "\n")
	for y, line := range lines[:len(lines)-1] {
		for _, label := range []string{name, strings.Replace(name, "user:", "u", 1)} {
			before, _, found := strings.Cut(line, label)
			below, start := []rune(lines[y+1]), highlight.Width(before)
			for x := start; found && strings.HasPrefix(lines[y+1], "  ▏") && x < min(len(below), start+len(label)); x++ {
				if strings.ContainsRune("●○✗◎", below[x]) {
					spots = append(spots, [2]int{y + 1, x})
				}
			}
		}
	}
	return spots
}

// The expected bucket is the engine's, and the drawn one is read off the screen as a learner would.
func TestEachNameStandsInItsBucket(t *testing.T) {
	for _, count := range []int{3, 7, 9} {
		d := open(t, fmt.Sprintf(":for 1..%d SET user:{i} x\n", count), engine.Scope{})
		screen, view := d.screen(), d.lanes[0].view()
		floor := regexp.MustCompile(`  ▏0 .*`).FindString(screen)
		for bucket := range view.Shape().Size {
			before, _, _ := strings.Cut(floor, fmt.Sprintf("▏%d ", bucket))
			left, width := highlight.Width(before), 64/view.Shape().Size
			var inside string
			for line := range strings.Lines(screen) {
				if cells := []rune(line); strings.HasPrefix(line, "  ▎") {
					inside += string(cells[left:left+width]) + " "
				}
			}
			for element := range view.Bucket(uint64(bucket), false) {
				name := string(element.Name)
				if !strings.Contains(inside, name) && !strings.Contains(inside, strings.Replace(name, "user:", "u", 1)) {
					t.Errorf("%s is not between the walls of bucket %d:\n%s", name, bucket, screen)
				}
			}
		}
	}
}

func TestAnInterruptedStepBackKeepsTheStep(t *testing.T) {
	d := open(t, usersAmongOthers, engine.Scope{})
	stopped, stop := context.WithCancel(t.Context())
	stop()
	d.press("\rs")
	count := d.lanes[0].view().Len()
	_ = d.Recover(d.stepBack(stopped))
	d.expect("Stopped, and nothing was changed", fmt.Sprint(count, " keys"))
	d.press("o")
	_ = d.Recover(d.stepBack(stopped))
	d.expect("Stopped before the step was taken back", fmt.Sprint(count, " keys"))
	d.press("ob")
	d.expect("Took back the shrink", "57 keys")
	if len(d.lanes) != 2 {
		t.Error("a step back ended the comparison")
	}
}

func TestOnlyCountingUpwardMovesKeys(t *testing.T) {
	for resize, script := range map[string]string{"s": fewUsers, "g": strings.Replace(fewUsers, "1..20", "1..8", 1)} {
		d := open(t, script, engine.Scope{})
		d.press("o")
		before := d.screen()
		d.press(resize)
		after, jumps := d.screen(), 0
		for i := 1; i <= 4; i++ {
			from, to := spotsOf(before, fmt.Sprint("user:", i)), spotsOf(after, fmt.Sprint("user:", i))
			if len(from) != 2 || len(to) != 2 || from[0] != to[0] {
				t.Fatalf("user:%d moved in Redis's order, or is not drawn in both:\n%s\n%s", i, before, after)
			}
			if from[1][1] != to[1][1] {
				jumps++
			}
		}
		if jumps == 0 {
			t.Errorf("counting upward, %s moved no key:\n%s\n%s", resize, before, after)
		}
	}
}

func TestTheShrinkIsTold(t *testing.T) {
	d := open(t, usersAmongOthers, engine.Scope{})
	d.run("why user:3")
	d.press("os")
	// 37 modulo 16 is 5, and the cursor is 9.
	d.expect("16 buckets, was 64", "✗ 4 missed", "user:3 went from bucket 37 to 5, behind the cursor")
	d.press("\r\r\r")
	d.expect("No key was missed", "4 keys never returned", "r walk again")
}

func TestBackRestoresEachPicture(t *testing.T) {
	d := open(t, usersAmongOthers+"SET soon x PX 20\n:clock pause\n", engine.Scope{})
	d.press("o")
	d.run("why user:3")
	tables := func() string { return strings.Join(strings.Split(d.screen(), "\n")[:19], "\n") }
	var pictures []string
	for _, action := range []string{"\r", "g", ":seed random", ":clock +1", "s", "\r", ":DEL user:1", "r"} {
		d.caption, d.picked = nil, nil
		pictures = append(pictures, tables())
		if action[0] == ':' {
			d.run(action[1:])
		} else {
			d.press(action)
		}
	}
	for i, want := range slices.Backward(pictures) {
		d.press("b")
		d.picked = nil
		if tables() != want {
			t.Fatalf("before step %d:\n%s\nafter going back there:\n%s", i+1, want, tables())
		}
	}
	d.press("b")
	d.expect("no step to take back")
}

func TestTheUsersDataStaysAsItWas(t *testing.T) {
	d := open(t, usersAmongOthers, engine.Scope{})
	d.press("o\rgs")
	d.run("FLUSHALL\nseed 7\nrehash pause")
	home := d.user.Home
	e, w := home.Engine(), home.Walks.Latest()
	if e.DB(0).Len() != 57 || e.Order() != dict.Reversed || e.Seed() != dict.DefaultSeed || e.RehashPaused() || e.Clock.Paused() {
		t.Error("the view changed the user's engine")
	}
	if w.Calls != 1 || w.Added+w.Removed != 0 {
		t.Errorf("the view changed the user's walk: %+v", w)
	}
}

func TestWhatCannotBeDoneLeavesNoTrace(t *testing.T) {
	for line, want := range map[string]string{
		"SELECT 1":                    "stays in one database",
		"MULTI":                       "outside transactions",
		"save stolen.redis":           ":save cannot be used inside the view",
		":view":                       ":view cannot be used inside the view",
		":order plain":                ":order cannot be used inside the view",
		`SET "a`:                      "quote",
		"NOSUCH":                      "unknown command",
		":for 1..9 RENAME user:{i} b": "no such key",
	} {
		d := open(t, usersAmongOthers, engine.Scope{})
		d.run(line)
		d.expect(want, "57 keys in 64 buckets")
		if len(d.steps) > 0 {
			t.Errorf("%s became a step", line)
		}
	}
	d := open(t, "MSET a 1 b 2 c 3\n", engine.Scope{})
	d.press("s")
	d.expect("cannot get any smaller", "3 keys in 4 buckets")
	d.run("rehash pause")
	d.press("gg")
	d.expect("A resize is being held", "between 4 and 8 buckets")
}

func TestCollections(t *testing.T) {
	for kind, line := range map[engine.Type]string{engine.Hash: "HSET k a 1", engine.Set: "SADD k a", engine.SortedSet: "ZADD k 1 a"} {
		d := open(t, line+"\n", engine.Scope{Type: kind, Key: "k"})
		d.expect("compact", "○ 1 to come")
		d.press("g")
		d.expect("it got a table of")
		d.press("\rs")
		d.expect("the table shrank")
		d.run("SET k x")
		d.press("\r")
		d.expect("holds another type")
	}
}

// report returns what :report lists for a lane, without the names that are no longer in its table.
func report(t *testing.T, l *lane) (missed, twice []string) {
	t.Helper()
	var lists struct{ Missed, Duplicates []string }
	text, err := json.Marshal(l.shell.Out.Painter.Report(l.walk()).Data)
	if err != nil || json.Unmarshal(text, &lists) != nil {
		t.Fatal(err)
	}
	isGone := func(name string) bool { _, found := l.find([]byte(name)); return !found }
	return slices.DeleteFunc(lists.Missed, isGone), slices.DeleteFunc(lists.Duplicates, isGone)
}

func marked(l *lane, mark walk.Mark) (names []string) {
	for _, k := range l.count().Listed {
		if k.Mark == mark {
			names = append(names, k.Name)
		}
	}
	slices.Sort(names)
	return names
}

// The marks are read in mid-walk. Then the walk is finished with no more changes, so each must come true.
func TestMarksEqualTheReport(t *testing.T) {
	seen := map[walk.Mark]int{}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		filter := []string{"", " MATCH k1*", " TYPE string"}[random.IntN(3)]
		d := open(t, fmt.Sprintf(":model %s\n:seed %x\n:for 1..%d SET k{i} x\nSCAN 0 COUNT %d%s\n",
			[]string{"redis", "redis", "valkey"}[seed%3], seed, 20+random.IntN(100), 2+random.IntN(8), filter), engine.Scope{})
		d.press("o")
		for range 8 {
			switch n := random.IntN(120); random.IntN(12) {
			case 0:
				d.run(fmt.Sprintf("DEL k%d\nSET k%d y", n, n+random.IntN(2)))
			case 1:
				d.run([]string{"rehash pause", "rehash resume", "rehash step 3", "seed " + fmt.Sprint(n)}[n%4])
			case 2:
				d.run(fmt.Sprintf("SADD set%d a\nRENAME set%[1]d k%[1]d", n))
			default:
				d.press(string("\r\r\r\rgssb"[n%8]))
			}
		}
		for _, l := range d.lanes {
			lost, toCome, wasFinished := marked(l, walk.MarkMissed), marked(l, walk.MarkToCome), l.isFinished()
			if err := l.advance(t.Context(), allCalls); err != nil {
				t.Fatal(err)
			}
			missed, twice := report(t, l)
			if !slices.Equal(marked(l, walk.MarkMissed), missed) || !slices.Equal(marked(l, walk.MarkTwice), twice) {
				t.Fatalf("seed %d: the report has %q missed and %q twice:\n%s", seed, missed, twice, d.screen())
			}
			if !slices.Equal(lost, missed) || wasFinished && len(toCome) > 0 {
				t.Fatalf("seed %d: %q were marked as missed in mid-walk, and the report has %q", seed, lost, missed)
			}
			came := l.walk().Names()
			for _, k := range l.count().Listed {
				hasCome := k.Mark == walk.MarkReturned || k.Mark == walk.MarkTwice
				if hasCome != slices.Contains(came, k.Name) || !hasCome && slices.Contains(toCome, k.Name) {
					t.Fatalf("seed %d: %s is marked as %v", seed, k.Name, k.Mark)
				}
			}
			for mark, n := range l.count().Total() {
				seen[walk.Mark(mark)] += n
			}
		}
		checkDrawnMarks(t, d)
	}
	for _, mark := range []walk.Mark{walk.MarkReturned, walk.MarkMissed, walk.MarkTwice, walk.MarkAdded, walk.MarkFiltered} {
		if seen[mark] < 50 {
			t.Errorf("the walks gave only %d marks of %v", seen[mark], mark)
		}
	}
}

// checkDrawnMarks counts the marks on a screen that has room for each key.
func checkDrawnMarks(t *testing.T, d driver) {
	t.Helper()
	d.before = nil
	const rows, around = 16, 5 // of a lane's keys, and the rest of it
	lines := d.Frame(600, 100)
	for i, l := range d.shown() {
		buckets := strings.Join(lines[4+i*(around+rows):][:rows], "\n")
		for mark, glyph := range map[walk.Mark]string{walk.MarkReturned: "●", walk.MarkMissed: "✗", walk.MarkTwice: "◎", walk.MarkAdded: "+"} {
			if got, want := strings.Count(buckets, glyph), len(marked(l, mark)); got != want {
				t.Fatalf("%d of %s are drawn, want %d:\n%s", got, glyph, want, buckets)
			}
		}
	}
}

func TestALargeTablesCensusStaysExact(t *testing.T) {
	d := open(t, ":for 1..6000 SET k{i} x\nSCAN 0 COUNT 300 MATCH k*[0-7]\n", engine.Scope{})
	d.press("o")
	for i, letter := range "\r\r\rg\r\r\r\r\rs\r\r\r" {
		d.press(string(letter))
		for _, l := range d.lanes {
			if fresh := picture.TakeCensus(l.Engine(), l.scope, l.walk()); l.count().Tallies != fresh.Tallies || l.count().Cursor != fresh.Cursor {
				t.Fatalf("after key %d, the census has %v, and the table %v", i+1, l.count().Total(), fresh.Total())
			}
		}
	}
	d.expect("a mark stands for about")
}

func TestEveryFrameFitsAndHoldsOnlyText(t *testing.T) {
	const names = `MSET "\x1b[2J" 1 "" 2 世界世界世界世界世界世界 3 "é́🙂" 4 "a\nb" 5` + "\nSCAN 0 COUNT 1\n"
	for _, script := range []string{names, ":model valkey\n" + names, usersAmongOthers, ":for 1..5000 SET k{i} x\n"} {
		d := open(t, script, engine.Scope{})
		for _, letter := range ">\r>o>g<s^?v" {
			d.press(string(letter))
			for i, size := range [][2]int{{1, 1}, {39, 24}, {40, 12}, {40, 18}, {80, 24}, {131, 30}, {200, 50}, {600, 9}, {520, 60}} {
				d.tick = i * resizeTicks / 9
				lines := d.Frame(size[0], size[1])
				isWrong := func(line string) bool { return highlight.Width(line) > size[0] || strings.Contains(line, "\x1b") }
				if len(lines) != size[1] || slices.ContainsFunc(lines, isWrong) {
					t.Fatalf("at %v, after %q:\n%s", size, letter, strings.Join(lines, "\n"))
				}
			}
		}
	}
}

func TestArrowsVisitEachKeyInOrder(t *testing.T) {
	d := open(t, fewUsers, engine.Scope{})
	column := -1
	for range 4 {
		d.press(">")
		name := string(d.picked)
		d.expect("▼ "+name+", bucket", "turns "+name+" into")
		next := spotsOf(d.screen(), name)[0][1]
		if next <= column {
			t.Fatalf("the pointer did not move right:\n%s", d.screen())
		}
		column = next
	}
	d.press("os")
	for range 3 {
		d.press("v")
		d.expect("Counting upward: " + string(d.picked) + " will be missed")
	}
}

func TestPlayingEndsInGoodTime(t *testing.T) {
	d := open(t, ":for 1..20000 SET k{i} x\nSCAN 0\n", engine.Scope{})
	var planned time.Duration
	for d.press(" "); d.isPlaying; {
		pause, _ := d.pace()
		planned += pause
		if err := d.Tick(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	d.expect("● 20,000 returned")
	if planned > 2*longestPlay {
		t.Errorf("the pauses add up to %v", planned)
	}
}

func TestCopiesCountAgainstTheMemoryLimit(t *testing.T) {
	d := open(t, ":for 1..20000 SET k{i} x\n", engine.Scope{})
	e := d.user.Home.Engine()
	e.MaxMemory = e.UsedMemory() * 5 / 2
	if _, err := New(t.Context(), d.user, engine.Scope{}, nil); err == nil {
		t.Error("the view opened with room for one copy and a half")
	}
	e.MaxMemory = e.UsedMemory() * 7 / 2
	var err error
	if d.View, err = New(t.Context(), d.user, engine.Scope{}, nil); err != nil {
		t.Fatal(err)
	}
	d.press("og")
	d.expect("OOM", "20,000 keys in")
}

func TestTypedCallsStepEachLane(t *testing.T) {
	d := open(t, usersAmongOthers, engine.Scope{})
	d.press("os\r")
	d.expect("Counting upward: finished")
	d.run("all")
	d.expect("Redis's order: finished in 3 calls", "4 keys never returned")
	d.run("SCAN 0 COUNT 2")
	d.expect("SCAN 0 COUNT 2 · call 1", "Counting upward: call 1 returned")
}

func TestACommandsOutputIsNotCutOff(t *testing.T) {
	d := open(t, usersAmongOthers, engine.Scope{})
	d.press("os\r\r")
	for width := 60; width < 90; width++ {
		d.before = nil
		d.text(width, 50)
		d.run("report")
		got := strings.Join(strings.Fields(d.text(width, 50)), " ")
		want := strings.Join(strings.Fields(d.painter.Report(d.lanes[1].walk()).Text), " ")
		if !strings.Contains(got, want) {
			t.Fatalf("at %d columns, the screen lacks some of %q:\n%s", width, want, d.text(width, 50))
		}
	}
}

// Lesson 7 tells its learners to press s twice.
func TestTwoShrinksMergeAReturnedKeyWithTheCursor(t *testing.T) {
	d := open(t, ":for 1..8 SET user:{i} x\n:for 1..200 SET tmp:{i} x\nSCAN 0 MATCH user:* COUNT 25\n", engine.Scope{})
	d.picked = []byte("user:6")
	d.press("s")
	d.expect("from 256 to 64 buckets")
	d.press("s")
	d.expect("from 64 to 16 buckets", "user:6, bucket 8", "cursor 56")
	d.press("\r")
	d.expect("◎ 1 returned twice", "Call 2 returned user:6")
}
