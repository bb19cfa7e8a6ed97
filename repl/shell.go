// Package repl is the shell: it takes lines from a prompt, a script or the command line, runs them
// on a backend, follows the walks that they make, and prints the replies.
package repl

import (
	"bufio"
	"io"
	"time"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl/assist"
	"scansh/repl/screen"
	"scansh/repl/term"
)

// Config is what the command line decides.
type Config struct {
	Stdout, Stderr io.Writer
	Printer        highlight.Printer
	FormatChosen   bool // by a flag, and not by where the output goes
	Width          int  // of the terminal; 0 if there is none
	ShowProgress   bool // Stderr is a terminal
	RESP3          bool
	Echo           bool
	StopOnError    bool
	Interval       time.Duration // to wait after each command
	Seed           dict.Seed
	MaxMemory      int64
}

// A Shell runs lines. It is for use by one goroutine.
type Shell struct {
	workspace
	source
	classroom
	outcomes

	config  Config
	out     *bufio.Writer
	painter screen.Painter
	reply   reply.Buffer // of the latest command

	assisted  *assist.Assistant // nil until assistant is first called
	terminal  *term.Terminal    // nil without a prompt
	interrupt <-chan struct{}   // closed by Ctrl-C during a line typed there
}

// outcomes counts how the user's commands have fared.
type outcomes struct{ replies, errors int }

// New returns a shell on an empty embedded engine.
func New(config Config) *Shell {
	const outputBuffer = 64 << 10
	s := &Shell{
		config:  config,
		source:  source{echo: config.Echo, stopOnError: config.StopOnError},
		out:     bufio.NewWriterSize(config.Stdout, outputBuffer),
		painter: screen.Painter{Palette: config.Printer.Palette, Step: enterKey},
		reply:   reply.Buffer{RESP3: config.RESP3},
	}
	s.setWidth(config.Width)
	e := engine.New(config.Seed, time.Now)
	e.MaxMemory = config.MaxMemory
	s.workspace = newWorkspace(e)
	return s
}

// setWidth fits screens to a terminal. Prose is hard to read in lines much longer than usual.
func (s *Shell) setWidth(columns int) {
	const widest = 100
	if s.painter.Width = min(columns, widest); columns <= 0 {
		s.painter.Width = screen.DefaultWidth
	}
}

// Failed reports whether any command has failed.
func (s *Shell) Failed() bool { return s.errors > 0 }

// Flush writes out what is buffered, and returns the first error that writing has met.
func (s *Shell) Flush() error { return outputError(s.out.Flush()) }
