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
