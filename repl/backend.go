package repl

import (
	"context"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A Backend runs Redis commands: on the embedded engine, or on a real server.
type Backend interface {
	// Expect announces that some of these lines go to Do next, in order, and returns how many,
	// which is at least one. The engine fetches their data; a server is sent them all at once.
	Expect(lines []argv.Line) int

	// Do runs a command, or collects the reply to the next one announced. A Redis error is a reply;
	// an error means that there was none.
	Do(ctx context.Context, words [][]byte, out *reply.Buffer) error

	// Peek is Do for a small read that the user did not ask for. It disturbs nothing.
	Peek(ctx context.Context, words [][]byte, out *reply.Buffer) error

	DB() int
	InTransaction() bool
}

// embedded is the Backend for the engine in this process.
type embedded struct{ *commands.Session }

// lookAhead is enough lines for their memory reads to overlap, and few enough to stay in the cache.
const lookAhead = 192

func (e embedded) Expect(lines []argv.Line) int {
	lines = lines[:min(len(lines), lookAhead)]
	e.Prefetch(lines)
	return len(lines)
}

func (e embedded) Do(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	return e.DoContext(ctx, words, out)
}

func (e embedded) Peek(_ context.Context, words [][]byte, out *reply.Buffer) error {
	e.Session.Peek(words, out)
	return nil
}
