// Package backend says what the shell needs of a place that runs Redis commands, and holds the
// embedded one. Package remote holds the other. A backend prints nothing and asks nothing.
package backend

import (
	"context"
	"errors"
	"iter"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

// A Backend runs Redis commands. It is for one goroutine at a time.
type Backend interface {
	// Run runs a batch's commands in order. An error from Redis is a reply. Run's own error is a
	// *LineError, which says why a command has no reply, and how many more had been sent.
	Run(ctx context.Context, batch Batch) error

	// Scan yields the pages of one iteration, until the last page, a page with a doubt, or an error.
	// The caller may run other commands between pages. It may also stop, and go on later.
	Scan(ctx context.Context, query Query) iter.Seq2[*Page, error]

	// Peek runs a small read that the user did not ask for. It disturbs nothing, and gives up quickly.
	Peek(ctx context.Context, words [][]byte) (reply.Reader, error)

	// Describe says what a command does, and to which keys. Of one that nobody knows, it promises nothing.
	Describe(ctx context.Context, words [][]byte) (commands.Conduct, error)

	// Refresh is for after a long pause, such as a wait at the prompt. It fails only if a
	// transaction was lost meanwhile, since the next command may have been meant for that.
	Refresh() error

	// Primaries returns the addresses of a cluster's primaries, or none if all data is in one place.
	Primaries(ctx context.Context) ([]string, error)

	// Aside returns a second session on database db, for reads. It is outside any transaction, and
	// resets no key's idle time if the server can avoid that.
	Aside(db int) Backend
	Close()

	// PreferReplicas says whether reads of keys may go to a cluster's replicas, if the user has asked
	// for that. Idle times and access counts still come from the primaries.
	PreferReplicas(prefer bool)

	About() About
	DB() int
	InTransaction() bool
}

// A Lab is a backend whose tables can be seen, changed and copied.
type Lab interface {
	Backend
	Engine() *engine.Engine
	Clone() Lab
}

// About describes a backend.
type About struct {
	Remote       bool   // it is a server: its data outlasts the shell, others change it, and each batch costs a wait
	Distant      bool   // that wait is long
	Addr         string // where it is; empty if that is in this process
	Software     string // such as "redis 8.8.0", if it is known
	Role         string // replica or sentinel, if it is one
	Advice       string // what a person should know before typing, if anything
	Cluster      bool
	OneNode      bool // of its cluster, only the node at Addr is used
	IdleTimes    bool // it knows how long each key has been unused, as a replica does not
	ReadsTouch   bool // a session made by Aside has found that its reads reset idle times all the same
	SlotInCursor bool // each node has a table for each slot

	Still bool // Nothing changes the data during a scan, so it returns no name twice.

	// Its memory in bytes, as last seen. In a cluster, that of the known primary with the least room.
	MaxMemory   int64 // 0 is no limit
	UsedMemory  int64
	MemoryKnown bool
	RoughSizes  bool // MEMORY USAGE may be wrong by a factor of thousands
}

// A Batch is commands, and the receiver of their replies.
type Batch struct {
	// Next returns some more commands, or none to end the batch. It must not wait for input.
	// A backend holds at most two such parts at once, so the third may reuse the memory of the first.
	Next func() []argv.Line

	// Receive is given each reply with its command, in order. It returns false to stop the batch.
	// It must not call Run or Scan.
	Receive func(line *argv.Line, r *Reply) bool

	// Stepwise keeps each command back until Receive has accepted the reply to the one before.
	Stepwise bool

	// Spaced is for a job's many small commands. It spreads them over time for a distant server, where
	// they would arrive all at once and keep its other clients waiting.
	Spaced bool

	// Drain passes on the replies to commands that were already sent when Receive returned false.
	Drain bool

	// Waiting, if set, is called before each wait for a server. That is a time to flush output.
	Waiting func()

	// Stalled, if set, is called when a server has owed a reply in silence for some seconds.
	Stalled func()

	// Node, if set, is one of Backend.Primaries. The commands go there, one at a time, and no further.
	Node string
}

// A Reply is what came back for a command. It is valid until Receive returns.
// Only a SHUTDOWN that works has none.
type Reply struct {
	reply.Reader
	More    bool   // the same command has another reply to come
	Endless bool   // and those go on until the context ends, as for SUBSCRIBE
	Pushed  bool   // the server sent this unasked, and the command's own reply is still to come
	Note    string // what the user should know besides, such as that only one node was reached
}

// A LineError is why a batch ended early, at the command with this argv.Line.Number.
type LineError struct {
	Line    int
	Unknown int // commands that were sent, and may have run
	Err     error
	Cause   error // Err without what it says of those commands; nil if it says nothing
}

func (e *LineError) Error() string { return e.Err.Error() }
func (e *LineError) Unwrap() error { return e.Err }

// Lines returns a Batch.Next that gives these lines and no more.
func Lines(lines ...argv.Line) func() []argv.Line {
	return func() []argv.Line {
		part := lines
		lines = nil
		return part
	}
}

// Ended returns the context's error, if any. For context.Canceled it is in a user's words.
func Ended(ctx context.Context) error {
	err := ctx.Err()
	if errors.Is(err, context.Canceled) {
		return interruptedError{}
	}
	return err
}

type interruptedError struct{}

func (interruptedError) Error() string { return "interrupted" }
func (interruptedError) Unwrap() error { return context.Canceled }
