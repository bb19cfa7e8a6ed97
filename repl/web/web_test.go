package web

import (
	"encoding/hex"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/repl/learn/lesson"
)

// A tab is a page without a browser. scripts/page has the tests with one.
type tab struct {
	t        *testing.T
	page     *Page
	screen   string
	frames   []Frame // of the latest request
	progress string
}

func openTab(t *testing.T, kind, name, step string) *tab {
	b := &tab{t: t}
	b.page = New(Host{Show: b.show})
	b.send(kind, name, step)
	return b
}

func (b *tab) show(u *Update) {
	if u.Cleared {
		b.screen = ""
	}
	for _, block := range u.Output {
		b.screen += textOf(block.Spans) + "\n"
	}
	if u.Frames != nil {
		b.frames = u.Frames
	}
	if u.Progress != "" {
		b.progress = u.Progress
	}
}

func textOf(spans []Span) (text string) {
	for _, span := range spans {
		text += span.Text
	}
	return text
}

func (b *tab) send(kind, text, rest string) *Update {
	u := b.page.Handle(b.t.Context(), Request{Kind: kind, Text: text, Rest: rest, Columns: 80, Progress: b.progress})
	b.show(u)
	return u
}

func (b *tab) enter(lines ...string) {
	for _, line := range lines {
		b.send("enter", line, "")
	}
}

func (b *tab) lane() Lane { return b.frames[len(b.frames)-1].Lanes[0] }

func (b *tab) shared() *Address {
	a, err := ParseAddress(b.send("share", "", "").Link)
	if err != nil {
		b.t.Fatal(err)
	}
	return a
}

func TestALinkLeadsToTheSameScreen(t *testing.T) {
	prompt := openTab(t, "prompt", "", "")
	prompt.send("paste", ":for 1..20 SET key:{i} x EX 100\nSCAN 0 COUNT 5\n", "")
	prompt.enter("", ":clock +1", "TTL key:1", `SET a "b`, "SET a \"b\nc\"", "RANDOMKEY", `GET "a"b`)
	lesson := openTab(t, "lesson", "2", "2")
	lesson.enter(":solution", "", "DBSIZE", "c", ":hint")
	presentation := openTab(t, "present", "8", "")
	presentation.enter("", "", "", ":back", "SCAN 0")
	for _, sharer := range []*tab{prompt, lesson, presentation} {
		a := sharer.shared()
		visitor := openTab(t, a.Mode, strconv.Itoa(a.Lesson), strconv.Itoa(max(a.Step, 1)))
		visitor.enter(a.Lines...)
		if visitor.screen != sharer.screen || !reflect.DeepEqual(visitor.lane(), sharer.lane()) {
			t.Errorf("%+v shows\n%s\nand not\n%s", a, visitor.screen, sharer.screen)
		}
	}
}

func TestALinkHoldsOnlyTheLinesOfWhatIsOpen(t *testing.T) {
	b := openTab(t, "prompt", "", "")
	b.send("paste", "SET home 1\n:lesson 1\nDBSIZE\n", "")
	if a := b.shared(); a.String() != (&Address{"lesson", 1, 1, []string{"DBSIZE"}}).String() {
		t.Errorf("in the lesson: %+v", a)
	}
	b.enter(":lesson quit", "GET home")
	if a := b.shared(); a.Mode != "prompt" || !slices.Equal(a.Lines, []string{"SET home 1", "GET home"}) {
		t.Errorf("after it: %+v", a)
	}
}

func TestAPasswordIsNotShownRecalledOrShared(t *testing.T) {
	b := openTab(t, "lesson", "2", "")
	for _, kind := range []string{"enter", "paste"} {
		for _, line := range []string{"AUTH hunter2", "HELLO 3 AUTH me hunter2", ":for 1..2 AUTH hunter2", `AUTH "hunter2"x`} {
			if u := b.send(kind, line+"\n", ""); len(u.Prompt.Recalled) > 0 {
				t.Errorf("recalled %q", u.Prompt.Recalled)
			}
		}
	}
	if lines := b.shared().Lines; len(lines) > 0 || strings.Contains(b.screen, "hunter2") {
		t.Errorf("shared %q, and showed\n%s", lines, b.screen)
	}
}

func TestWhatThePageLacksIsSaid(t *testing.T) {
	for line, want := range map[string]string{
		":save a.redis": "needs a file", ":load a.redis": "needs a file", ":lesson a.redis": "only the files that you open",
		"SUBSCRIBE news": "needs a real server", "QUIT": "close the tab", "100000 PING": "too long to show",
	} {
		b := openTab(t, "prompt", "", "")
		b.enter(line)
		if !strings.Contains(strings.Join(strings.Fields(b.screen), " "), want) || len(b.screen) > 2*mostShown {
			t.Errorf("%s showed %.300s", line, b.screen)
		}
	}
}

func TestEachCallHasAFrameWithEachKeyInItsBucket(t *testing.T) {
	b := openTab(t, "prompt", "", "")
	b.enter(":for 1..20 SET key:{i} x", "SCAN 0 COUNT 3", ":all")
	for i, f := range b.frames[:len(b.frames)-1] {
		if f.Lanes[0].Calls != i+2 {
			t.Errorf("frame %d is of call %d", i, f.Lanes[0].Calls)
		}
	}
	lane := b.lane()
	if len(b.frames) < 4 || len(lane.Keys) != 20 || lane.Swept != 1 {
		t.Fatalf("%d frames end with %+v", len(b.frames), lane)
	}
	for _, k := range lane.Keys {
		if wall := lane.Walls[int(k.At*float64(len(lane.Walls)))]; wall.Bucket != k.Bucket {
			t.Errorf("%+v is drawn in bucket %s", k, wall.Bucket)
		}
	}
}

func TestALargeTableIsSummedUp(t *testing.T) {
	b := openTab(t, "prompt", "", "")
	b.enter(":for 1..50000 SET key:{i} x")
	lane, total := b.lane(), 0
	for _, stack := range lane.Stacks {
		for _, count := range stack {
			total += count
		}
	}
	if total != 50000 || len(lane.Keys) > 0 || len(lane.Walls) > mostWalls {
		t.Errorf("%d keys are summed up and %d drawn, between %d walls", total, len(lane.Keys), len(lane.Walls))
	}
}

func TestAnExperimentLeavesTheDataAlone(t *testing.T) {
	b := openTab(t, "prompt", "", "")
	b.enter(":for 1..6 SET key:{i} x", "SCAN 0 COUNT 2")
	before := b.lane()
	b.send("press", "g", "")
	if grown := b.lane(); grown.Buckets != 2*before.Buckets || b.frames[0].Source != "copy" {
		t.Errorf("it grew from %d buckets to %d", before.Buckets, grown.Buckets)
	}
	b.send("press", "q", "")
	if !reflect.DeepEqual(b.lane(), before) {
		t.Errorf("the table is now %+v", b.lane())
	}
	b.send("pick", hex.EncodeToString([]byte("key:3")), "")
	if story := textOf(b.frames[0].Caption[0]); b.lane().Picked.Label != "key:3" || !strings.Contains(story, "key:3 was returned") {
		t.Errorf("picked %+v: %s", b.lane().Picked, story)
	}
}

func TestThePageHasAStyleForEachMark(t *testing.T) {
	style, err := os.ReadFile("page/picture.css")
	if err != nil {
		t.Fatal(err)
	}
	for _, mark := range openTab(t, "prompt", "", "").lane().Legend {
		if !strings.Contains(string(style), "."+strings.ReplaceAll(mark.Name, " ", "-")) {
			t.Errorf("it has none for %q", mark.Name)
		}
	}
}

func TestALessonSpeaksOnlyOfWhatThePageHas(t *testing.T) {
	for number := range lesson.Catalog() {
		b := openTab(t, "lesson", strconv.Itoa(number), "")
		for !b.page.Lesson().Finished {
			b.enter(":hint", ":hint", ":solution", "")
		}
		for _, stranger := range []string{"▶", "┃", "column", "terminal", "loop.py"} {
			if strings.Contains(b.screen, stranger) {
				t.Errorf("lesson %d has %q", number, stranger)
			}
		}
	}
}

func TestLessonEightWantsItsShrinkInMidWalk(t *testing.T) {
	b := openTab(t, "lesson", "8", "8")
	b.send("press", "s", "")
	b.enter(":all", ":each tmp:* DEL {key}")
	if b.page.Lesson().Passed || !strings.Contains(b.screen, "changes only a copy") || !strings.Contains(b.screen, "did not meet the shrink") {
		t.Errorf("got\n%s", b.screen)
	}
}
