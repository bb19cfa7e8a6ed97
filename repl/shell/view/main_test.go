package view_test

import (
	"testing"

	"scansh/repl/shell/builtin"
	"scansh/repl/shell/view"
	"scansh/repl/tests/termtest"
)

func TestMain(m *testing.M) {
	defer termtest.RemoveBinary()
	view.Commands = builtin.Commands()
	m.Run()
}
