package main

import (
	"fmt"
	"html"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight = 9, 19
	margin                = 12
)

// The picture follows the reader's theme. A class c1 to c6 is one of the terminal's basic colours.
const styles = `svg{font:15px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#d8dee9}
.back{fill:#1d2129}.b{font-weight:bold}.f{opacity:.5}.u{text-decoration:underline}
.c1{fill:#f07178}.c2{fill:#a3d977}.c3{fill:#ffcb6b}.c4{fill:#82aaff}.c5{fill:#d79df0}.c6{fill:#7fdbe0}
@media (prefers-color-scheme:light){svg{fill:#24292f}.back{fill:#f6f8fa}
.c1{fill:#cf222e}.c2{fill:#1a7f37}.c3{fill:#9a6700}.c4{fill:#0969da}.c5{fill:#8250df}.c6{fill:#1b7c83}}`

// shapes are the characters that a terminal draws to the edges of a cell, as paths from its corner.
var shapes = map[string]string{"▏": "h1v19h-1z", "▎": "h2.5v19h-2.5z", "━": "m0 8h9v3h-9z"}

// drawRows returns each row of a screen as SVG.
func drawRows(screen *vt.Emulator) []string {
	rows := make([]string, screen.Height())
	for y := range rows {
		var row strings.Builder
		for x := 0; x < screen.Width(); {
			x = drawRun(&row, screen, x, y)
		}
		rows[y] = row.String()
	}
	return rows
}

// drawRun draws the cells from x on that have the same style and are all shapes or all text. It
// returns where they end.
func drawRun(svg *strings.Builder, screen *vt.Emulator, start, y int) (end int) {
	first := screen.CellAt(start, y)
	if strings.TrimSpace(first.Content) == "" {
		return start + 1
	}
	_, isShape := shapes[first.Content]
	var text, path strings.Builder
	var columns []string
	for end = start; end < screen.Width(); end++ {
		cell := screen.CellAt(end, y)
		shape, hasShape := shapes[cell.Content]
		if strings.TrimSpace(cell.Content) == "" {
			continue
		}
		if hasShape != isShape || classOf(cell.Style) != classOf(first.Style) {
			break
		}
		fmt.Fprintf(&path, "M%d 0%s", end*cellWidth, shape)
		text.WriteString(cell.Content)
		columns = append(columns, fmt.Sprint(end*cellWidth))
	}
	if isShape {
		fmt.Fprintf(svg, `<path class="%s" d="%s"/>`, classOf(first.Style), &path)
	} else {
		fmt.Fprintf(svg, `<text class="%s" x="%s" y="14">%s</text>`, classOf(first.Style), strings.Join(columns, " "), html.EscapeString(text.String()))
	}
	return end
}

func classOf(style uv.Style) string {
	var classes []string
	if colour, isBasic := style.Fg.(ansi.BasicColor); isBasic {
		classes = append(classes, fmt.Sprint("c", int(colour)))
	}
	if style.Attrs&uv.AttrBold != 0 {
		classes = append(classes, "b")
	}
	if style.Attrs&uv.AttrFaint != 0 {
		classes = append(classes, "f")
	}
	if style.Underline != uv.UnderlineNone {
		classes = append(classes, "u")
	}
	return strings.Join(classes, " ")
}

// animate returns an SVG that plays frames for ever. Each row is drawn once for as long as it stays
// the same. A viewer that cannot animate shows the last frame.
func animate(frames []frame) string {
	var total time.Duration
	for _, f := range frames {
		total += f.duration
	}
	var svg strings.Builder
	width, height := frames[0].width*cellWidth+2*margin, len(frames[0].rows)*cellHeight+2*margin
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">
<style>%s</style>
<rect class="back" width="100%%" height="100%%" rx="6"/>
`, width, height, styles)
	for y := range frames[0].rows {
		var start, end time.Duration
		for i, f := range frames {
			end += f.duration
			if i+1 < len(frames) && frames[i+1].rows[y] == f.rows[y] {
				continue
			}
			if f.rows[y] != "" {
				fmt.Fprintf(&svg, `<g transform="translate(%d %d)"%s%s</g>`+"\n", margin, margin+y*cellHeight, during(start, end, total), f.rows[y])
			}
			start = end
		}
	}
	return svg.String() + "</svg>\n"
}

// during ends a group's opening tag, and shows the group only for a part of each round.
func during(start, end, total time.Duration) string {
	if end-start == total {
		return ">"
	}
	attribute := ` visibility="hidden"`
	if end == total {
		attribute = ""
	}
	return fmt.Sprintf(`%s><animate attributeName="visibility" calcMode="discrete" values="hidden;visible;hidden" keyTimes="0;%.4f;%.4f" dur="%.2fs" repeatCount="indefinite"/>`,
		attribute, start.Seconds()/total.Seconds(), end.Seconds()/total.Seconds(), total.Seconds())
}
