package shell

import (
	"context"
	"slices"

	"scansh/commands/argv"
	"scansh/repl/backend"
)

// A feed hands out a script's lines. Another goroutine splits the next ones while these run.
type feed struct {
	empty, full chan *chunk

	current  *chunk
	previous *chunk      // not reused yet, since a server may still owe replies to its lines
	rest     []argv.Line // of current, not yet taken
}

// A chunk is the next lines of a script, or the reason that there are none.
type chunk struct {
	batch    argv.Batch
	allPlain bool // The reader finds this out, since it has the lines in its core's cache.
	err      error
}

// A lineReader is an argv.Reader, or stands in front of one.
type lineReader interface{ Read(*argv.Batch) error }

// newFeed starts reading. It drops comments and blank lines, unless they are wanted.
func newFeed(reader lineReader, wantsComments bool) *feed {
	const chunks = 4 // The feed holds two, and the reader fills the others.
	f := &feed{empty: make(chan *chunk, chunks), full: make(chan *chunk, chunks), current: new(chunk), previous: new(chunk)}
	for range chunks - 2 {
		f.empty <- new(chunk)
	}
	go f.read(reader, wantsComments)
	return f
}

func (f *feed) close() { close(f.empty) }

func (f *feed) read(reader lineReader, wantsComments bool) {
	for c := range f.empty {
		err := c.fill(reader, wantsComments)
		c.err = err
		f.full <- c
		if err != nil {
			return
		}
	}
}

// fill reads until the chunk has a line.
func (c *chunk) fill(reader lineReader, wantsComments bool) error {
	for {
		if err := reader.Read(&c.batch); err != nil {
			return err
		}
		if !wantsComments {
			c.batch.Lines = slices.DeleteFunc(c.batch.Lines, isCommentOrBlank)
		}
		if len(c.batch.Lines) > 0 {
			c.allPlain = countPlain(c.batch.Lines) == len(c.batch.Lines)
			return nil
		}
	}
}

func isCommentOrBlank(line argv.Line) bool {
	return line.Kind == argv.Comment || line.Kind == argv.Blank
}

// isReady reports whether peek would return without waiting.
func (f *feed) isReady() bool { return len(f.rest) > 0 || f.current.err != nil || len(f.full) > 0 }

// peek returns the next line, or the error that ends the script.
func (f *feed) peek(ctx context.Context) (*argv.Line, error) {
	if len(f.rest) == 0 && f.current.err == nil {
		select {
		case <-ctx.Done():
			return nil, backend.Ended(ctx)
		case next := <-f.full:
			f.advance(next)
		}
	}
	if f.current.err != nil {
		return nil, f.current.err
	}
	return &f.rest[0], nil
}

func (f *feed) advance(next *chunk) {
	f.empty <- f.previous
	f.previous, f.current, f.rest = f.current, next, next.batch.Lines
}

// take returns the line that peek showed, and moves past it.
func (f *feed) take() *argv.Line {
	line := &f.rest[0]
	f.rest = f.rest[1:]
	return line
}

// takePlain returns the plain commands that come next and have already arrived.
func (f *feed) takePlain() []argv.Line {
	if len(f.rest) == 0 && len(f.full) > 0 {
		f.advance(<-f.full)
	}
	n := len(f.rest)
	if !f.current.allPlain {
		n = countPlain(f.rest)
	}
	plain := f.rest[:n]
	f.rest = f.rest[n:]
	return plain
}

// countPlain returns how many plain commands the lines start with.
func countPlain(lines []argv.Line) (n int) {
	for n < len(lines) && isPlain(&lines[n]) {
		n++
	}
	return n
}
