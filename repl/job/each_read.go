package job

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// A replyLister runs a read for each name, and prints the name with its reply.
type replyLister struct {
	session  *session.Session
	template *Template
	throttle *throttle
	window   int

	waiting    []*item // those of the window whose replies are still to come
	column     int     // the width of the names
	replyBytes int     // received in this window
	done       int
	wrongType  int
	failed     [][]byte // the command whose error ended the job
	refusal    string
}

var errRefused = errors.New("a command of the job failed")

// readEach needs no list of all the names first, because a read cannot feed the scan with new ones.
func readEach(ctx context.Context, f *finder, t *Template, throttle *throttle) error {
	s := f.session
	l := replyLister{session: s, template: t, throttle: throttle, window: 1}
	err := f.find(ctx, 0, func(items []*item) error { return l.list(ctx, items) })
	if l.wrongType > 0 {
		s.Out.Note(screen.Count(l.wrongType, f.noun()) + " had the wrong type for the command. --type leaves such keys out.")
	}
	switch {
	case errors.Is(err, errRefused):
		return s.Fail(l.failed, fmt.Sprintf("%s (stopped at %.80s, after %s)", l.refusal, argv.Spell(l.failed), screen.Count(l.done, "command")))
	case err == nil && f.found == 0:
		s.Out.Prose(s.Out.Painter.Faint.Paint("(no "+f.noun()+" matches)") + "\n")
	}
	return err
}

func (l *replyLister) list(ctx context.Context, items []*item) error {
	const widestColumn = 40
	for _, it := range items[:min(len(items), 100)] {
		l.column = max(l.column, highlight.Width(screen.ClipName(it.name, widestColumn)))
	}
	for len(items) > 0 {
		n, err := l.throttle.take(ctx, l.session.Out, min(l.window, len(items)))
		if err != nil {
			return err
		}
		l.waiting, items, l.replyBytes = items[:n], items[n:], 0
		err = l.session.Run(ctx, session.Work{Next: l.template.commandsFor(l.waiting), Receive: l.receive})
		if l.failed != nil {
			err = cmp.Or(err, errRefused)
		}
		if err != nil {
			return err
		}
		// The replies so far are the only guide to how many more the server can hold for us.
		l.window = max(1, min(l.window*windowGrowth, largestWindow, replyBudget/max(1, l.replyBytes/n)))
	}
	return nil
}

func (l *replyLister) receive(words [][]byte, r reply.Reader) bool {
	it := l.waiting[0]
	l.waiting = l.waiting[1:]
	l.replyBytes += len(r)
	switch {
	case l.failed != nil:
		return false
	case bytes.HasPrefix(r, []byte("-WRONGTYPE")) && !l.session.StopOnError:
		l.wrongType++
	case r.IsError():
		l.failed, l.refusal = argv.Clone(words), r.Text()
		return false
	}
	l.done++
	l.session.Out.Listing().NamedReply(it.name, l.column, words, r)
	return true
}
