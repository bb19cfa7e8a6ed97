package shell

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/output"
)

// A Prompt is the shell with someone typing at it. It says all that a front shows around the line, and
// runs what is entered.
type Prompt struct {
	*Shell
	Front  Front
	Unsent []byte // the end of a paste, for the front to put on the next line

	inTranscript bool // the last line stood under a pasted prompt
}

// A Front is where someone types.
type Front interface {
	// Echo shows a pasted line as if it had been typed.
	Echo(text []byte)
	// Remember offers a line for recall, which holds no password. Only one that is lasting may be stored.
	Remember(line *argv.Line, lasting bool)
}

// Banner returns the lines that open a session.
func (p *Prompt) Banner() string {
	paint, about := &p.Out.Painter, p.Home.Backend.About()
	if !about.Remote {
		return paint.Wrap("", paint.Strong.Paint("scansh")+" · an embedded Redis keyspace, which lasts until you quit") +
			paint.Wrap("", "Type "+paint.Command.Paint(":for 1..20 SET key:{i} x")+", then "+paint.Command.Paint("SCAN 0 COUNT 5")+
				", then Enter for each page.") +
			paint.Wrap("", paint.Command.Paint(":lesson")+" teaches SCAN. "+paint.Command.Paint("HELP")+" shows more. Tab completes. Ctrl-D quits.")
	}
	kind := "server"
	switch {
	case about.OneNode:
		kind = "cluster node"
	case about.Cluster:
		kind = "cluster"
	}
	software := highlight.Text([]byte(cmp.Or(about.Software, "version unknown")))
	advice := ""
	if about.Advice != "" {
		advice = paint.Wrap(paint.Note.Paint("note:")+" ", highlight.Text([]byte(about.Advice)))
	}
	return paint.Wrap("", paint.Strong.Paint("scansh")+" · connected to "+paint.Warning.Paint("a REAL "+kind)+", "+software) + advice +
		paint.Wrap("", "Type "+paint.Command.Paint("SCAN 0")+", then Enter for each page. "+paint.Command.Paint("HELP")+" shows more. Ctrl-D quits.")
}

// OnEnter returns the line that Enter alone stands for.
func (p *Prompt) OnEnter() string {
	w, err := p.Workspace().OpenWalk()
	switch {
	case err != nil, p.guideTakesEnter():
		return ""
	case w.IsBetweenNodes():
		return output.NextCommand
	}
	return argv.Spell(w.NextCall())
}

// Label returns what stands before the line.
func (p *Prompt) Label() string {
	b := p.Workspace().Backend
	about := b.About()
	label := cmp.Or(highlight.Text([]byte(about.Addr)), "scansh")
	if about.Role != "" {
		label = about.Role + " " + label
	}
	if about.Cluster && !about.OneNode {
		label = "cluster " + label
	}
	if p.Workspace().ReadOnly {
		label += "(read-only)"
	}
	if b.DB() != 0 {
		label += "[" + strconv.Itoa(b.DB()) + "]"
	}
	if b.InTransaction() {
		label += "(TX)"
	}
	return label + "> "
}

func (p *Prompt) guideTakesEnter() bool { return p.Guide != nil && p.Guide.TakesEnter() }

// isAnswer reports whether text will be taken as plain words, and not as a command.
func (p *Prompt) isAnswer(text []byte) bool {
	return p.Guide != nil && !bytes.Equal(p.Guide.Interpret(p.Shell, text), text)
}

// Paint returns the styles of a line that is being typed.
func (p *Prompt) Paint(text []byte) []highlight.Span {
	if p.isAnswer(text) {
		return nil
	}
	return p.Assistant().Paint(text)
}

// Hint returns what may follow a line that is being typed.
func (p *Prompt) Hint(text []byte) string {
	if p.isAnswer(text) {
		return ""
	}
	return p.Assistant().Hint(text)
}

// IsUnfinished reports whether Enter should start another row of the same line, inside a quote.
func (p *Prompt) IsUnfinished(text []byte) bool {
	err := p.Commands.NewReader(bytes.NewReader(text)).Read(new(argv.Batch))
	syntax, ok := errors.AsType[*argv.SyntaxError](err)
	return ok && syntax.Cause == argv.OpenQuote && !p.isAnswer(text)
}
