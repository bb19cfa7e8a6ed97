package repl

import (
	"bufio"

	"scansh/commands"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// recordPage adds s.reply to its walk, if it is the page that a cursor command returned.
func (s *Shell) recordPage(words [][]byte) *walk.Page {
	scan, ok := commands.ParseScan(words)
	if !ok {
		return nil
	}
	page, ok := walk.ReadPage(scan, s.backend.DB(), s.reply.Reader())
	if !ok {
		return nil
	}
	if s.server != nil {
		s.server.record(&page, words)
	} else {
		s.walks.Record(&page, words)
	}
	if s.study != nil {
		s.study.evidence.NotePage(&page)
	}
	return &page
}

// printPage prints the page in s.reply. The last page before the user's turn says what to do next.
func (s *Shell) printPage(page *walk.Page, isLast bool) {
	switch {
	case s.quiet:
	case !s.isPretty():
		s.stoppable(func(w *bufio.Writer) { s.config.Printer.Print(w, s.reply.Reader()) })
	default:
		s.paged(func(w *bufio.Writer) { s.painter.Items(w, page, s.engine != nil) })
		s.out.WriteString(s.painter.Notes(page, s.walks.Over(page.Scope), s.engine, &s.explained))
		s.out.WriteString(s.painter.Status(page))
		if isLast {
			s.out.WriteString(s.painter.Verdict(page, s.walks.Open(s.backend.DB())))
		}
	}
}

// afterPage says what the plain formats cannot, and stops a script whose walk may have missed names.
func (s *Shell) afterPage(page *walk.Page) error {
	shown := s.showsProse()
	switch {
	case page.Doubt != "":
		if s.errors++; !shown || s.file != "" {
			s.log("the walk is NOT COMPLETE: " + page.Doubt)
		}
		return ErrStopped
	case !shown && page.Addr != "" && page.Next == 0:
		s.log(screen.NodeDone(page))
	}
	return nil
}
