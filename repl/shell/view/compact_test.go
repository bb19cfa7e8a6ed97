package view

import (
	"fmt"
	"strings"
	"testing"

	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
)

func TestCompactFitsAndNumbersEveryBucket(t *testing.T) {
	for _, keys := range []int{3, 8, 16, 30} {
		d := open(t, fmt.Sprintf(":for 1..%d SET user:{i} x\n", keys), engine.Scope{})
		for _, action := range []string{"SCAN 0 COUNT 2", "next", "rehash pause\n:for 1..2 SET more:{i} x", "rehash resume", "all"} {
			before := *d.lanes[0].count()
			d.run(action)
			now := d.lanes[0].count()
			for rows := 4; rows <= 10; rows++ {
				text := picture.Compact(&prose.Painter{Width: 80}, now, &before, rows)
				lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
				for _, line := range lines {
					if len(lines) > rows || highlight.Width(line) > 80 {
						t.Fatalf("this is not within %d rows of 80 columns:\n%s", rows, text)
					}
				}
				for bucket := range now.Table.Shape.Size {
					if !strings.Contains(strings.ReplaceAll(text, "\n", " "), fmt.Sprintf("%d ", bucket)) && len(now.Rows) <= 32 && !now.Table.Shape.Resizing() {
						t.Fatalf("bucket %d is not drawn:\n%s", bucket, text)
					}
				}
			}
		}
	}
}

// Under the default seed, the first call takes buckets 0, 8, 4, 12, 2 and 10, and the second goes on to 9.
func TestCompactShowsWhatAStepChanged(t *testing.T) {
	d := open(t, ":for 1..10 SET mkey{i} x\nSCAN 0 COUNT 3\n", engine.Scope{})
	for _, step := range []struct {
		line  string
		wants []string
	}{
		{"next", []string{"┃ 10 ● mkey5", "█  6 ● mkey1 ● mkey10", "█  9 ● mkey6 ● mkey7", "▶  5", "cursor 5"}},
		{"for 2..10 DEL mkey{i}", []string{"4 buckets, was 16"}},
	} {
		before := *d.lanes[0].count()
		d.run(step.line)
		text := picture.Compact(&prose.Painter{Width: 80}, d.lanes[0].count(), &before, 6)
		for _, want := range step.wants {
			if !strings.Contains(text, want) {
				t.Errorf("after %s, %q is not in:\n%s", step.line, want, text)
			}
		}
	}
}
