package term

import (
	"context"
	"errors"
)

// driverLimit is the length at which Linux's terminal driver silently cuts a line.
const driverLimit = 4095

// errLineCut is what ReadLine returns for a line that a plain terminal may have shortened.
var errLineCut = errors.New("this terminal cuts lines at 4095 bytes; put the command in a file")

// readPlain is ReadLine without a single escape sequence.
func (t *Terminal) readPlain(ctx context.Context, prompt Prompt) (Input, error) {
	var line []byte
	for label := prompt.Label; ; label = continuation(prompt.Label) {
		t.write(label)
		row, err := t.readPlainRow(ctx)
		if err != nil {
			return Input{}, err
		}
		line = append(line, row...)
		if len(line) == 0 && len(prompt.Default) > 0 {
			t.write(label + string(prompt.Default) + "\n")
			return Input{Text: prompt.Default}, nil
		}
		if prompt.Unfinished == nil || !prompt.Unfinished(line) {
			return Input{Text: line}, nil
		}
		line = append(line, '\n')
	}
}

func (t *Terminal) readPlainRow(ctx context.Context) ([]byte, error) {
	for {
		e, err := t.events.take(ctx)
		if e.Key == KeyInterrupt {
			err = ErrInterrupted
		}
		switch {
		case err != nil:
			t.write("\n")
			return nil, err
		case len(e.Text) >= driverLimit:
			return nil, errLineCut
		case e.Key == keyLine:
			return e.Text, nil
		}
	}
}
