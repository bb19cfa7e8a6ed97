package repl

import (
	"slices"

	"scansh/commands"
	"scansh/engine"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// A workspace is some data, and all that the shell knows about it.
type workspace struct {
	backend   Backend
	engine    *engine.Engine // nil on a real server
	server    *server        // nil on the embedded engine
	walks     *walk.Tracker
	explained screen.Explained
	queued    []bool // for each command in the open transaction, whether later lines depend on it
	mark      *snapshot
}

func newWorkspace(e *engine.Engine) workspace {
	return workspace{backend: embedded{commands.NewSession(e)}, engine: e, walks: walk.NewTracker(e)}
}

// A snapshot is a workspace as it was. Its clock is stopped, so that nothing in it expires.
type snapshot struct {
	workspace
	clockRan bool
}

// clone returns an independent copy of a workspace on the embedded engine.
func (w *workspace) clone() workspace {
	clone := *w
	session := w.backend.(embedded).Clone()
	clone.backend, clone.engine = embedded{session}, session.Engine
	clone.walks, clone.queued = w.walks.CloneOnto(session.Engine), slices.Clone(w.queued)
	return clone
}

func (w *workspace) snapshot() *snapshot {
	shot := &snapshot{w.clone(), !w.engine.Clock.Paused()}
	shot.mark = nil
	shot.engine.Begin() // or the clock would stop at the time of the last command, however long ago
	shot.engine.Clock.Pause()
	return shot
}

// restore returns to a snapshot, which stays as it is. So does the mark, and notes are not given again.
func (w *workspace) restore(shot *snapshot) {
	mark, explained := w.mark, w.explained
	*w = shot.clone()
	w.mark, w.explained = mark, explained
	if shot.clockRan {
		w.engine.Clock.Resume()
	}
}
