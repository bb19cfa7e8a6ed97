package term

import (
	"io"
	"os"

	"golang.org/x/term"
)

// ReadPassword shows label on the terminal, and reads a line from it unseen. It returns io.EOF after
// Ctrl-C or Ctrl-D.
func ReadPassword(in *os.File, label string) (string, error) {
	out, err := openScreen()
	if err != nil {
		return "", err
	}
	var d device
	if err := d.open(in, out, unseen); err != nil {
		return "", err
	}
	defer d.close()
	return term.NewTerminal(unbuffered{in, out}, "").ReadPassword(label)
}

// unbuffered reads a byte at a time, which leaves what follows a password for the prompt.
type unbuffered struct {
	in io.Reader
	io.Writer
}

func (u unbuffered) Read(p []byte) (int, error) { return u.in.Read(p[:min(1, len(p))]) }
