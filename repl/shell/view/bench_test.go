package view

import (
	"testing"

	"scansh/engine"
	"scansh/highlight"
)

// BenchmarkFrame times what happens between a key and its picture, with a million keys in each of two
// lanes, in colour at 200 by 50.
func BenchmarkFrame(b *testing.B) {
	d := open(b, ":for 1..1000000 SET key:{i} x\nSCAN 0 COUNT 1000\n", engine.Scope{})
	d.painter.Palette = highlight.Colors()
	d.press("o>")
	each := func(name string, act func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				act(b)
				d.Frame(200, 50)
			}
		})
	}
	each("pick", func(*testing.B) { d.press(">") })
	each("call", func(b *testing.B) {
		if d.lanes[0].walk().Calls > 900 {
			b.StopTimer()
			d.press("r")
			b.StartTimer()
		}
		d.press("\r")
	})
	d.press("g")
	each("resize", func(*testing.B) { d.tick = (d.tick + 1) % resizeTicks })
}
