package term

import (
	"bufio"
	"errors"
	"os"

	"github.com/muesli/cancelreader"
)

// A keyboard reads the terminal in the background until it is stopped.
type keyboard struct {
	reader  cancelreader.CancelReader
	stopped chan struct{}
}

// listen passes each event to deliver. Unless the terminal is raw, the events are whole lines. It
// returns nil, after keyClosed, if the terminal cannot be read.
func listen(in *os.File, raw bool, deliver func(Event)) *keyboard {
	reader, err := openKeyboard(in, func() { deliver(Event{Key: KeyResize}) })
	if err != nil {
		deliver(Event{Key: keyClosed})
		return nil
	}
	k := &keyboard{reader: reader, stopped: make(chan struct{})}
	d := decoder{in: bufio.NewReaderSize(reader, 64<<10)}
	next := d.nextLine
	if raw {
		next = d.next
	}
	go k.run(next, deliver)
	return k
}

func (k *keyboard) run(next func() (Event, error), deliver func(Event)) {
	e, err := next()
	for err == nil {
		deliver(e)
		e, err = next()
	}
	if !errors.Is(err, cancelreader.ErrCanceled) {
		deliver(Event{Key: keyClosed})
	}
	<-k.stopped // stop needs the reader open
	_ = k.reader.Close()
}

// stop leaves whatever is typed from now on for the next program that reads the terminal.
func (k *keyboard) stop() {
	k.reader.Cancel()
	close(k.stopped)
}
