package output

import (
	"bufio"

	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// Page prints one of a tracker's pages. A person also gets its status line, and each note that
// explained does not hold yet.
func (o *Output) Page(page *walk.Page, walks *walk.Tracker, explained *prose.Explained) {
	switch {
	case o.quiet:
	case o.IsPretty():
		o.printTall(func(w *bufio.Writer) { o.Painter.Items(w, page, walks.Engine() != nil) })
		o.Print(o.Painter.Notes(page, walks.Over(page.Scope), walks.Engine(), explained))
		o.Print(o.Painter.Status(page))
	case o.interrupt == nil:
		o.printer.Print(o.stdout, page.Reply)
	default:
		o.printUntilInterrupted(func(w *bufio.Writer) { o.printer.Print(w, page.Reply) })
	}
}

// Verdict tells a person what to do after a page. open is the walk that a step would continue, if any.
func (o *Output) Verdict(page *walk.Page, open *walk.Walk) {
	if o.ShowsProse() {
		o.Print(o.Painter.Verdict(page, open))
	}
}

// Standing says on standard error what a page's status line tells only a person: that its walk is
// not complete, or has come to the end of one node.
func (o *Output) Standing(page *walk.Page) {
	switch {
	case page.Doubt != "" && (!o.ShowsProse() || o.File != ""):
		o.Log("the walk is NOT COMPLETE: " + page.Doubt)
	case !o.ShowsProse() && page.Addr != "" && page.Next == walk.Zero:
		o.Log(prose.NodeDone(page))
	}
}
