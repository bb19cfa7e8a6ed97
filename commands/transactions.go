package commands

import (
	"slices"
	"strings"

	"scansh/commands/reply"
)

var transactionCommands = []Command{
	{
		Name: "DISCARD", Arity: 1, Flags: immediate, run: discard,
		Summary: "Drop the commands queued since MULTI.",
		Example: "MULTI\nINCR visits\nDISCARD",
	},
	{
		Name: "EXEC", Arity: 1, Flags: Write | immediate, run: exec,
		Summary: "Run the commands queued since MULTI, as one step.",
		Example: "MULTI\nINCR visits\nINCR visits\nEXEC",
	},
	{
		Name: "MULTI", Arity: 1, Flags: immediate, run: multi,
		Summary: "Start queuing commands for EXEC.",
		Example: "MULTI\nSET a 1\nEXEC",
	},
	{
		Name: "UNWATCH", Arity: 1, run: unwatch,
		Summary: "Stop watching all keys.",
		Example: "WATCH stock\nUNWATCH",
	},
	{
		Name: "WATCH", Arity: -2, Syntax: "key [key ...]", Flags: immediate, run: watch,
		Summary: "Make the next EXEC do nothing if any of these keys changes first.",
		Example: "WATCH stock\nSET stock 4\nMULTI\nDECR stock\nEXEC",
	},
}

// A transaction is the commands queued since MULTI.
type transaction struct {
	commands []*Command
	words    reply.Buffer // a copy of each command's words, as an array
	doomed   bool         // a command was refused, so EXEC will be
}

func (t *transaction) clone() *transaction {
	if t == nil {
		return nil
	}
	clone := &transaction{commands: slices.Clone(t.commands), doomed: t.doomed}
	clone.words.Raw(t.words.Reader())
	return clone
}

func (s *Session) enqueue(command *Command, words [][]byte, out *reply.Buffer) {
	if why := s.objection(command, words); why != "" {
		s.refuse(command, why, out)
		return
	}
	t := s.transaction
	t.commands = append(t.commands, command)
	t.words.Words(words)
	out.Status("QUEUED")
}

// objection says why a command cannot be queued, if it cannot. What needs a real server is caught now,
// or the transaction would run with a part missing. Any other failure waits for EXEC, as in Redis.
func (s *Session) objection(command *Command, words [][]byte) (why failure) {
	e := s.Engine
	if !e.MayHold(s.transaction.words.Len()) || command.Flags&allocates != 0 && e.OutOfMemory() {
		return errOutOfMemory
	}
	if command.vet != nil {
		defer catch(func(f failure) {
			if strings.HasSuffix(string(f), needsServerEnding) {
				why = f
			}
		})
		s.call = call{Session: s, command: command, args: words, out: &reply.Buffer{}}
		command.vet(&s.call)
	}
	return ""
}

// refuse replies to a command that was not even started, which dooms a transaction. The command is nil
// if it is unknown.
func (s *Session) refuse(command *Command, why failure, out *reply.Buffer) {
	if command != nil && command.Name == "EXEC" {
		s.endTransaction()
		why = "EXECABORT Transaction discarded because of: " + failure(strings.TrimPrefix(string(why), "ERR "))
	} else if s.transaction != nil {
		s.transaction.doomed = true
	}
	out.Error(string(why))
}

func (s *Session) endTransaction() {
	s.transaction = nil
	s.Engine.Unwatch()
}

func multi(c *call) {
	if c.InTransaction() {
		fail("ERR MULTI calls can not be nested")
	}
	c.transaction = &transaction{}
	c.ok()
}

func discard(c *call) {
	if !c.InTransaction() {
		fail("ERR DISCARD without MULTI")
	}
	c.endTransaction()
	c.ok()
}

func exec(c *call) {
	t := c.transaction
	if t == nil {
		fail("ERR EXEC without MULTI")
	}
	if c.Engine.OutOfMemory() && slices.ContainsFunc(t.commands, func(q *Command) bool { return q.Flags&allocates != 0 }) {
		c.refuse(c.command, errOutOfMemory, c.out)
		return
	}
	overtaken := c.Engine.WatchBroken()
	c.endTransaction()
	switch {
	case t.doomed:
		fail("EXECABORT Transaction discarded because of previous errors.")
	case overtaken:
		c.out.NullArray()
	default:
		c.runQueue(t, c.out)
	}
}

// runQueue runs every command. Once the reply is past its limit, an error stands in for each long part.
func (s *Session) runQueue(t *transaction, out *reply.Buffer) {
	var words [][]byte
	start, queue := out.Len(), t.words.Reader()
	out.Array(len(t.commands))
	for _, command := range t.commands {
		words = words[:0]
		for range queue.Next().Len {
			words = append(words, queue.Next().Text)
		}
		before := out.Len()
		s.run(command, words, out)
		if before-start > s.longest() && out.Len()-before > len(errLongReply) {
			out.Truncate(before)
			out.Error(string(s.replyTooLong()))
		}
	}
}

func watch(c *call) {
	if c.InTransaction() {
		fail("ERR WATCH inside MULTI is not allowed")
	}
	for _, name := range c.args[1:] {
		k := c.db.Key(name)
		if !k.Watch() {
			fail(errOutOfMemory)
		}
	}
	c.ok()
}

func unwatch(c *call) {
	c.Engine.Unwatch()
	c.ok()
}
