package repl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/history"
	"scansh/repl/screen"
)

func (s *Shell) isPretty() bool { return s.config.Printer.Format == highlight.Pretty }

// showsProse reports whether the output is for a person, and so may hold more than replies.
func (s *Shell) showsProse() bool { return s.isPretty() && !s.quiet }

// printReply prints s.reply, the answer to words.
func (s *Shell) printReply(words [][]byte) {
	if s.writes != nil && s.hidesReply(words) {
		return
	}
	printer := s.config.Printer.For(words)
	if s.interrupt == nil && !s.isPretty() { // A script's replies take the shortest way.
		printer.Print(s.out, s.reply.Reader())
		return
	}
	s.paged(func(w *bufio.Writer) {
		if s.isPretty() && commands.RepliesInPairs(words) {
			printer.PrintPairs(w, s.reply.Reader())
		} else {
			printer.Print(w, s.reply.Reader())
		}
	})
}

// show prints the answer to a shell command in the form that suits the output format.
func (s *Shell) show(answer screen.Screen) error {
	if s.quiet {
		return nil
	}
	switch format := s.config.Printer.Format; {
	case format.IsJSON():
		encoder := json.NewEncoder(s.out)
		encoder.SetEscapeHTML(false)
		return outputError(encoder.Encode(answer.Data))
	case format == highlight.CSV:
		var cell reply.Buffer
		for line := range strings.Lines(answer.Text) {
			cell.Reset()
			cell.BulkString(strings.TrimSuffix(line, "\n"))
			s.config.Printer.Print(s.out, cell.Reader())
		}
	default:
		s.paged(func(w *bufio.Writer) { w.WriteString(answer.Text) })
	}
	return nil
}

// confirm answers a shell command that has only a sentence to say. Programs get OK.
func (s *Shell) confirm(sentence string) error {
	return s.show(screen.Screen{Text: s.painter.Wrap("", sentence), Data: "OK"})
}

// showCount answers a shell command with a number, as Redis would.
func (s *Shell) showCount(n int) {
	if !s.quiet {
		s.reply.Reset()
		s.reply.Int(int64(n))
		s.config.Printer.Print(s.out, s.reply.Reader())
	}
}

// printLine echoes a line before its reply.
func (s *Shell) printLine(line *argv.Line) {
	if line.Kind == argv.Blank && !s.isPretty() {
		return
	}
	written := asWritten(line)
	var shown []string
	for text := range bytes.SplitSeq(written, []byte("\n")) {
		shown = append(shown, highlight.Text(bytes.ReplaceAll(text, []byte("\t"), []byte(" "))))
	}
	text := strings.Join(shown, "\n")
	switch line.Kind {
	case argv.Blank:
		text = ""
	case argv.Comment:
		text = s.painter.Faint.Paint(text)
	default:
		text = s.painter.Faint.Paint("scansh>") + " " + s.painter.Command.Paint(text)
	}
	_ = s.show(screen.Screen{Text: text + "\n", Data: map[string]screen.Name{"echo": screen.Name(written)}}) // proceed sees a failed write
}

// asWritten returns a line's text, with any credentials masked.
func asWritten(line *argv.Line) []byte {
	if len(line.Words) == 0 {
		return history.MaskComment(line.Text)
	}
	masked, hadSecret := history.Mask(line.Words)
	if !hadSecret && len(line.Text) > 0 {
		return line.Text
	}
	text := screen.Spell(masked)
	if line.Repeat != 1 && len(line.Text) > 0 {
		text = strconv.Itoa(line.Repeat) + " " + text
	}
	return []byte(text)
}

// paged prints what write writes. If the source allows, text that proves too tall goes through the pager.
func (s *Shell) paged(write func(*bufio.Writer)) {
	if !s.paging {
		s.stoppable(write)
		return
	}
	var text bytes.Buffer
	w := bufio.NewWriter(&text)
	write(w)
	_, _ = w.Flush(), s.out.Flush() // proceed sees a failed write
	if err := s.terminal.Page(text.Bytes()); err != nil {
		s.log(err.Error())
	}
}

// capture returns what work prints, and keeps it from the output.
func (s *Shell) capture(work func() error) ([]byte, error) {
	defer func(out *bufio.Writer) { s.out = out }(s.out)
	var printed bytes.Buffer
	s.out = bufio.NewWriter(&printed)
	err := work()
	_ = s.out.Flush() // A bytes.Buffer cannot fail.
	return printed.Bytes(), err
}
