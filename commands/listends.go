package commands

import "scansh/engine"

var listEndCommands = []Command{
	{
		Name: "LMOVE", Arity: 5, Syntax: "source destination (LEFT|RIGHT) (LEFT|RIGHT)", Flags: grow, run: lmove,
		Summary: "Take an element from an end of one list to an end of another.",
		Example: "RPUSH todo wash cook\nLMOVE todo doing LEFT RIGHT",
	},
	{
		Name: "LMPOP", Arity: -4, Syntax: "numkeys key [key ...] (LEFT|RIGHT) [COUNT count]", Flags: Write, run: lmpop,
		Summary: "Take elements from an end of the first list that has any.",
		Example: "RPUSH later wash cook\nLMPOP 2 urgent later LEFT",
	},
	{
		Name: "LPOP", Arity: -2, Syntax: "key [count]", Flags: Write, run: left.pop,
		Summary: "Take elements from the start of a list.",
		Example: "RPUSH todo wash cook\nLPOP todo",
	},
	{
		Name: "LPUSH", Arity: -3, Syntax: "key element [element ...]", Flags: grow, run: left.push,
		Summary: "Put elements at the start of a list, one after another.",
		Example: "LPUSH todo cook wash",
	},
	{
		Name: "LPUSHX", Arity: -3, Syntax: "key element [element ...]", Flags: grow, run: left.pushIfExists,
		Summary: "Put elements at the start of a list, only if it exists.",
		Example: "RPUSH todo cook\nLPUSHX todo wash",
	},
	{
		Name: "RPOP", Arity: -2, Syntax: "key [count]", Flags: Write, run: right.pop,
		Summary: "Take elements from the end of a list.",
		Example: "RPUSH todo wash cook\nRPOP todo",
	},
	{
		Name: "RPOPLPUSH", Arity: 3, Syntax: "source destination", Flags: grow, run: func(c *call) { moveElement(c, right, left) },
		Summary: "Take one list's last element to the start of another.",
		Example: "RPUSH todo wash cook\nRPOPLPUSH todo doing",
	},
	{
		Name: "RPUSH", Arity: -3, Syntax: "key element [element ...]", Flags: grow, run: right.push,
		Summary: "Put elements at the end of a list.",
		Example: "RPUSH todo wash cook",
	},
	{
		Name: "RPUSHX", Arity: -3, Syntax: "key element [element ...]", Flags: grow, run: right.pushIfExists,
		Summary: "Put elements at the end of a list, only if it exists.",
		Example: "RPUSH todo wash\nRPUSHX todo cook",
	},
}

// A side is an end of a list.
type side bool

const left, right side = false, true

func parseSide(word []byte) side { return choice(word, "LEFT", "RIGHT") == 1 }

func (s side) push(c *call) {
	list := c.list(1)
	s.pushAll(&list, c.args[2:]...)
	c.count(list.Len())
}

func (s side) pushIfExists(c *call) {
	list := c.list(1)
	if list.Exists() {
		s.pushAll(&list, c.args[2:]...)
	}
	c.count(list.Len())
}

func (s side) pushAll(list *engine.Deque, elements ...[]byte) {
	list.Expect(elements...)
	list.Push(s == left, elements...)
}

func (s side) pop(c *call) {
	if len(c.args) > 3 {
		fail(wrongArity(c.command))
	}
	count, counted := optionalCount(c)
	if list := c.list(1); list.Exists() {
		s.popSome(c, &list, count, counted)
	} else {
		c.null(counted)
	}
}

func lmpop(c *call) {
	if k, count, fromEnd := startMultiPop(c, "LEFT", "RIGHT"); count > 0 {
		side(fromEnd).popSome(c, k.List(), count, true)
	}
}

func (s side) popSome(c *call, list *engine.Deque, count int64, asArray bool) {
	from, to := end(capped(count, list.Len()), list.Len(), s == right)
	if asArray {
		c.out.Array(to - from)
	}
	for element := range list.Range(from, to, s == right) {
		c.out.Bulk(element)
	}
	if from < to {
		list.Cut(from, to)
		list.Trim()
	}
}

func lmove(c *call) { moveElement(c, parseSide(c.args[3]), parseSide(c.args[4])) }

// moveElement pushes before it trims, so that a list of one element can turn in place without losing its key.
func moveElement(c *call, out, in side) {
	source := c.list(1)
	if !source.Exists() {
		c.out.Null()
		return
	}
	other := c.list(2)
	target := &other
	if string(c.args[1]) == string(c.args[2]) {
		target = &source
	}
	from, to := end(1, source.Len(), out == right)
	element := append(c.scratch[:0], source.At(from)...)
	source.Cut(from, to)
	in.pushAll(target, element)
	source.Trim()
	c.out.Bulk(element)
}
