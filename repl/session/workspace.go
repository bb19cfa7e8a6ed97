package session

import (
	"io/fs"
	"os"
	"slices"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session/walk"
)

// A Workspace is some data, and all that the shell knows about it.
type Workspace struct {
	Backend   backend.Backend
	Walks     *walk.Tracker
	Explained prose.Explained // the notes that the user has had
	Discussed []byte          // the name that :why was last asked about, or nil
	Mark      *Snapshot       // nil if there is none
	Files     WholeFiles
	ReadOnly  bool     // refuse whatever could change data or settings
	Practice  bool     // the data is made up for a lesson, and is not the user's
	Observer  Observer // may be nil
	Scanned   int      // names that any scan has returned, in a walk or in a job

	transaction transaction
}

// An Observer is shown each reply and each page. Neither is valid after the call.
type Observer interface {
	NoteReply(reply.Reader)
	NotePage(*walk.Page)
}

// NewWorkspace returns a workspace that has seen no command yet.
func NewWorkspace(b backend.Backend) *Workspace {
	w := &Workspace{Backend: b}
	w.Walks = walk.NewTracker(w.Engine())
	return w
}

// Engine returns the engine behind the data, or nil if its tables cannot be seen.
func (w *Workspace) Engine() *engine.Engine {
	if lab, ok := w.Backend.(backend.Lab); ok {
		return lab.Engine()
	}
	return nil
}

func (w *Workspace) observeReply(r reply.Reader) {
	if w.Observer != nil {
		w.Observer.NoteReply(r)
	}
}

// Clone returns an independent copy, with no mark and no observer. The workspace must have an Engine.
func (w *Workspace) Clone() *Workspace {
	lab := w.Backend.(backend.Lab).Clone()
	return &Workspace{
		Backend:     lab,
		Walks:       w.Walks.CloneOnto(lab.Engine()),
		Explained:   w.Explained,
		Files:       slices.Clone(w.Files),
		ReadOnly:    w.ReadOnly,
		Practice:    w.Practice,
		transaction: slices.Clone(w.transaction),
	}
}

// A Snapshot is a workspace as it was. Its clock is stopped, so that nothing in it expires.
type Snapshot struct {
	workspace *Workspace
	clockRan  bool
}

// Snapshot records the data, the walks and the transaction. The workspace must have an Engine.
func (w *Workspace) Snapshot() *Snapshot {
	shot := &Snapshot{workspace: w.Clone(), clockRan: !w.Engine().Clock.Paused()}
	e := shot.workspace.Engine()
	e.Begin() // or the clock would stop at the time of the last command, however long ago
	e.Clock.Pause()
	return shot
}

// Open returns a new workspace in the state of the snapshot, which stays as it is.
func (s *Snapshot) Open() *Workspace {
	w := s.workspace.Clone()
	if s.clockRan {
		w.Engine().Clock.Resume()
	}
	return w
}

// SetMark replaces the mark, which counts against the memory limit. If there is no room, it changes
// nothing and returns false.
func (w *Workspace) SetMark() bool {
	if !w.Engine().ReserveCopy() {
		return false
	}
	w.Mark = nil // The old one can be collected while the new one is made.
	w.Mark = w.Snapshot()
	return true
}

// Rewind returns to the mark, which stays. Notes that were given since are not given again.
func (w *Workspace) Rewind() {
	marked := w.Mark.Open()
	marked.Engine().TakeReserve(w.Engine())
	w.Backend, w.Walks, w.Files, w.transaction = marked.Backend, marked.Walks, marked.Files, marked.transaction
}

// WholeFiles are the files that have nothing to lose if a workspace is saved over them: it wrote
// them, or loaded every line of them.
type WholeFiles []fs.FileInfo

// Add records a file as it is described.
func (f *WholeFiles) Add(file fs.FileInfo) {
	f.Remove(file)
	*f = append(*f, file)
}

// Remove forgets a file.
func (f *WholeFiles) Remove(file fs.FileInfo) {
	*f = slices.DeleteFunc(*f, func(known fs.FileInfo) bool { return os.SameFile(known, file) })
}

// Has reports whether a file was recorded, and has not changed since.
func (f WholeFiles) Has(file fs.FileInfo) bool {
	return slices.ContainsFunc(f, func(known fs.FileInfo) bool {
		return os.SameFile(known, file) && known.Size() == file.Size() && known.ModTime().Equal(file.ModTime())
	})
}
