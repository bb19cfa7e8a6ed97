package check

import (
	"io"
	"sync"
)

// An outbox sends replies without holding up requests. A client may write a whole pipeline before it reads.
type outbox struct {
	mutex   sync.Mutex
	pending []byte
	wake    chan struct{}
	sending sync.WaitGroup
}

func newOutbox(socket io.Writer) *outbox {
	o := &outbox{wake: make(chan struct{}, 1)}
	o.sending.Go(func() {
		for range o.wake {
			_, _ = socket.Write(o.take()) // The reader sees a broken connection too.
		}
	})
	return o
}

func (o *outbox) add(wire []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.pending = append(o.pending, wire...)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) take() []byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	wire := o.pending
	o.pending = nil
	return wire
}

// close waits until all is sent.
func (o *outbox) close() {
	close(o.wake)
	o.sending.Wait()
}
