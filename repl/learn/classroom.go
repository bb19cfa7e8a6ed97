// Package learn runs lessons and presentations. Each is a shell.Guide, with data of its own.
package learn

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"scansh/engine"
	"scansh/engine/dict"
	"scansh/repl/backend"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A Classroom starts lessons and presentations, and keeps the learner's progress.
type Classroom struct {
	RESP3     bool  // the protocol of a lesson's replies
	MaxMemory int64 // of a lesson's engine
	Progress  lesson.Progress
	OpenFile  func(name string) (io.ReadCloser, error) // of a lesson; nil for the file system

	progressFails bool // and the user has been told
}

// group is where HELP lists the commands of this package.
const group = "lessons"

// Commands returns the : commands for lessons and presentations.
func (r *Classroom) Commands() shell.Table {
	table := slices.Concat(r.lessonCommands(), attemptCommands(), r.presentCommands())
	for i, command := range table {
		table[i].Group = group
		table[i].Run = func(ctx context.Context, c *shell.Call) error {
			if c.Shell.Scripted { // A lesson must not steer itself.
				return session.Mistakef("%s cannot be used inside a lesson's or a presentation's script", command.Name)
			}
			return command.Run(ctx, c)
		}
	}
	return table
}

// newWorkspace returns the empty workspace that every lesson starts from, on any machine.
func (r *Classroom) newWorkspace() *session.Workspace {
	e := engine.New(dict.DefaultSeed, time.Now)
	e.MaxMemory = r.MaxMemory
	e.Clock.PauseAt(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))
	w := session.NewWorkspace(backend.NewEmbedded(e, r.RESP3))
	w.Practice = true
	return w
}

// warnOnce reports the first failure of the progress file.
func (r *Classroom) warnOnce(out *output.Output, err error) {
	if err != nil && !r.progressFails {
		r.progressFails = true
		out.Log("lesson progress will not be saved: " + err.Error())
	}
}

// leave ends a lesson or a presentation, and says where commands go now.
func leave(s *shell.Shell, sentence string) error {
	wasPractice := s.Workspace().Practice
	s.Guide = nil
	switch {
	case wasPractice && s.Home.Backend.About().Remote:
		sentence += " " + s.Out.Painter.Warning.Paint("Commands go to the real server again.")
	case wasPractice:
		sentence += " Your own keys are back."
	}
	return s.Out.Done(sentence)
}

// starts reports whether arguments name a lesson or a script to open. If that fails, the next lines were
// meant for its data, and would reach the user's.
func starts(args [][]byte) bool {
	first, _, _ := strings.Cut(strings.ToLower(string(bytes.Join(args, []byte(" ")))), " ")
	return !slices.Contains([]string{"next", "step", "restart", "quit", "script", "handout", "worksheet", "slides"}, first)
}

// startNamed starts what a call names.
func startNamed(ctx context.Context, c *shell.Call, start func(context.Context, *shell.Shell, string) error) error {
	name, err := c.Path()
	if err != nil {
		return err
	}
	return start(ctx, c.Shell, name)
}
