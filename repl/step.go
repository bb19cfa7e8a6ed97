package repl

import (
	"context"

	"scansh/repl/screen"
	"scansh/repl/walk"
)

// sampleWalk starts the examples that need a walk.
const sampleWalk = ":for 1..20 SET user:{i} x\nSCAN 0 COUNT 3\n"

func stepCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":next", syntax: "[count]", max: 1, run: (*Shell).next,
			summary: "Make the walk's next call, or several. Enter does the same.",
			example: sampleWalk + ":next 2",
		},
		{
			name: ":skip", run: (*Shell).skip,
			summary: "Go on to the next page that is not empty.",
			example: ":for 1..100 SET user:{i} x\nSCAN 0 MATCH user:7? COUNT 2\n:skip",
		},
		{
			name: ":all", run: (*Shell).all,
			summary: "Go on to the end of the walk.",
			example: sampleWalk + ":all",
		},
	}
}

func (s *Shell) next(ctx context.Context, r request) error {
	calls, err := r.positive(0)
	if err != nil {
		return err
	}
	return s.stepUntil(ctx, func(page *walk.Page) bool {
		s.printPage(page, true)
		calls--
		return calls == 0
	})
}

func (s *Shell) skip(ctx context.Context, _ request) error {
	skipped := 0
	return s.stepUntil(ctx, func(page *walk.Page) bool {
		return !s.passOver(page, &skipped, true)
	})
}

func (s *Shell) all(ctx context.Context, _ request) error {
	skipped := 0
	return s.stepUntil(ctx, func(page *walk.Page) bool {
		if s.isPretty() {
			s.passOver(page, &skipped, page.Walk.Finished)
		} else {
			s.printPage(page, false)
		}
		return false
	})
}

// passOver counts an empty page in the middle of a walk, and prints any other after that count.
func (s *Shell) passOver(page *walk.Page, skipped *int, isLast bool) (passed bool) {
	if page.Len == 0 && !page.Walk.Finished && (page.Previous == nil || !s.isPretty()) {
		*skipped++
		return true
	}
	if *skipped > 0 && s.showsProse() {
		s.out.WriteString(s.painter.Skipped(*skipped))
	}
	*skipped = 0
	s.printPage(page, isLast)
	return page.Len == 0
}

// stepUntil continues the open walk until it ends or enough says so.
func (s *Shell) stepUntil(ctx context.Context, enough func(*walk.Page) bool) error {
	w, err := s.openWalk()
	if err != nil {
		return err
	}
	if s.server != nil {
		defer s.server.step()()
	}
	for !w.Finished {
		words, err := w.NextCall(), s.proceed(ctx)
		if err == nil {
			err = s.call(ctx, words)
		}
		if err != nil {
			if s.showsProse() {
				s.out.WriteString(s.painter.Unfinished(w))
			}
			return err
		}
		if r := s.reply.Reader(); r.IsError() {
			return s.failCommand(words, r.Text())
		}
		page := s.recordPage(words)
		if page == nil {
			return mistakef("the reply to %s is not a page", screen.Spell(words))
		}
		if s.server != nil {
			s.server.showStep(page)
		}
		isEnough := enough(page)
		if err := s.afterPage(page); err != nil || isEnough {
			return err
		}
	}
	return nil
}

// openWalk returns the walk that a step would continue, or says what to type to get one.
func (s *Shell) openWalk() (*walk.Walk, error) {
	if err := s.outsideTransaction(); err != nil {
		return nil, err
	}
	if w := s.walks.Open(s.backend.DB()); w != nil {
		return w, nil
	}
	w, err := s.latestWalk()
	switch {
	case err != nil:
		return nil, err
	case w.Doubt != "":
		return nil, mistakef("the walk cannot go on: %s. Start it again from cursor 0", w.Doubt)
	case w.Finished:
		return nil, mistake("the walk is finished. :report audits it, and SCAN 0 starts another")
	}
	return nil, mistakef("the open walk is in database %d. Type SELECT %[1]d to go on with it", w.Scope.DB)
}

func (s *Shell) latestWalk() (*walk.Walk, error) {
	if w := s.walks.Latest(); w != nil {
		return w, nil
	}
	return nil, mistake("there is no walk yet. Start one with SCAN 0")
}

func (s *Shell) outsideTransaction() error {
	if s.backend.InTransaction() {
		return mistake("a transaction is open, so a scan would only be queued. Type EXEC or DISCARD first")
	}
	return nil
}
