package picture

import (
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"
)

// A canvas is a frame in the making: a grid that takes text as the palette paints it.
type canvas struct {
	width, height int
	cells         []cell
}

type cell struct {
	text  string // empty in the right half of a wide character
	style string // the parameters of an escape sequence, such as "31;1"
}

func newCanvas(width, height int) *canvas {
	c := &canvas{width, height, make([]cell, width*height)}
	for i := range c.cells {
		c.cells[i].text = " "
	}
	return c
}

// put writes painted text from a column on, as far as it fits, and returns the column after it.
func (c *canvas) put(x, y int, painted string) int {
	style := ""
	for {
		text, rest, more := strings.Cut(painted, "\x1b[")
		for characters := graphemes.FromString(text); characters.Next(); {
			x += c.set(x, y, cell{characters.Value(), style})
		}
		if !more {
			return x
		}
		parameters, after, _ := strings.Cut(rest, "m")
		painted = after
		if style == "" { // The palette's styles are never nested, so sequences open and close in turn.
			style = parameters
		} else {
			style = ""
		}
	}
}

// set writes one character, and returns its width.
func (c *canvas) set(x, y int, character cell) int {
	width := runewidth.StringWidth(character.text)
	if width == 0 || x < 0 || x+width > c.width || y < 0 || y >= c.height {
		return width
	}
	row := c.row(y)
	if row[x].text == "" {
		row[x-1].text = " "
	}
	if end := x + width; end < c.width && row[end].text == "" {
		row[end].text = " "
	}
	clear(row[x : x+width])
	row[x] = character
	return width
}

func (c *canvas) row(y int) []cell { return c.cells[y*c.width:][:c.width] }

// clearRow blanks a row.
func (c *canvas) clearRow(y int) { c.put(0, y, strings.Repeat(" ", c.width)) }

// lines returns the rows as painted text.
func (c *canvas) lines() (lines []string) {
	for y := range c.height {
		var line strings.Builder
		style := ""
		for _, cell := range append(c.row(y)[:c.width:c.width], cell{text: " "}) {
			if cell.text != "" && cell.style != style {
				if style != "" {
					line.WriteString("\x1b[0m")
				}
				style = cell.style
				if style != "" {
					line.WriteString("\x1b[" + style + "m")
				}
			}
			line.WriteString(cell.text)
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}
