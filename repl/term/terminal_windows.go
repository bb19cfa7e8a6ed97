package term

import (
	"os"

	"github.com/mattn/go-colorable"
	"golang.org/x/term"
)

// makeRaw also has the console speak escape sequences, in both directions.
func makeRaw(in *os.File) error {
	colorable.EnableColorsStdout(nil)
	_, err := term.MakeRaw(int(in.Fd()))
	return err
}

func watchedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

func (t *Terminal) onSignal(os.Signal) { t.input.add(event{key: keyInterrupt}) }

// suspend does nothing: Windows has no job control.
func (t *Terminal) suspend() {}
