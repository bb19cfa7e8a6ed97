package commands

import (
	"scansh/commands/reply"
	"scansh/engine"
)

// A call is what a handler works with: the words of one command, and where its reply goes.
type call struct {
	*Session
	command *Command
	args    [][]byte // args[0] is the command's name
	out     *reply.Buffer
}

// A failure is an error reply. Nearly every argument can be wrong, so a handler does not pass errors
// up: it calls fail, which unwinds to the session. A handler checks everything before it writes.
type failure string

const (
	errSyntax      failure = "ERR syntax error"
	errNotInteger  failure = "ERR value is not an integer or out of range"
	errWrongType   failure = "WRONGTYPE Operation against a key holding the wrong kind of value"
	errOutOfMemory failure = "OOM command not allowed when used memory > 'maxmemory'."
)

func fail(f failure) { panic(f) }

// catch, when deferred, hands a failure to handle. Any other panic is a bug, and goes on.
func catch(handle func(failure)) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		handle(caught)
	default:
		panic(caught)
	}
}

// key looks up the key named by argument i, which must be missing or of type t.
func (c *call) key(i int, t engine.Type) engine.Key {
	k := c.db.Key(c.args[i])
	if k.Exists() && k.Type() != t {
		fail(errWrongType)
	}
	return k
}

// collection is key for a hash, set or sorted set.
func (c *call) collection(i int, t engine.Type) engine.Collection {
	k := c.key(i, t)
	return *k.Collection(t)
}

func integer(word []byte) int64 {
	n, ok := engine.ParseInt(word)
	if !ok {
		fail(errNotInteger)
	}
	return n
}
