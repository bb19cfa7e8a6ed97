package remote

import (
	"testing"

	"scansh/commands/redistest"
)

func TestEveryBlockingCommandMayBlock(t *testing.T) {
	for _, program := range []string{"redis-server", "valkey-server"} {
		blocking := 0
		for _, entry := range redistest.StartProgram(t, program).Dial(t).Do("COMMAND").Values() {
			name := entry.Values()[0].Text()
			if !parseCommandInfo(entry).blocks {
				continue
			}
			blocking++
			if !mayBlock(split(name + " BLOCK")) {
				t.Errorf("%s: %s would time out", program, name)
			}
		}
		if blocking == 0 {
			t.Errorf("%s has no blocking command", program)
		}
	}
}
