package term

import (
	"errors"
	"io"
)

// driverLimit is the length at which Linux's terminal driver silently cuts a line.
const driverLimit = 4095

// errLineCut is what ReadLine returns for a line that a plain terminal may have shortened.
var errLineCut = errors.New("this terminal cuts lines at 4095 bytes; put the command in a file")

// readPlain is ReadLine without a single escape sequence.
func (t *Terminal) readPlain(prompt Prompt) (Input, error) {
	var line []byte
	for label := prompt.Label; ; label = continuation(prompt.Label) {
		t.write(label)
		row, err := t.readPlainRow()
		if err != nil {
			return Input{}, err
		}
		if line = append(line, row...); len(line) == 0 {
			if len(prompt.Default) > 0 {
				t.write(label + string(prompt.Default) + "\n")
			}
			return Input{Text: prompt.Default}, nil
		}
		if prompt.Unfinished == nil || !prompt.Unfinished(line) {
			return Input{Text: line}, nil
		}
		line = append(line, '\n')
	}
}

func (t *Terminal) readPlainRow() ([]byte, error) {
	for {
		switch e := t.input.take(); {
		case e.key == keyInterrupt:
			t.write("\n")
			return nil, ErrInterrupted
		case e.key == keyClosed:
			t.write("\n")
			return nil, io.EOF
		case len(e.text) >= driverLimit:
			return nil, errLineCut
		case e.key == keyLine:
			return e.text, nil
		}
	}
}
