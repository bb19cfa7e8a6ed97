package view_test

import (
	"testing"

	"scansh/repl/builtin"
	"scansh/repl/termtest"
	"scansh/repl/view"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	view.Commands = builtin.Commands()
	m.Run()
}
