package main

import (
	"errors"
	"os"
	"testing"

	"github.com/creack/pty"

	"scansh/repl/tests/termtest"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

func TestPictureIsCurrent(t *testing.T) {
	frames, err := record(termtest.Binary(t), t.TempDir(), 80, 24, shrink)
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("needs a pseudo-terminal")
	} else if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/shrink.svg"); err != nil || string(got) != animate(frames) {
		t.Errorf("run: go run ./scripts/picture > docs/shrink.svg (%v)", err)
	}
}
