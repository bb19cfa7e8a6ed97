package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
)

// RunScript runs the lines that in holds. name is what error messages call it.
func (s *Shell) RunScript(ctx context.Context, name string, in io.Reader) error {
	from := s.source
	from.file = name
	return s.runFrom(ctx, from, in)
}

// Pipe is RunScript that prints only errors, and a count at the end.
func (s *Shell) Pipe(ctx context.Context, name string, in io.Reader) error {
	from := s.source
	from.file, from.quiet = name, true
	s.replies = 0
	err := s.runFrom(ctx, from, in)
	fmt.Fprintf(s.out, "errors: %d, replies: %d\n", s.errors, s.replies)
	return err
}

// A delivery is the next lines of a script, or the reason that there are none.
type delivery struct {
	batch argv.Batch
	err   error
}

// runFrom runs a script. Another goroutine splits the next lines while this one runs the last.
func (s *Shell) runFrom(ctx context.Context, from source, in io.Reader) error {
	defer func(outer source) { s.source = outer }(s.source)
	s.source = from

	const inFlight = 3
	empty, full := make(chan *delivery, inFlight), make(chan *delivery, inFlight)
	defer close(empty)
	for range inFlight {
		empty <- new(delivery)
	}
	go readAhead(in, s.config.Echo, empty, full)
	for {
		if len(full) == 0 { // Input has run dry, and whoever writes it may be waiting for an answer.
			if err := s.Flush(); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case d := <-full:
			if d.err != nil {
				return s.endOfScript(d.err)
			}
			if err := s.runLines(ctx, d.batch.Lines); err != nil {
				return err
			}
			empty <- d
		}
	}
}

func readAhead(in io.Reader, keepComments bool, empty <-chan *delivery, full chan<- *delivery) {
	reader := newReader(in)
	for d := range empty {
		if d.err = reader.Read(&d.batch); d.err != nil {
			full <- d
			return
		}
		if !keepComments {
			d.batch.Lines = slices.DeleteFunc(d.batch.Lines, func(line argv.Line) bool { return len(line.Words) == 0 })
		}
		full <- d
	}
}

// newReader returns a script reader that knows which shell commands do their own splitting.
func newReader(in io.Reader) *argv.Reader {
	reader := argv.NewReader(in)
	reader.Unsplit = func(name []byte) bool {
		command := findShellCommand(name)
		return command != nil && command.unsplit
	}
	return reader
}

func (s *Shell) endOfScript(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	syntax, ok := errors.AsType[*argv.SyntaxError](err)
	if !ok {
		return fmt.Errorf("%s: %w", s.file, withoutPath(err))
	}
	s.line = syntax.Line
	s.errors++
	s.log(syntax.Error())
	return ErrStopped
}

// runLines runs lines in order, and tells the backend of plain commands ahead of time.
func (s *Shell) runLines(ctx context.Context, lines []argv.Line) error {
	// A server runs what it is told of, and cannot be stopped or slowed half-way.
	announce := s.engine != nil || !s.stopOnError && s.config.Interval == 0
	announcedEnd, plainEnd := 0, 0
	for i := range lines {
		if announce && i >= announcedEnd {
			for plainEnd = max(plainEnd, i); plainEnd < len(lines) && isPlain(&lines[plainEnd]); {
				plainEnd++
			}
			if plainEnd > i {
				announcedEnd = i + s.backend.Expect(lines[i:plainEnd])
			}
		}
		if err := s.runLine(ctx, &lines[i]); err != nil {
			return err
		}
	}
	return nil
}

// isPlain reports whether a line is one command for the backend.
func isPlain(line *argv.Line) bool {
	return (line.Kind == argv.Command || line.Kind == argv.Frame) && line.Repeat == 1 && !isQuit(line) &&
		!isBareShellCommand(line)
}

func isQuit(line *argv.Line) bool {
	name := line.Words[0]
	return len(name) == len("QUIT") && (commands.Is(name, "QUIT") || line.Kind != argv.Frame && commands.Is(name, "EXIT"))
}
