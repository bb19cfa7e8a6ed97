package argv

import (
	"bytes"
	"io"
)

// ReadFarAhead makes batches large, for a server that takes a round trip to answer each. Call it
// before the first Read, and call stop after the last.
func (r *Reader) ReadFarAhead() (stop func()) {
	const pieces = 8
	g := &gatherer{pieces: make(chan piece, 2*pieces)}
	stopped := make(chan struct{})
	go g.gather(r.in, stopped)
	r.in, r.window = g, pieces*windowSize
	return func() { close(stopped) }
}

// A gatherer reads while nobody asks, since a pipe holds too little to fill a large batch.
type gatherer struct {
	pieces  chan piece
	current piece
}

// A piece is what one read gave.
type piece struct {
	bytes []byte
	err   error
}

func (g *gatherer) gather(in io.Reader, stopped <-chan struct{}) {
	for room := make([]byte, windowSize); ; {
		n, err := in.Read(room)
		select {
		case g.pieces <- piece{bytes.Clone(room[:n]), err}:
		case <-stopped:
			return
		}
		if err != nil {
			return
		}
	}
}

// Read gives what has been gathered, and waits only while that is nothing.
func (g *gatherer) Read(p []byte) (n int, _ error) {
	for {
		copied := copy(p[n:], g.current.bytes)
		n, g.current.bytes = n+copied, g.current.bytes[copied:]
		switch {
		case len(g.current.bytes) > 0:
			return n, nil
		case g.current.err != nil, n > 0 && len(g.pieces) == 0:
			return n, g.current.err
		}
		g.current = <-g.pieces
	}
}
