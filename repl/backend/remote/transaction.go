package remote

import (
	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A transaction is what a server holds for one connection between WATCH or MULTI and EXEC.
type transaction struct {
	node     string // where it is held; empty if there is none
	watching bool
	open     bool
	commands [][][]byte // on a cluster, all that was sent since MULTI
	queued   int        // how many commands the server has accepted
	changes  []queuedChange
}

// A queuedChange is a SELECT, AUTH or HELLO that takes effect at EXEC.
type queuedChange struct {
	position int
	words    [][]byte
}

// holds reports whether a command must go to the transaction's node.
func (t *transaction) holds(v verb) bool {
	return t.open || t.watching && (v == multi || v == watch || v == unwatch || v.changesSession())
}

// mayRedirect reports whether a command can go to another node. A WATCH cannot be taken along, and
// a transaction in which something failed must stay where it will be aborted.
func (t *transaction) mayRedirect(v verb) bool {
	if t.open {
		return !t.watching && t.queued == len(t.commands)
	}
	return !t.watching || v != watch
}

func (t *transaction) noteQueued(v verb, words [][]byte) {
	if v.changesSession() {
		t.changes = append(t.changes, queuedChange{t.queued, argv.Clone(words)})
	}
	t.queued++
}

// changesMade returns the queued changes that the reply to EXEC shows to have worked.
func (t *transaction) changesMade(answer reply.Reader) (commands [][][]byte) {
	if len(t.changes) == 0 {
		return nil
	}
	results := answer.Values()
	for _, change := range t.changes {
		if change.position < len(results) && !results[change.position].IsError() {
			commands = append(commands, change.words)
		}
	}
	return commands
}
