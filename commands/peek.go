package commands

import (
	"math"

	"scansh/commands/reply"
)

// Peek runs a read that the user did not ask for. It is never queued, lets no time pass and
// removes no expired key.
func (s *Session) Peek(words [][]byte, out *reply.Buffer) {
	command, refusal := s.resolve(words)
	if len(words) == 3 && Is(words[0], "XINFO") && Is(words[1], "STREAM") {
		command, refusal = &streamInfo, ""
	}
	if refusal != "" {
		out.Error(string(refusal))
		return
	}
	s.Engine.Looking = true
	defer func() { s.Engine.Looking = false }()
	s.run(command, words, out)
}

// streamInfo is as much of XINFO STREAM as an export reads. The rest describes Redis's own layout,
// so users are sent to a real server for that command.
var streamInfo = Command{Name: "XINFO STREAM", run: func(c *call) {
	stream := c.stream(2)
	if !stream.Exists() {
		fail(errNoSuchKey)
	}
	marks := stream.Marks()
	c.out.Map(5)
	c.out.BulkString("length")
	c.out.Int(int64(stream.Len()))
	c.out.BulkString("last-generated-id")
	c.out.Bulk(marks.Last.Append(nil))
	c.out.BulkString("max-deleted-entry-id")
	c.out.Bulk(marks.LastDeleted.Append(nil))
	c.out.BulkString("entries-added")
	c.out.Int(int64(min(marks.Added, math.MaxInt64)))
	c.out.BulkString("groups")
	c.out.Int(0)
}}
