package session

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strconv"

	"scansh/commands"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// callCursor runs a cursor command that the user wrote out, and prints its page.
func (s *Session) callCursor(ctx context.Context, scan commands.Scan, words [][]byte) error {
	var from *backend.Place
	given := s.cursorOf(scan, words)
	w := s.Walks.Over(walk.ScopeOf(&scan, s.Backend.DB()))
	switch {
	case given == walk.Zero || w == nil || w.Finished:
	case given == w.Cursor:
		from = &w.Place
	default: // It is no part of the walk, but is most likely meant for the same node.
		from = &backend.Place{Nodes: w.Place.Nodes, Done: w.Place.Done}
	}
	return s.walk(ctx, scan, words, from, func(page *walk.Page) bool {
		s.ShowPage(page)
		s.ShowVerdict(page)
		return false
	})
}

// cursorOf returns a call's cursor. Where the tables can be seen it is known to be a number, so 014 is 14.
func (s *Session) cursorOf(scan commands.Scan, words [][]byte) walk.Cursor {
	if s.Engine() != nil {
		return walk.Cursor(strconv.FormatUint(scan.Cursor, 10))
	}
	return walk.Cursor(words[scan.CursorAt()])
}

// Step makes the open walk's next calls, until it ends or visit returns false.
func (s *Session) Step(ctx context.Context, visit func(*walk.Page) bool) error {
	w, err := s.OpenWalk()
	if err != nil {
		return err
	}
	progress := s.Out.StartProgress()
	defer progress.Stop()
	words := w.NextCall()
	scan, _ := commands.ParseScan(words) // It has been parsed before, with another cursor.
	err = s.walk(ctx, scan, words, &w.Place, func(page *walk.Page) bool {
		if progress.IsDue() {
			progress.Draw("scanning · " + prose.Count(w.Calls, "call") + prose.WalkPosition(page))
		}
		return visit(page)
	})
	if err != nil && !w.Finished {
		s.Out.Prose(s.Out.Painter.Unfinished(w))
	}
	return err
}

// walk makes cursor calls, starting with words, and records each page before visit sees it.
func (s *Session) walk(ctx context.Context, scan commands.Scan, words [][]byte, from *backend.Place, visit func(*walk.Page) bool) error {
	query := backend.Query{Words: words, CursorAt: scan.CursorAt(), InKey: scan.CursorAt() > 1, From: from}
	for answer, err := range s.Pages(ctx, query) {
		if refused, ok := errors.AsType[*backend.RefusedError](err); ok {
			s.Tally.Replies++
			return s.Fail(words, refused.Message)
		}
		if err != nil {
			return s.Report(err)
		}
		s.Tally.Replies++
		s.observeReply(answer.Reply)
		page, ok := walk.NewPage(scan, s.cursorOf(scan, words), s.Backend.DB(), answer)
		if !ok { // No walk can follow it, but the user can.
			s.Out.Reply(words, answer.Reply)
			return nil
		}
		s.Walks.Record(page, words, from != nil)
		if s.Observer != nil {
			s.Observer.NotePage(page)
		}
		wantsMore := visit(page)
		s.Out.Standing(page)
		if page.Doubt != "" {
			s.Tally.Errors++
			return ErrStopped
		}
		if !wantsMore {
			break
		}
		scan.Cursor = page.Next.Number()
		words = page.Walk.NextCall()
	}
	return nil
}

// ShowPage prints a page.
func (s *Session) ShowPage(page *walk.Page) { s.Out.Page(page, s.Walks, &s.Explained) }

// ShowVerdict follows the last page before the user's turn. It tells a person what to do next.
func (s *Session) ShowVerdict(page *walk.Page) { s.Out.Verdict(page, s.Walks.Open(s.Backend.DB())) }

// OpenWalk returns the walk that a step would continue, or says what to type to get one.
func (w *Workspace) OpenWalk() (*walk.Walk, error) {
	if err := w.OutsideTransaction(); err != nil {
		return nil, err
	}
	if open := w.Walks.Open(w.Backend.DB()); open != nil {
		return open, nil
	}
	latest, err := w.LatestWalk()
	switch {
	case err != nil:
		return nil, err
	case latest.Doubt != "":
		return nil, Mistakef("the walk cannot go on: %s. Start it again from cursor 0", latest.Doubt)
	case latest.Finished:
		return nil, Mistake("the walk is finished. :report audits it, and SCAN 0 starts another")
	}
	return nil, Mistakef("the open walk is in database %d. Type SELECT %[1]d to go on with it", latest.Scope.DB)
}

// LatestWalk returns the walk that was last called, or says what to type to get one.
func (w *Workspace) LatestWalk() (*walk.Walk, error) {
	if latest := w.Walks.Latest(); latest != nil {
		return latest, nil
	}
	return nil, Mistake("there is no walk yet. Start one with SCAN 0")
}

// NextCall returns the call that a step would make, or nil.
func (w *Workspace) NextCall() [][]byte {
	open, err := w.OpenWalk()
	if err != nil {
		return nil
	}
	return open.NextCall()
}

// Pages is Backend.Scan by the session's rules: it keeps the interval between calls, passes notes
// on, and stops for Ctrl-C. Give an error that it yields to Report, unless it is yours to explain.
func (s *Session) Pages(ctx context.Context, query backend.Query) iter.Seq2[*backend.Page, error] {
	return func(yield func(*backend.Page, error) bool) {
		if err := cmp.Or(s.OutsideTransaction(), s.Proceed(ctx)); err != nil {
			yield(nil, err)
			return
		}
		query.Stalled = s.Out.Person().StallNotice()
		if s.Pacer != nil { // Or calls would run ahead of their turn.
			query.Cursors = 1
		}
		for page, err := range s.Backend.Scan(ctx, query) {
			s.Pacer.Restart()
			if err == nil {
				s.note(page.Note)
				s.Scanned += page.Len
			}
			if !yield(page, err) || err != nil || page.Last {
				return
			}
			if err := s.Proceed(ctx); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
