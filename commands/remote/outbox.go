package remote

import (
	"bytes"
	"net"
	"sync"

	"github.com/mediocregopher/radix/v4/resp"
	"github.com/mediocregopher/radix/v4/resp/resp3"
)

// An outbox writes commands without ever waiting for the server, so that replies are read while a
// long pipeline is still going out. A failed write shows as a failed read, after whatever replies
// the server did send.
type outbox struct {
	socket net.Conn
	codec  *resp.Opts
	queued bytes.Buffer

	mu      sync.Mutex
	writing bool         // a goroutine is draining the backlog
	backlog bytes.Buffer // flushed, and waiting for that goroutine
	leaving bytes.Buffer // that goroutine's own
}

// send writes one command.
func (o *outbox) send(words [][]byte) {
	o.queue(words)
	o.flush()
}

// queue adds a command to those that the next flush writes.
func (o *outbox) queue(words [][]byte) {
	// Writing to memory cannot fail.
	_ = resp3.ArrayHeader{NumElems: len(words)}.MarshalRESP(&o.queued, o.codec)
	for _, word := range words {
		if word == nil {
			word = []byte{} // nil would be sent as a null
		}
		_ = resp3.BlobStringBytes{B: word}.MarshalRESP(&o.queued, o.codec)
	}
}

func (o *outbox) flush() {
	const fitsSocketBuffer = 2 << 10
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.writing:
		_, _ = o.queued.WriteTo(&o.backlog)
	case o.queued.Len() <= fitsSocketBuffer:
		_, _ = o.queued.WriteTo(o.socket)
	default:
		o.queued, o.backlog, o.writing = o.backlog, o.queued, true
		go o.drain()
	}
	o.queued.Reset()
}

func (o *outbox) drain() {
	for o.takeBacklog() {
		_, _ = o.leaving.WriteTo(o.socket)
	}
}

func (o *outbox) takeBacklog() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.leaving.Reset()
	o.backlog, o.leaving = o.leaving, o.backlog
	o.writing = o.leaving.Len() > 0
	return o.writing
}
