// Package web is the shell's front in a browser. It turns each request of the page into an update,
// which is data for the page's scripts to draw. Those are in the folder page, and wasm links the two.
//
// The engine's clock is paused, so the same requests always give the same updates. Stop and shared
// links both count on that.
package web

import (
	"context"
	"errors"
	"time"

	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl"
	"scansh/repl/learn"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
	"scansh/repl/shell/view"
)

// MaxMemory is the limit of the page's own data, and of a lesson's.
const MaxMemory = 64 << 20

// A Request is one thing that the user did. page/types.d.ts has the same fields.
type Request struct {
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	Rest     string `json:"rest"` // the line after the caret, a lesson's step, a file's content, or a loop's exercise
	Columns  int    `json:"columns"`
	Progress string `json:"progress"` // as the browser has it stored
}

// An Update is what a request has changed. Fields that it did not touch are left out.
type Update struct {
	Cleared  bool     `json:"cleared,omitzero"`
	Output   []Block  `json:"output,omitzero"`
	Frames   []Frame  `json:"frames,omitzero"`
	Prompt   *Prompt  `json:"prompt,omitzero"`
	Guide    *Guide   `json:"guide,omitzero"`
	Progress string   `json:"progress,omitzero"` // to be stored
	Typing   *Typing  `json:"typing,omitzero"`
	Lessons  []Lesson `json:"lessons,omitzero"`
	Address  *Address `json:"address,omitzero"`
	Link     string   `json:"link,omitzero"`
	Passed   bool     `json:"passed,omitzero"`  // a loop has, and the lesson waits for that
	Problem  string   `json:"problem,omitzero"` // why the request could not be met
}

// A Host is what the browser does for a page.
type Host struct {
	// Show draws a part of an update while its request is still running.
	Show func(*Update)
	// StartLoop runs a user's JavaScript.
	StartLoop LoopStarter
}

// A Page is a shell, and the one tab that it is shown in.
type Page struct {
	*repl.REPL
	host   Host
	prompt shell.Prompt
	update *Update // of the running request

	screen     transcript
	experiment *view.View // nil unless the picture shows one
	trail      trail
	progress   storedProgress
	files      lessonFiles
	recalled   []string // by the running request
}

// New returns a page with no data.
func New(host Host) *Page {
	p := &Page{host: host, files: lessonFiles{}}
	p.REPL = p.newShell(&p.screen)
	p.prompt = shell.Prompt{Shell: p.Shell, Front: p}
	return p
}

func (p *Page) newShell(screen *transcript) *repl.REPL {
	r := repl.New(repl.Config{
		Options: output.Options{Stdout: screen, Stderr: screen, Printer: highlight.Printer{Format: highlight.Pretty, Palette: palette()}},
		Seed:    dict.DefaultSeed, MaxMemory: MaxMemory, LessonMemory: MaxMemory,
		Progress: &p.progress, OpenLesson: p.files.open,
	})
	r.Out.Painter.InPage = true
	r.Home.Engine().Clock.PauseAt(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))
	for i, command := range r.Commands {
		if command.OnFile {
			r.Commands[i].Run = refuseFiles
		}
	}
	return r
}

func refuseFiles(_ context.Context, c *shell.Call) error {
	return session.Mistakef("%s needs a file, which this page cannot reach. scansh in a terminal can. Here, paste a script to run it", c.Command.Name)
}

// Handle carries out a request. Requests must come one at a time.
func (p *Page) Handle(ctx context.Context, r Request) *Update {
	p.update = new(Update)
	p.Out.SetWidth(r.Columns)
	p.progress = storedProgress{content: r.Progress}
	if err := p.carryOut(ctx, r); err != nil {
		p.update.Problem = highlight.Text([]byte(err.Error()))
	}
	if p.progress.changed {
		p.update.Progress = p.progress.content
	}
	return p.flush()
}

func (p *Page) carryOut(ctx context.Context, r Request) (err error) {
	switch r.Kind {
	case "type":
		p.update.Typing = p.typing(r.Text)
	case "complete":
		p.update.Typing = p.complete(r.Text, r.Rest)
	case "enter", "paste":
		p.enter(ctx, r.Text, r.Kind == "paste")
	case "click":
		p.click(ctx, r.Text)
	case "prompt":
		p.run(ctx, p.greet)
	case "lesson", "present":
		p.openLesson(ctx, r.Text, r.Rest, r.Kind == "present")
	case "file":
		p.files[r.Text] = r.Rest
	case "lessons":
		p.update.Lessons, err = p.listLessons()
	case "press":
		err = p.press(ctx, r.Text)
	case "pick":
		err = p.pick(ctx, r.Text)
	case "welcome":
		err = p.showLostKeys(ctx)
	case "check":
		err = p.checkLoop(ctx, r.Rest, r.Text)
	case "passed":
		p.run(ctx, p.takePass)
	case "share":
		p.update.Link, err = p.trail.link()
	case "address":
		p.update.Address, err = ParseAddress(r.Text)
	default:
		err = errors.New("unknown request " + r.Kind)
	}
	return err
}

// flush returns the update so far, with what has been printed, and begins another.
func (p *Page) flush() *Update {
	_ = p.Out.Flush() // A transcript cannot fail.
	update := p.update
	update.Output = p.screen.take()
	p.update = new(Update)
	return update
}

// run does some work as the prompt would, and then adds all that it may have changed to the update.
func (p *Page) run(ctx context.Context, work func(context.Context, *shell.Shell) error) {
	p.experiment, p.recalled = nil, nil
	unwatch := p.watchCalls()
	err := work(ctx, p.With(p.Out.AtPrompt(p, nil)))
	unwatch()
	switch {
	case errors.Is(err, shell.ErrQuit):
		p.Out.Note("To leave, close the tab.")
	case err != nil && !errors.Is(err, session.ErrStopped):
		p.Out.Log(err.Error())
	}
	p.Assistant().Forget()
	p.followGuide()
	if w := p.Workspace(); isLarge(w, learn.ScopeOf(w)) { // The reply need not wait for its picture.
		p.host.Show(p.flush())
	}
	p.drawTable()
	p.update.Guide = p.describeGuide()
	p.update.Prompt = &Prompt{Label: p.prompt.Label(), OnEnter: p.prompt.OnEnter(), Unsent: string(p.prompt.Unsent), Recalled: p.recalled}
	p.prompt.Unsent = nil
}
