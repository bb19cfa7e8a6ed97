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
	return s.runFrom(ctx, s.inFile(name), in)
}

// Pipe is RunScript that prints only errors, and a count at the end.
func (s *Shell) Pipe(ctx context.Context, name string, in io.Reader) error {
	from := s.inFile(name)
	from.quiet = true
	s.replies = 0
	err := s.runFrom(ctx, from, in)
	fmt.Fprintf(s.out, "errors: %d, replies: %d\n", s.errors, s.replies)
	return err
}

// A delivery is the next lines of a script, or the reason that there are none.
type delivery struct {
	batch argv.Batch
	err   error

	announced int // how many of its lines the backend was told of while earlier ones ran
}

// runFrom runs a script. Another goroutine splits the next lines while this one runs the last.
func (s *Shell) runFrom(ctx context.Context, from source, in io.Reader) error {
	defer s.switchSource(from)()

	const inFlight = 3
	empty, full := make(chan *delivery, inFlight), make(chan *delivery, inFlight)
	defer close(empty)
	for range inFlight {
		empty <- new(delivery)
	}
	go readAhead(in, s.echo || s.talk != nil, empty, full)
	for d := (*delivery)(nil); ; {
		var err error
		if d == nil {
			if d, err = s.await(ctx, full); err != nil {
				return err
			}
		}
		if d.err != nil {
			return s.endOfScript(d.err)
		}
		next, err := s.runLines(ctx, d, full)
		if err != nil {
			if s.server != nil {
				s.server.abandon()
			}
			return err
		}
		empty <- d
		d = next
	}
}

func (s *Shell) await(ctx context.Context, full <-chan *delivery) (*delivery, error) {
	if len(full) == 0 { // Input has run dry, and whoever writes it may be waiting for an answer.
		if err := s.Flush(); err != nil {
			return nil, err
		}
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case d := <-full:
		return d, nil
	}
}

func readAhead(in io.Reader, keepComments bool, empty <-chan *delivery, full chan<- *delivery) {
	reader := newReader(in)
	for d := range empty {
		if d.announced, d.err = 0, reader.Read(&d.batch); d.err != nil {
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

// runLines runs lines in order, and tells the backend of plain commands ahead of time. A server is
// kept busy with the next delivery too, which is then returned.
func (s *Shell) runLines(ctx context.Context, d *delivery, full <-chan *delivery) (next *delivery, err error) {
	lines, announcedEnd, plainEnd := d.batch.Lines, d.announced, 0
	for i := range lines {
		// A server runs what it is told of, and cannot be stopped or slowed half-way. Any line may
		// be the one that leaves a lesson for a server.
		announce := s.engine != nil || !s.stopOnError && s.config.Interval == 0
		if announce && i >= announcedEnd {
			if plainEnd = endOfPlain(lines, max(plainEnd, i)); plainEnd > i {
				announcedEnd = i + s.backend.Expect(lines[i:plainEnd])
			}
		}
		if s.server != nil && announcedEnd == len(lines) && next == nil && len(full) > 0 {
			next = <-full
			upcoming := next.batch.Lines
			next.announced = s.server.expectAlso(len(lines)-i, upcoming[:endOfPlain(upcoming, 0)])
		}
		if err := s.runLine(ctx, &lines[i]); err != nil {
			return nil, err
		}
	}
	return next, nil
}

func endOfPlain(lines []argv.Line, i int) int {
	for i < len(lines) && isPlain(&lines[i]) {
		i++
	}
	return i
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
