package commands

import (
	"iter"
	"math"

	"scansh/engine"
)

const (
	trimSyntax = "MAXLEN [=|~] length|MINID [=|~] id"
	twoEntries = "XADD events 1-0 kind login\nXADD events 2-0 kind logout\n"
)

var streamCommands = []Command{
	{
		Name: "XADD", Arity: -5, Flags: grow, run: xadd, vet: func(c *call) { parseXAdd(c) },
		Syntax:  "key [NOMKSTREAM] [" + trimSyntax + "] [LIMIT count] (*|id) field value [field value ...]",
		Summary: "Append an entry to a stream; * takes its ID from the clock.",
		Example: "XADD events * kind login\nXADD events MAXLEN 1000 * kind logout",
	},
	{
		Name: "XDEL", Arity: -3, Syntax: "key id [id ...]", Flags: Write, run: xdel,
		Summary: "Remove entries from a stream.",
		Example: twoEntries + "XDEL events 1-0",
	},
	{
		Name: "XLEN", Arity: 2, Syntax: "key", run: xlen,
		Summary: "Count the entries of a stream.",
		Example: twoEntries + "XLEN events",
	},
	{
		Name: "XRANGE", Arity: -4, Syntax: "key start end [COUNT count]", run: func(c *call) { readEntries(c, c.args[2], c.args[3], false) },
		Summary: "Read the entries between two IDs; - and + are the stream's ends.",
		Example: twoEntries + "XRANGE events - + COUNT 10",
	},
	{
		Name: "XREAD", Arity: -4, Syntax: "[COUNT count] STREAMS key [key ...] id [id ...]", run: xread, vet: func(c *call) { parseXRead(c) },
		Summary: "Read the entries that follow an ID, in one stream or several.",
		Example: twoEntries + "XREAD STREAMS events 1-0",
	},
	{
		Name: "XREVRANGE", Arity: -4, Syntax: "key end start [COUNT count]", run: func(c *call) { readEntries(c, c.args[3], c.args[2], true) },
		Summary: "Read the entries between two IDs, the newest first.",
		Example: twoEntries + "XREVRANGE events + - COUNT 1",
	},
	{
		Name: "XSETID", Arity: -3, Syntax: "key id [ENTRIESADDED count] [MAXDELETEDID id]", Flags: grow, run: xsetID,
		Summary: "Set the ID that a stream's next entry must follow.",
		Example: twoEntries + "XSETID events 100-0",
	},
	{
		Name: "XTRIM", Arity: -4, Syntax: "key (" + trimSyntax + ") [LIMIT count]", Flags: Write, run: xtrim, vet: func(c *call) { parseXTrim(c) },
		Summary: "Remove a stream's oldest entries; with ~, some may stay.",
		Example: twoEntries + "XTRIM events MAXLEN 1",
	},
}

// stream is key for a stream.
func (c *call) stream(i int) engine.Log { return engine.Log{Key: c.key(i, engine.Stream)} }

func xadd(c *call) {
	const largestEntry = 1 << 30
	o, request, words := parseXAdd(c)
	stream := c.stream(1)
	if o.mustExist && !stream.Exists() {
		c.out.Null()
		return
	}
	id := request.after(stream.Marks().Last, &c.Engine.Clock)
	if totalLength(words, 1) > largestEntry {
		fail("ERR Elements are too large to be stored")
	}
	stream.Add(id, words)
	if o.trims {
		stream.Trim(o.Cutoff)
	}
	c.out.Bulk(id.Append(c.scratch[:0]))
}

func xtrim(c *call) {
	o := parseXTrim(c)
	stream := c.stream(1)
	c.count(stream.Trim(o.Cutoff))
}

func xlen(c *call) {
	stream := c.stream(1)
	c.count(stream.Len())
}

func xdel(c *call) {
	stream, removed := c.stream(1), 0
	if !stream.Exists() {
		c.count(0)
		return
	}
	for _, word := range c.args[2:] {
		parseID(word, 0) // One bad ID must leave every entry in place.
	}
	for _, word := range c.args[2:] {
		if stream.Remove(parseID(word, 0)) {
			removed++
		}
	}
	c.count(removed)
}

func xsetID(c *call) {
	last, added := parseID(c.args[2], 0), int64(-1)
	var lastDeleted engine.StreamID
	for rest := options(c.args[3:]); rest.more(); {
		switch {
		case rest.take("ENTRIESADDED", 1):
			added = integer(rest.next())
			if added < 0 {
				fail("ERR entries_added must be positive")
			}
		case rest.take("MAXDELETEDID", 1):
			lastDeleted = parseID(rest.next(), 0)
			if last.Less(lastDeleted) {
				fail("ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
			}
		default:
			fail(errSyntax)
		}
	}
	stream := c.stream(1)
	marks := stream.Marks()
	switch {
	case !stream.Exists():
		fail(errNoSuchKey)
	case last.Less(marks.LastDeleted):
		fail("ERR The ID specified in XSETID is smaller than current max_deleted_entry_id")
	case last.Less(stream.Top()):
		fail("ERR The ID specified in XSETID is smaller than the target stream top item")
	case added >= 0 && added < int64(stream.Len()):
		fail("ERR The entries_added specified in XSETID is smaller than the target stream length")
	}
	marks.Last = last
	if added >= 0 {
		marks.Added = uint64(added)
	}
	if lastDeleted != (engine.StreamID{}) {
		marks.LastDeleted = lastDeleted
	}
	stream.SetMarks(marks)
	c.ok()
}

func readEntries(c *call, start, end []byte, reverse bool) {
	from, to, count := parseEnd(start, true), parseEnd(end, false), int64(math.MaxInt64)
	rest := options(c.args[4:])
	for rest.take("COUNT", 1) {
		count = integer(rest.next())
	}
	rest.end()
	stream := c.stream(1)
	if stream.Exists() && count <= 0 {
		c.out.NullArray()
		return
	}
	replyEntries(c, stream.Range(from, to, reverse), count)
}

// replyEntries replies with up to count entries, or with all if count is not positive.
func replyEntries(c *call, entries iter.Seq2[engine.StreamID, [][]byte], count int64) {
	start, written := c.out.Len(), 0
	for id, words := range entries {
		c.out.Array(2)
		c.out.Bulk(id.Append(c.scratch[:0]))
		c.out.Words(words)
		written++
		if int64(written) == count {
			break
		}
	}
	c.out.InsertArray(start, written)
}

func xread(c *call) {
	type read struct {
		stream engine.Log
		after  engine.StreamID
	}
	count, firstKey := parseXRead(c)
	streams := (len(c.args) - firstKey) / 2
	var reads []read
	for i := firstKey; i < firstKey+streams; i++ {
		stream := c.stream(i)
		if after := readPosition(&stream, c.args[i+streams]); after.Less(stream.Top()) {
			reads = append(reads, read{stream, after})
		}
	}
	start := c.out.Len()
	switch {
	case reads == nil:
		c.out.NullArray()
	case c.out.RESP3:
		c.out.Map(len(reads))
	default:
		c.out.Array(len(reads))
	}
	for _, r := range reads {
		if c.out.Len()-start > c.longest() { // A call can name one stream any number of times.
			fail(c.replyTooLong())
		}
		if !c.out.RESP3 {
			c.out.Array(2)
		}
		c.out.Bulk(r.stream.Name())
		replyEntries(c, r.stream.Range(r.after.Next(), engine.GreatestID, false), count)
	}
}

// readPosition returns the ID after which XREAD reads.
func readPosition(stream *engine.Log, word []byte) engine.StreamID {
	switch {
	case Is(word, "$"):
		return stream.Marks().Last
	case Is(word, "+"):
		return stream.Top().Previous() // With no entry, this wraps to the greatest ID.
	case Is(word, ">"):
		fail("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")
	}
	return parseID(word, 0)
}
