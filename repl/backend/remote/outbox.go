package remote

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"scansh/commands/reply"
)

// An outbox writes commands without ever waiting for the server, so that replies are read while a
// long pipeline is still going out. A failed write shows as a failed read, after whatever replies
// the server did send.
type outbox struct {
	socket net.Conn
	queued reply.Buffer // a command has the form of a reply: an array of strings

	written atomic.Int64 // bytes that the goroutine has got rid of, to tell a slow link from a dead one

	mu      sync.Mutex
	writing bool         // a goroutine is draining the backlog
	backlog reply.Buffer // flushed, and waiting for that goroutine
	leaving reply.Buffer // that goroutine's own
}

// send writes one command, while no reply is owed.
func (o *outbox) send(words [][]byte) {
	o.queue(words)
	o.flush(true)
}

// queue adds a command to those that the next flush writes.
func (o *outbox) queue(words [][]byte) {
	o.queued.Words(words)
}

// flush starts writing the queued commands. Only if no reply is owed for earlier ones is the socket
// known to have room, so that a short write can be made at once.
func (o *outbox) flush(nothingOwed bool) {
	const fitsSocketBuffer = 2 << 10
	if o.queued.Len() == 0 {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.writing:
		o.backlog.Raw(o.queued.Reader())
	case nothingOwed && o.queued.Len() <= fitsSocketBuffer:
		_, _ = o.socket.Write(o.queued.Reader())
	default:
		o.queued, o.backlog = o.backlog, o.queued
		o.writing = true
		go o.drain()
	}
	empty(&o.queued)
}

// empty keeps enough of a buffer's memory for a job's next batch, which is more than Reset keeps.
func empty(b *reply.Buffer) {
	const kept = 8 << 20
	if b.Len() > kept {
		b.Reset()
	}
	b.Truncate(0)
}

func (o *outbox) drain() {
	const chunkSize = 64 << 10
	for o.takeBacklog() {
		for chunk := range slices.Chunk(o.leaving.Reader(), chunkSize) {
			n, _ := o.socket.Write(chunk)
			o.written.Add(int64(n))
		}
	}
}

func (o *outbox) takeBacklog() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	empty(&o.leaving)
	o.backlog, o.leaving = o.leaving, o.backlog
	o.writing = o.leaving.Len() > 0
	return o.writing
}
