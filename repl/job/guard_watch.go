package job

import (
	"context"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/session"
)

// A watcher writes in transactions, which the server drops if a key has changed since it was tested.
// It has a session of its own, so that it disturbs no WATCH of the user's.
type watcher struct {
	*changer
	aside *session.Session
}

func newWatcher(c *changer) *watcher {
	aside := *c.session
	aside.Workspace = session.NewWorkspace(c.session.Backend.Aside(c.session.Backend.DB()))
	aside.Rules = session.Rules{} // The changer keeps them, for a whole transaction at a time.
	aside.Out = aside.Out.InFile("")
	return &watcher{c, &aside}
}

func (w *watcher) close() { w.aside.Backend.Close() }

// largestWindow is small, since a server takes quadratic time over the keys that one client watches.
func (w *watcher) largestWindow() int {
	if w.plan.inCluster && w.finder.selection.In == nil { // A transaction has one slot.
		return 1
	}
	return 256
}

// try says why a transaction cannot be had here, or returns "" if it can.
func (w *watcher) try(ctx context.Context, name []byte) (obstacle string, err error) {
	defer w.close() // A question may follow, and it connects again when it is next used.
	for _, words := range [][][]byte{{[]byte("WATCH"), w.finder.keyOf(name)}, argv.Words("MULTI"), argv.Words("EXEC")} {
		answer, err := (&asker{session: w.aside}).askOne(ctx, words)
		if err != nil {
			return "", err
		}
		if answer.IsError() {
			return answer.Text(), nil
		}
	}
	return "", nil
}

func (w *watcher) attempt(ctx context.Context, items []*item) (again []*item, err error) {
	defer w.session.Pacer.Restart()
	watch := argv.Words("WATCH")
	for _, it := range items {
		watch = append(watch, w.finder.keyOf(it.name))
	}
	if ok, err := w.require(ctx, watch); !ok {
		return nil, err
	}
	items, err = w.stillSelected(ctx, items)
	if err != nil {
		return nil, err
	}
	if ok, err := w.require(ctx, argv.Words("MULTI")); !ok { // Or the writes would run unguarded.
		return nil, err
	}
	exec := argv.Line{Words: argv.Words("EXEC")}
	lines := append(slices.Clone(w.writes.linesFor(items)), exec)
	err = send(ctx, w.aside, lines, func(i int, r reply.Reader) bool {
		switch {
		case i < len(items) && r.IsError():
			w.take(items[i], r)
		case i < len(items), w.failed != nil:
		case r.IsError():
			w.count(exec.Words, r)
		case r.Peek().Kind == reply.Null:
			again = items
		default:
			for j, result := range r.Values() {
				w.take(items[j], result)
			}
		}
		return true
	})
	return again, err
}

// require runs a command that must answer OK. Anything else ends the job.
func (w *watcher) require(ctx context.Context, words [][]byte) (ok bool, err error) {
	answer, err := (&asker{session: w.aside}).askOne(ctx, words)
	if err != nil || answer.Text() == "OK" {
		return err == nil, err
	}
	return w.count(words, asError(words[0], answer)), nil
}
