package prose

import (
	"bufio"
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/engine/glob"
	"scansh/highlight"
	"scansh/repl/session/walk"
)

// Items writes a page's names, numbered from the start of the walk, or says why there are none.
func (p *Painter) Items(w *bufio.Writer, page *walk.Page, seesTable bool) {
	if page.Len == 0 {
		w.WriteString(p.Wrap("  ", p.Faint.Paint("(empty page"+whyEmpty(page, seesTable)+")")))
		return
	}
	items := p.items(page)
	width := p.columnWidth(page, items)
	if width == 0 {
		for item := range items {
			w.WriteString(item + "\n")
		}
		return
	}
	n, perRow := 0, (p.Width+columnGap)/width
	for item := range items {
		n++
		if n%perRow == 0 || n == page.Len {
			w.WriteString(item + "\n")
		} else {
			w.WriteString(highlight.Pad(item, width))
		}
	}
}

const (
	longestList = 20 // a page with more names would scroll its own start off a small screen
	columnGap   = 2
)

// columnWidth returns the room that each of a page's items gets, or 0 if each gets a line.
func (p *Painter) columnWidth(page *walk.Page, items iter.Seq[string]) (width int) {
	if !p.InColumns || page.Len <= longestList {
		return 0
	}
	for item := range items {
		width = max(width, highlight.Width(item)+columnGap)
		if 2*width > p.Width+columnGap {
			return 0
		}
	}
	return width
}

// items yields the text for each name on a page: its number, its value and whether it came before.
func (p *Painter) items(page *walk.Page) iter.Seq[string] {
	column, valueStyle := 0, p.String
	if page.Scan.HasValues() || page.Repeat != nil {
		for item := range page.Items() {
			column = max(column, highlight.Width(highlight.ClipName(item.Name, longestMention)))
		}
	}
	if page.Scan.Type == engine.SortedSet {
		valueStyle = p.Number
	}
	digits := max(3, len(strconv.Itoa(page.Before+page.Len)))
	return func(yield func(string) bool) {
		n := page.Before
		for item := range page.Items() {
			n++
			index, text := strconv.Itoa(n), p.marked(item.Name, &page.Scan.Filter)
			if page.Scan.HasValues() {
				text = highlight.Pad(text, column) + "  " + valueStyle.Paint(argv.Quote(item.Value))
			}
			if first := page.CameBefore(item.Name); first != 0 {
				text = highlight.Pad(text, column) + "  " + p.Warning.Paint("again") + fmt.Sprintf(" (first in call %d)", first)
			}
			if !yield(strings.Repeat(" ", digits-len(index)) + p.Faint.Paint(index+")") + " " + text) {
				return
			}
		}
	}
}

// marked returns a name in which the parts that the pattern spelled out stand out.
func (p *Painter) marked(name []byte, filter *engine.Filter) string {
	spelled := argv.AppendQuoted(nil, name)
	quote := (len(spelled) - len(name)) / 2
	if !filter.ByPattern || p.Match.Open == "" || !bytes.Equal(spelled[quote:quote+len(name)], name) {
		return p.Key.Paint(string(spelled))
	}
	var text strings.Builder
	outcome, done := glob.Trace(filter.Pattern, name), 0
	for i, taken := range outcome.Taken {
		start, end := quote+taken.Start, quote+taken.End
		if outcome.Parts[i].Kind == glob.Literal && startsCharacter(spelled, start) && startsCharacter(spelled, end) {
			text.WriteString(p.Key.Paint(string(spelled[done:start])) + p.Match.Paint(string(spelled[start:end])))
			done = end
		}
	}
	return text.String() + p.Key.Paint(string(spelled[done:]))
}

func startsCharacter(text []byte, i int) bool { return i == len(text) || utf8.RuneStart(text[i]) }

func whyEmpty(page *walk.Page, seesTable bool) string {
	looked := ": " + Count(page.Examined, Noun(page.Scope)) + " looked at, "
	switch {
	case !seesTable:
		return ""
	case page.Expired > 0 && page.Expired == page.Examined:
		return looked + "all expired"
	case page.Expired > 0:
		return looked + Number(page.Expired) + " expired, no other matched"
	case page.Examined > 0:
		return looked + "none matched"
	case page.Table.Shape.Size == 0:
		return ": the key does not exist"
	case page.Given == walk.Zero && page.Next == walk.Zero:
		return ": the database has no keys"
	}
	return ": every bucket visited was empty"
}

// Status returns the line that tells where a page leaves its walk.
func (p *Painter) Status(page *walk.Page) string {
	line := "cursor " + p.cursorText(page.Given) + " → " + p.cursorText(page.Next)
	size := Count(page.Len, Noun(page.Scope))
	if page.Walk == nil {
		if page.Addr != "" {
			size += " · " + plain(page.Addr)
		}
		return p.Wrap("", line+" · "+size+" · "+p.Warning.Paint("not part of a walk"))
	}
	line += " · call " + Number(page.Walk.Calls) + " · " + size
	if page.Addr != "" {
		line += " · " + nodeOf(page) + ", " + plain(page.Addr)
	}
	if page.InSlot != nil { // There is no room left on that line.
		return p.Wrap("", line) + p.withShare("slot "+strconv.Itoa(page.InSlot.Slot), page)
	}
	return p.withShare(line, page)
}

// withShare ends a line with how much of the page's walk is done, if that is known.
func (p *Painter) withShare(line string, page *walk.Page) string {
	share, known := page.Share()
	if !known {
		return p.Wrap("", line)
	}
	line += " · "
	total := ""
	if estimate := page.Walk.Estimate(); estimate > 0 {
		total = " · about " + Number(roughly(estimate)) + " in all"
	}
	if cells := min(barCells, p.Width-highlight.Width(line+" 100%"+total)); cells >= barCells/4 {
		line += p.bar(share, cells) + " "
	}
	return p.Wrap("", line+percent(share)+total)
}

// roughly rounds up or down to two digits and zeros.
func roughly(n int) int {
	unit := 1
	for n/unit >= 100 {
		unit *= 10
	}
	return (n + unit/2) / unit * unit
}

// Verdict returns the last line under a page: whether its walk is over, and what to do next.
// open is the walk that a step would continue, if there is one.
func (p *Painter) Verdict(page *walk.Page, open *walk.Walk) string {
	w := page.Walk
	switch {
	case w == nil && open == nil:
		return p.Wrap("", p.Warning.Paint("NOT A FULL WALK")+" · only a walk from cursor 0 is sure to see everything")
	case w == nil && page.Next == walk.Zero:
		return p.Wrap("", "That 0 ends only this stray call. Your walk is still where you left it:") + p.Unfinished(open)
	case w == nil || !w.Finished:
		return p.Unfinished(open)
	case w.Doubt != "":
		return p.incomplete(w)
	}
	returned := Count(w.Returned, Noun(w.Scope))
	if repeats := w.Repeats(); repeats > 0 {
		returned += " (" + Number(w.Returned-repeats) + " different)"
	}
	line := p.Good.Paint("FINISHED") + " · " + returned + " in " + Count(w.Calls, "call") + " · "
	if open != nil && p.Step != "" {
		return p.offer(line+p.Step+" resumes ", open)
	}
	return p.Wrap("", line+p.Command.Paint(":report")+" audits the walk")
}

// Unfinished returns the line that offers a walk's next call.
func (p *Painter) Unfinished(w *walk.Walk) string {
	state := p.Warning.Paint("NOT FINISHED") + " · " + p.Step
	if p.Step == "" {
		return p.Wrap("", state+"the walk is at cursor "+p.Cursor.Paint(plain(string(w.Cursor)))+", and not 0")
	}
	if w.IsBetweenNodes() {
		return p.Wrap("", fmt.Sprintf("node %d of %d done, %s goes on to %s", w.Place.Done, len(w.Place.Nodes), state, plain(w.Place.Nodes[w.Place.Done])))
	}
	return p.offer(state+" runs ", w)
}

func (p *Painter) offer(lead string, w *walk.Walk) string {
	return p.Wrap("", lead+p.Command.Paint(highlight.Clip(argv.Spell(w.NextCall()), max(longestMention, p.Width-highlight.Width(lead)))))
}

// Skipped returns the line that stands for a run of empty pages.
func (p *Painter) Skipped(pages int) string {
	return "  " + p.Faint.Paint("(skipped "+Count(pages, "empty page")+")") + "\n"
}
