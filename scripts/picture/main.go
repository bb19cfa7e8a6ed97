// Picture draws the README's terminal from what the real binary prints. From the project's root:
//
//	go run ./scripts/picture > docs/walk.svg
package main

import (
	"fmt"
	"html"
	"log"
	"os/exec"
	"regexp"
	"strings"
	"unicode/utf8"
)

const script = `:for 1..10 SET mkey{i} {i}
SCAN 0 COUNT 3
SCAN 6 COUNT 3
:why mkey8
`

const (
	columns               = 70
	cellWidth, cellHeight = 8.4, 18
	margin                = 14
)

// A class is named for the SGR code that it stands for.
const styles = `text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#d8dee9}
.s1{font-weight:bold}.s2{fill:#7f8899}.s4{text-decoration:underline}.s31{fill:#f07178}.s32{fill:#a3d977}
.s33{fill:#ffcb6b}.s34{fill:#82aaff}.s35{fill:#d79df0}.s36{fill:#7fdbe0}`

func main() {
	svg, err := picture(exec.Command("go", "run", "scansh"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(svg)
}

func picture(scansh *exec.Cmd) (string, error) {
	scansh.Args = append(scansh.Args, "--pretty", "--color", "always", "--echo")
	scansh.Stdin = strings.NewReader(script)
	output, err := scansh.Output()
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" width="%.0f" height="%d">
<style>%s</style>
<rect width="100%%" height="100%%" rx="6" fill="#1d2129"/>
`, columns*cellWidth+2*margin, len(lines)*cellHeight+2*margin, styles)
	for row, line := range lines {
		drawLine(&svg, row, line)
	}
	return svg.String() + "</svg>\n", nil
}

// run is a stretch of text, after the sequence that styles it.
var run = regexp.MustCompile("(?:\x1b\\[([0-9;]*)m)?([^\x1b]*)")

func drawLine(svg *strings.Builder, row int, line string) {
	column := 0
	for _, match := range run.FindAllStringSubmatch(line, -1) {
		text, cells := match[2], utf8.RuneCountInString(match[2])
		if strings.TrimSpace(text) != "" {
			fmt.Fprintf(svg, `<text x="%.1f" y="%d" textLength="%.1f" class="s%s">%s</text>`,
				margin+float64(column)*cellWidth, margin+(row+1)*cellHeight-4, float64(cells)*cellWidth,
				strings.ReplaceAll(match[1], ";", " s"), html.EscapeString(text))
		}
		column += cells
	}
	svg.WriteString("\n")
}
