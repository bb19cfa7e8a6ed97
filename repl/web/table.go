package web

import (
	"context"
	"encoding/hex"
	"errors"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/learn"
	"scansh/repl/learn/lesson"
	"scansh/repl/output/picture"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/session/walk"
	"scansh/repl/shell"
	"scansh/repl/shell/view"
)

// This file says what the picture shows: the user's data, or an experiment on a copy of it.

// sceneOf returns the table that a workspace is about, as it stands.
func sceneOf(w *session.Workspace) *picture.Scene {
	scope := learn.ScopeOf(w)
	census := picture.TakeCensus(w.Engine(), scope, w.Walks.Over(scope))
	return &picture.Scene{Noun: prose.Noun(scope), Lanes: []picture.Lane{{Census: &census}}}
}

func (p *Page) addFrame(f Frame) { p.update.Frames = append(p.update.Frames, f) }

func (p *Page) drawTable() {
	if v := p.experiment; v != nil {
		title := "An experiment, on a copy"
		if p.Lesson() != nil {
			title = "An experiment, outside the lesson"
		}
		p.addFrame(frameOf(v.Scene(), "copy", title))
		return
	}
	p.addFrame(liveFrame(p.Workspace()))
}

func liveFrame(w *session.Workspace) Frame {
	title := "The table of keys"
	if scope := learn.ScopeOf(w); !scope.IsKeyspace() {
		title = "The table inside " + highlight.Mention(scope.Key)
	}
	frame := frameOf(sceneOf(w), "live", title)
	if len(frame.Lanes[0].Keys) > 0 {
		frame.Caption = [][]Span{{{"A walk visits the numbered buckets from left to right. Click a key for its story.", "faint"}}}
	}
	return frame
}

// A callWatcher draws a frame for each call of a walk, so that :all is seen call by call.
type callWatcher struct {
	session.Observer // of the lesson; may be nil
	workspace        *session.Workspace
	page             *Page
}

// A frame takes a census, so a long walk or a large table gets only its last one.
const (
	mostFrames   = 64
	largestFrame = 4096
)

func isLarge(w *session.Workspace, scope engine.Scope) bool {
	table := w.Engine().View(scope)
	return table.Len() > largestFrame
}

func (c callWatcher) NotePage(page *walk.Page) {
	if c.Observer != nil {
		c.Observer.NotePage(page)
	}
	if page.Walk != nil && len(c.page.update.Frames) < mostFrames && !isLarge(c.workspace, page.Scope) {
		c.page.addFrame(liveFrame(c.workspace))
	}
}

func (c callWatcher) NoteReply(r reply.Reader) {
	if c.Observer != nil {
		c.Observer.NoteReply(r)
	}
}

func (p *Page) watchCalls() (stop func()) {
	w := p.Workspace()
	watcher := callWatcher{w.Observer, w, p}
	w.Observer = watcher
	return func() {
		if w.Observer == session.Observer(watcher) { // A presentation that steps back replaces it.
			w.Observer = watcher.Observer
		}
	}
}

// ShowView implements view.Display. The page has room for both the view and the prompt, so it does not wait.
func (p *Page) ShowView(ctx context.Context, v *view.View) (shown bool, err error) {
	p.experiment = v
	p.Out.Note("The picture now shows a copy to experiment on. Done, or any command, comes back.")
	return true, v.FillIfEmpty(ctx)
}

// openView returns the experiment, or else a view of the table that is shown.
func (p *Page) openView(ctx context.Context) (*view.View, error) {
	if p.experiment != nil {
		return p.experiment, nil
	}
	if err := p.Session().OutsideTransaction(); err != nil {
		return nil, err
	}
	return view.New(ctx, p.Shell, learn.ScopeOf(p.Workspace()), nil)
}

// press carries out a key of the view, and starts an experiment if there is none.
func (p *Page) press(ctx context.Context, key string) error {
	v, err := p.openView(ctx)
	if err == nil && p.experiment == nil {
		err = v.FillIfEmpty(ctx)
	}
	if err != nil {
		return err
	}
	if q := p.question(); p.experiment == nil && q != nil && q.Form == lesson.Commands {
		p.Out.Note("That button changes only a copy. To do the task, type a command.")
	}
	p.experiment = v
	err = v.Press(ctx, key)
	v.Pause() // The page animates by itself.
	if errors.Is(err, shell.ErrQuit) || v.Recover(err) != nil {
		p.experiment = nil
	}
	p.drawTable()
	return nil
}

// pick tells the story of the key with an id.
func (p *Page) pick(ctx context.Context, id string) error {
	name, err := hex.DecodeString(id)
	if err != nil {
		return err
	}
	v, err := p.openView(ctx)
	if err != nil {
		return err
	}
	v.Pick(name)
	p.drawTable()
	if p.experiment == nil {
		live, picked := &p.update.Frames[0], frameOf(v.Scene(), "", "")
		live.Lanes, live.Caption = picked.Lanes, picked.Caption
	}
	return nil
}

// showLostKeys draws the first screen: a shrink under both orders, one of which loses keys.
func (p *Page) showLostKeys(ctx context.Context) error {
	v, err := view.New(ctx, p.newShell(new(transcript)).Shell, engine.Scope{}, nil)
	if err == nil {
		err = errors.Join(v.FillIfEmpty(ctx), v.Press(ctx, "o"))
	}
	for key := "s"; err == nil; key = view.Enter {
		v.Pause()
		scene := v.Scene()
		if key == "s" {
			scene.Caption = []string{"The walk looks for 4 users among 20 other keys, and has made one call."}
		}
		p.addFrame(frameOf(scene, "film", "One walk, in two orders"))
		if scene.IsFinished {
			break
		}
		err = v.Press(ctx, key)
	}
	return err
}
