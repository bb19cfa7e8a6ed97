package learn

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"scansh/highlight"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/output/prose"
)

// A narration is a screen of a lesson or a presentation in the making.
type narration struct {
	strings.Builder
	*prose.Painter
}

func newNarration(out *output.Output) *narration { return &narration{Painter: &out.Painter} }

// String returns the text. A Painter has a style of the same name.
func (n *narration) String() string { return n.Builder.String() }

// gap starts a new part of the screen.
func (n *narration) gap() {
	if n.Len() > 0 {
		n.WriteString("\n")
	}
}

func (n *narration) heading(text string) {
	n.gap()
	n.WriteString(n.flow("── ", n.Strong.Paint(highlight.Text([]byte(text)))))
}

func (n *narration) say(text string) { n.paragraphs(highlight.Style{}, "", text) }

func (n *narration) footer(text string) { n.paragraphs(n.Note, "→ ", text) }

func (n *narration) verdict(good bool, text string) {
	if good {
		n.paragraphs(n.Good, "✓ ", text)
	} else {
		n.paragraphs(n.Warning, "✗ ", text)
	}
}

func (n *narration) block(block lesson.Block) {
	lead, style := string(block.Mark)+":", n.Note
	switch block.Mark {
	case lesson.Title:
		n.heading(block.Text)
		return
	case lesson.Narration, lesson.BehindTheScenes, lesson.InATerminal, lesson.InThePage:
		n.gap()
		n.say(block.Text)
		return
	case lesson.InProduction:
		n.gap()
		n.WriteString(n.Bad.Paint(lead) + "\n")
		n.say(block.Text)
		return
	case lesson.Predict, lesson.Try:
		n.gap()
		style = n.Warning
	default:
	}
	n.paragraphs(style, lead+" ", block.Text)
}

// paragraphs fills lines to the screen's width. An indented line, such as a choice or code, keeps
// its own line.
func (n *narration) paragraphs(style highlight.Style, lead, text string) {
	hanging := strings.Repeat(" ", utf8.RuneCountInString(lead))
	lead = style.Paint(lead)
	var filling []string
	flush := func() {
		if len(filling) > 0 {
			n.WriteString(n.fill(n.flow, lead, strings.Join(filling, " ")))
			lead, filling = hanging, nil
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		switch trimmed := strings.TrimLeft(line, " "); {
		case trimmed == "":
			flush()
			n.WriteString("\n")
		case trimmed != line:
			flush()
			n.WriteString(n.fill(n.Wrap, hanging+line[:len(line)-len(trimmed)], trimmed))
		default:
			filling = append(filling, line)
		}
	}
	flush()
}

// fill wraps a paragraph, and keeps each `command` in it on one line.
func (n *narration) fill(wrap func(lead, text string) string, lead, text string) string {
	const unbreakable = "\u00a0"
	parts := strings.Split(highlight.Text([]byte(text)), "`")
	for i := 1; i < len(parts); i += 2 {
		if i == len(parts)-1 {
			parts[i] = "`" + parts[i]
			break
		}
		quote := n.Faint.Paint("`")
		if strings.HasPrefix(parts[i], ":") || parts[i] == output.EnterKey { // These stand out without colour too.
			quote = ""
		}
		parts[i] = quote + n.Key.Paint(strings.ReplaceAll(parts[i], " ", unbreakable)) + quote
	}
	return strings.ReplaceAll(wrap(lead, strings.Join(parts, "")), unbreakable, " ")
}

// flow is Wrap, unless the front wraps prose by itself.
func (n *narration) flow(lead, text string) string {
	if n.Prose == "" {
		return n.Wrap(lead, text)
	}
	return n.Prose + lead + text + "\n"
}

// listing adds a lesson's row to the list of them all.
func (n *narration) listing(row Listed) {
	sign, title, standing := " ", row.Title, row.Standing
	if row.Done {
		sign = n.Good.Paint("✓")
	}
	var remarks []string
	if step := standing.Resume(); step > 0 || !row.Done && standing.At > 0 {
		remarks = append(remarks, fmt.Sprintf("at step %d of %d", step+1, len(standing.Steps)))
	}
	if row.FirstTries > 0 {
		remarks = append(remarks, fmt.Sprintf("%d of %d first try", row.FirstTries, len(standing.Steps)))
	}
	if row.Solutions > 0 {
		remarks = append(remarks, prose.Count(row.Solutions, "step")+" by :solution")
	}
	if len(remarks) > 0 {
		title += n.Faint.Paint(" (" + strings.Join(remarks, ", ") + ")")
	}
	n.WriteString(n.Wrap(fmt.Sprintf("%s %2d  ", sign, row.Number), title))
}

// roomToWrite adds the line that a worksheet leaves for an answer.
func (n *narration) roomToWrite() {
	n.WriteString("\n" + n.Faint.Paint(strings.Repeat("_", n.Width)) + "\n")
}

// judgement adds the reply to a prediction that is not right.
func (n *narration) judgement(asked *lesson.Step, verdict lesson.Verdict, reply string) {
	if verdict == lesson.Wrong {
		n.verdict(false, "Not quite. "+cmp.Or(reply, "Guess again, or try it out."))
	} else {
		n.paragraphs(n.Note, "? ", "That is not marked right or wrong. Please type "+string(asked.Form())+", and nothing else.")
	}
}
