package reply

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// An Outbox writes without ever waiting for the other side, which may write a whole pipeline before it
// reads. It drops errors: a failed write shows as a failed read, after whatever did arrive.
type Outbox struct {
	To      io.Writer
	Queued  Buffer       // for the next Flush. A command has the form of a reply: an array of strings
	Written atomic.Int64 // bytes that the goroutine has got rid of, to tell a slow link from a dead one

	draining sync.WaitGroup
	mu       sync.Mutex
	writing  bool   // a goroutine is draining the backlog
	backlog  Buffer // flushed, and waiting for that goroutine
	leaving  Buffer // that goroutine's own
}

// Flush starts writing what is queued. If all that was written before has been read, a socket has
// room, and a short write is made at once.
func (o *Outbox) Flush(allWasRead bool) {
	const fitsSocketBuffer = 2 << 10
	if o.Queued.Len() == 0 {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.writing:
		o.backlog.Raw(o.Queued.Reader())
	case allWasRead && o.Queued.Len() <= fitsSocketBuffer:
		_, _ = o.To.Write(o.Queued.Reader())
	default:
		o.Queued, o.backlog = o.backlog, o.Queued
		o.writing = true
		o.draining.Go(o.drain)
	}
	empty(&o.Queued)
}

// Wait returns when all that was flushed is written.
func (o *Outbox) Wait() { o.draining.Wait() }

// empty keeps enough of a buffer's memory for a job's next batch, which is more than Reset keeps.
func empty(b *Buffer) {
	const kept = 8 << 20
	if b.Len() > kept {
		b.Reset()
	}
	b.Truncate(0)
}

func (o *Outbox) drain() {
	const chunkSize = 64 << 10
	for o.takeBacklog() {
		for chunk := range slices.Chunk(o.leaving.Reader(), chunkSize) {
			n, _ := o.To.Write(chunk)
			o.Written.Add(int64(n))
		}
	}
}

func (o *Outbox) takeBacklog() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	empty(&o.leaving)
	o.backlog, o.leaving = o.leaving, o.backlog
	o.writing = o.leaving.Len() > 0
	return o.writing
}
