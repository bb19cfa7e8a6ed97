package web

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/repl/shell"
)

// A Prompt is what stands around the next line.
type Prompt struct {
	Label    string   `json:"label"`
	OnEnter  string   `json:"onEnter"` // what Enter alone stands for
	Unsent   string   `json:"unsent"`  // what the line starts with
	Recalled []string `json:"recalled,omitzero"`
}

// Typing is help with a line that has not been entered.
type Typing struct {
	Painted    []Span      `json:"painted,omitzero"`
	Hint       string      `json:"hint,omitzero"`
	Candidates []Candidate `json:"candidates,omitzero"`
	Common     *Candidate  `json:"common,omitzero"` // what to type while the choice is open
	Partial    string      `json:"partial,omitzero"`
}

// A Candidate is a completed line, on both sides of its caret.
type Candidate struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Label  string `json:"label"`
	Note   string `json:"note"`
}

// greet leaves any lesson for the user's own data.
func (p *Page) greet(_ context.Context, s *shell.Shell) error {
	s.Guide = nil
	p.Clear()
	paint := &s.Out.Painter
	s.Out.Print(proseMark + "This is a Redis keyspace of your own, which lasts until you close the tab. Its clock is paused.\n" +
		proseMark + "Type " + paint.Key.Paint(":for 1..20 SET key:{i} x") + ", then " + paint.Key.Paint("SCAN 0 COUNT 5") +
		", then Enter for each page. " + paint.Key.Paint("HELP") + " shows more.\n")
	return nil
}

func (p *Page) typing(text string) *Typing {
	return &Typing{Painted: p.paint([]byte(text)), Hint: p.prompt.Hint([]byte(text))}
}

// paint styles a line, and puts a star for each character of a password.
func (p *Page) paint(line []byte) []Span {
	spans, end := []Span{}, 0
	for _, span := range p.prompt.Paint(line) {
		text := string(line[span.Start:span.End])
		if span.Secret {
			text = strings.Repeat("*", utf8.RuneCountInString(text))
		}
		spans = append(spans, Span{Text: string(line[end:span.Start])}, Span{text, classOf(span.Style.Open)})
		end = span.End
	}
	return append(spans, Span{Text: string(line[end:])})
}

func (p *Page) complete(before, after string) *Typing {
	line := before + after
	found := p.Assistant().Complete([]byte(line), len(before))
	start, end := line[:found.Start], line[found.End:]
	typing := &Typing{Partial: found.Partial}
	for _, c := range found.Candidates {
		typing.Candidates = append(typing.Candidates, Candidate{start + c.Text, end, c.Label, c.Note})
	}
	if found.Common != "" {
		typing.Common = &Candidate{Before: start + found.Common, After: end}
	}
	return typing
}

// enter runs a typed line or a paste.
func (p *Page) enter(ctx context.Context, text string, pasted bool) {
	line := []byte(text)
	p.run(ctx, func(ctx context.Context, s *shell.Shell) error {
		switch {
		case pasted:
		case p.prompt.IsUnfinished(line):
			p.prompt.Unsent = []byte(text + "\n")
			return nil
		default:
			line = p.takeTyped(line)
			defer func() { p.trail.typed = nil }()
		}
		return p.prompt.Enter(ctx, s, shell.Input{Text: line, Pasted: pasted})
	})
}

// click runs the line that a clicker's button stands for, and keeps it off the screen.
func (p *Page) click(ctx context.Context, line string) {
	p.run(ctx, func(ctx context.Context, s *shell.Shell) error {
		p.trail.add([]byte(line))
		return s.RunWords(ctx, argv.Words(strings.Fields(line)...), 1)
	})
}

// takeTyped shows a typed line, and returns what it stands for.
func (p *Page) takeTyped(line []byte) []byte {
	p.trail.typed = line
	if len(bytes.TrimSpace(line)) == 0 {
		line = []byte(p.prompt.OnEnter())
	}
	if len(line) == 0 {
		p.trail.add(line)
	} else {
		p.Echo(line)
		p.host.Show(p.flush()) // It may run for long.
	}
	return line
}

// Echo implements shell.Front.
func (p *Page) Echo(text []byte) {
	p.experiment = nil // It counts on the data staying as it is.
	_ = p.Out.Flush()  // A transcript cannot fail.
	p.screen.add(Block{Kind: "line", Spans: append([]Span{{p.prompt.Label(), "label"}}, p.paint(text)...)})
}

// Remember implements shell.Front.
func (p *Page) Remember(line *argv.Line, _ bool) {
	p.followGuide() // The line before, in the same paste, may have opened a lesson.
	p.trail.add(line.Text)
	p.recalled = append(p.recalled, string(line.Text))
}

// HasPager implements output.Terminal.
func (*Page) HasPager() bool { return false }

// Page implements output.Terminal. It is never called, since there is no pager.
func (*Page) Page([]byte) error { return nil }

// Confirm implements output.Terminal. Only harm to a real server is ever asked about.
func (*Page) Confirm(string) bool { return false }

// Print implements output.Terminal.
func (p *Page) Print(text string) { p.Out.Print(text) }

// Clear implements output.Terminal.
func (p *Page) Clear() {
	_ = p.Out.Flush() // A transcript cannot fail.
	p.screen.take()
	p.update.Cleared = true
}
