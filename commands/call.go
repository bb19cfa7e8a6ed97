package commands

import (
	"fmt"

	"scansh/commands/reply"
	"scansh/engine"
)

// A call is what a handler works with: the words of one command, and where its reply goes. Its methods
// are what all families need. A helper for one family is a function that takes the call.
type call struct {
	*Session
	command *Command
	args    [][]byte // args[0] is the command's name
	out     *reply.Buffer
}

// A failure is an error reply. Nearly every argument can be wrong, so a handler does not pass errors
// up: it calls fail, which unwinds to the session. A handler checks everything before it changes data.
type failure string

const (
	errSyntax      failure = "ERR syntax error"
	errNotInteger  failure = "ERR value is not an integer or out of range"
	errWrongType   failure = "WRONGTYPE Operation against a key holding the wrong kind of value"
	errNotFloat    failure = "ERR value is not a valid float"
	errNegative    failure = "ERR value is out of range, must be positive"
	errNoSuchKey   failure = "ERR no such key"
	errOutOfMemory failure = "OOM command not allowed when used memory > 'maxmemory'."
)

func fail(f failure) { panic(f) }

func failf(format string, values ...any) { fail(failure(fmt.Sprintf(format, values...))) }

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
func (c *call) key(i int, t engine.Type) (k engine.Key) {
	k.Open(c.db, c.args[i])
	needType(&k, t)
	return k
}

// collection is key for a hash, set or sorted set.
func (c *call) collection(i int, t engine.Type) (collection engine.Collection) {
	collection.Open(c.db, c.args[i], t)
	needType(&collection.Key, t)
	return collection
}

func needType(k *engine.Key, t engine.Type) {
	if k.Exists() && k.Type() != t {
		fail(errWrongType)
	}
}

// ok, count and yesNo write the commonest replies.
func (c *call) ok()         { c.out.Status("OK") }
func (c *call) count(n int) { c.out.Int(int64(n)) }

func (c *call) yesNo(yes bool) {
	if yes {
		c.out.Int(1)
	} else {
		c.out.Int(0)
	}
}

func (c *call) bulkOrNull(text []byte, found bool) {
	if found {
		c.out.Bulk(text)
	} else {
		c.out.Null()
	}
}

func (c *call) scoreOrNull(score float64, found bool) {
	if found {
		c.out.Double(score)
	} else {
		c.out.Null()
	}
}

// needPairs refuses a call unless the words from position i on come in twos.
func (c *call) needPairs(i int) {
	if (len(c.args)-i)%2 != 0 {
		fail(wrongArity(c.command))
	}
}

// null writes the absence of a string or of an array, which differ in RESP2.
func (c *call) null(ofArray bool) {
	if ofArray {
		c.out.NullArray()
	} else {
		c.out.Null()
	}
}
