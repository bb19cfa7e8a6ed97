package term

import (
	"bufio"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/muesli/cancelreader"
)

// input reads the terminal all the time, and queues what it reads until a line is wanted.
type input struct {
	source  *source
	suspend func()

	mu      sync.Mutex
	arrived *sync.Cond
	queue   []event
	closed  bool
	stop    context.CancelFunc // ends the running command; nil while a line is being read
}

func newInput(file *os.File, suspend func()) (*input, error) {
	reader, err := cancelreader.NewReader(file)
	in := &input{source: &source{file: file, reader: reader}, suspend: suspend}
	in.arrived = sync.NewCond(&in.mu)
	return in, err
}

func (in *input) run(wholeLines bool) {
	d := decoder{in: bufio.NewReaderSize(in.source, 64<<10)}
	next := d.next
	if wholeLines {
		next = d.nextLine
	}
	for {
		e, err := next()
		if err != nil {
			in.add(event{key: keyClosed})
			return
		}
		in.add(e)
	}
}

func (in *input) add(e event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	last := len(in.queue) - 1
	switch {
	case e.key == keyClosed:
		in.closed = true
	case e.key == keyInterrupt && in.stop != nil:
		in.stop()
		in.queue = nil // what was typed ahead counted on the command finishing
	case e.key == keySuspend && in.stop != nil:
		in.suspend()
	case e.key == keyText && last >= 0 && in.queue[last].key == keyText:
		in.queue[last].text = append(in.queue[last].text, e.text...)
	default:
		in.queue = append(in.queue, e)
	}
	in.arrived.Signal()
}

// take waits for the next event.
func (in *input) take() event {
	in.mu.Lock()
	defer in.mu.Unlock()
	for len(in.queue) == 0 {
		if in.closed {
			return event{key: keyClosed}
		}
		in.arrived.Wait()
	}
	e := in.queue[0]
	in.queue[0], in.queue = event{}, in.queue[1:]
	return e
}

func (in *input) idle() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.queue) == 0
}

// setAside makes way for a question in the middle of a command: what was typed ahead is no answer
// to it. The function returned puts things back.
func (in *input) setAside() (restore func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	queue, stop := in.queue, in.stop
	in.queue, in.stop = nil, nil
	return func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.queue, in.stop = append(queue, in.queue...), stop
	}
}

// Interruptible returns the context for one command, which Ctrl-C cancels. Call done when the
// command has ended.
func (t *Terminal) Interruptible(parent context.Context) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(parent)
	in := t.input
	in.mu.Lock()
	defer in.mu.Unlock()
	in.stop = cancel
	if len(in.queue) > 0 && in.queue[0].key == keyInterrupt { // it came on the heels of Enter
		in.queue = in.queue[1:]
		cancel()
	}
	return ctx, func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.stop = nil
		cancel()
	}
}

// A source is the terminal's bytes. It can be paused, so that another program gets them all.
type source struct {
	file   *os.File
	paused sync.Mutex // held from pause to resume
	reader cancelreader.CancelReader
}

func (s *source) Read(p []byte) (int, error) {
	for {
		n, err := s.reader.Read(p)
		if !errors.Is(err, cancelreader.ErrCanceled) {
			return n, err
		}
		if err := s.reopen(); err != nil {
			return 0, err
		}
	}
}

// reopen waits for the pause to end, and replaces the reader, which is good for one Cancel only.
func (s *source) reopen() error {
	s.paused.Lock()
	defer s.paused.Unlock()
	reader, err := cancelreader.NewReader(s.file)
	if err == nil {
		_ = s.reader.Close()
		s.reader = reader
	}
	return err
}

func (s *source) pause() {
	s.paused.Lock()
	s.reader.Cancel()
}

func (s *source) resume() { s.paused.Unlock() }
