package output

import (
	"bytes"

	"scansh/commands/reply"
	"scansh/highlight"
)

// NodeReply prints one node's reply, labelled with its address. An error in a file is also logged.
func (o *Output) NodeReply(addr string, words [][]byte, r reply.Reader) {
	switch {
	case o.quiet:
	case o.IsJSON(), o.printer.Format == highlight.CSV:
		var cells reply.Buffer
		cells.BulkString(addr)
		cells.Raw(r)
		o.Row([]string{"node", "reply"}, cells.Reader())
	default:
		separator := " "
		if first := r.Peek(); first.Len > 0 || bytes.ContainsRune(first.Text, '\n') {
			separator = "\n"
		}
		o.Print(o.Painter.Strong.Paint(highlight.Text([]byte(addr))+":") + separator)
		o.WithPager(false).Reply(words, r)
	}
	if r.IsError() && (o.quiet || o.File != "") {
		o.Log(addr + ": " + r.Text())
	}
}

// StallNotice returns what tells a person that a server is slow to answer, or nil if nobody is watching.
func (o *Output) StallNotice() func() {
	if !o.HasTerminal() && !o.progress.visible {
		return nil
	}
	return func() {
		const notice = "Still waiting for the server. Ctrl-C stops."
		if o.IsTyped() {
			o.Note(notice)
			o.yieldScreen()
		} else {
			o.Log(notice)
		}
	}
}
