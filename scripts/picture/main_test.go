package main

import (
	"os"
	"os/exec"
	"testing"

	"scansh/repl/termtest"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	m.Run()
}

func TestPictureIsCurrent(t *testing.T) {
	want, err := picture(exec.Command(termtest.Binary(t)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/walk.svg"); err != nil || string(got) != want {
		t.Errorf("run: go run ./scripts/picture > docs/walk.svg (%v)", err)
	}
}
