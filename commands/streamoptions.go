package commands

import (
	"bytes"
	"math"

	"scansh/engine"
)

// This file reads the arguments of the commands in streams.go.

const errBadID failure = "ERR Invalid stream ID specified as stream command argument"

// parseID reads an ID. If the sequence number is left out, it is missingSeq.
func parseID(word []byte, missingSeq uint64) engine.StreamID {
	const longest = 127
	msText, seqText, hasSeq := bytes.Cut(cString(word), []byte("-"))
	ms, ok := ParseCursor(msText) // Redis reads both kinds of number in the same lenient way.
	seq := missingSeq
	if ok && hasSeq {
		seq, ok = ParseCursor(seqText)
	}
	if !ok || len(word) > longest {
		fail(errBadID)
	}
	return engine.StreamID{Ms: ms, Seq: seq}
}

// parseEnd reads one end of a range of IDs, and returns the outermost ID that is within it.
func parseEnd(word []byte, isStart bool) engine.StreamID {
	excluded, isOpen := bytes.CutPrefix(word, []byte("("))
	switch {
	case Is(word, "-"):
		return engine.StreamID{}
	case Is(word, "+"):
		return engine.GreatestID
	case isStart && !isOpen:
		return parseID(word, 0)
	case !isOpen:
		return parseID(word, math.MaxUint64)
	case isStart:
		id := parseID(excluded, 0)
		if id == engine.GreatestID {
			fail("ERR invalid start ID for the interval")
		}
		return id.Next()
	}
	id := parseID(excluded, math.MaxUint64)
	if id == (engine.StreamID{}) {
		fail("ERR invalid end ID for the interval")
	}
	return id.Previous()
}

// An idRequest is the ID that XADD was given, in which a star may leave parts to the stream.
type idRequest struct {
	engine.StreamID
	freeMs, freeSeq bool
}

func parseIDRequest(word []byte) idRequest {
	if Is(word, "*") {
		return idRequest{freeMs: true, freeSeq: true}
	}
	if ms, seq, _ := bytes.Cut(word, []byte("-")); Is(seq, "*") {
		return idRequest{StreamID: parseID(ms, 0), freeSeq: true}
	}
	return idRequest{StreamID: parseID(word, 0)}
}

// after returns the ID for an entry that follows last.
func (r idRequest) after(last engine.StreamID, clock *engine.Clock) engine.StreamID {
	if last == engine.GreatestID {
		fail("ERR The stream has exhausted the last possible ID, unable to add more items")
	}
	id := r.StreamID
	if r.freeMs {
		id.Ms = uint64(clock.Now())
	}
	switch {
	case last.Less(id):
		return id
	case !r.freeMs && (!r.freeSeq || last.Next().Ms != id.Ms):
		fail("ERR The ID specified in XADD is equal or smaller than the target stream top item")
	}
	return last.Next()
}

// trimOptions are the options of XADD or XTRIM.
type trimOptions struct {
	engine.Cutoff
	trims, limited bool
	mustExist      bool
}

// take reads one such option, if it comes next.
func (o *trimOptions) take(rest *options, adding bool) bool {
	switch word := (*rest)[0]; {
	case rest.take("MAXLEN", 1), rest.take("MINID", 1):
		o.takeThreshold(rest, Is(word, "MINID"))
	case rest.take("LIMIT", 1):
		o.Most, o.limited = integer(rest.next()), true
		if o.Most < 0 {
			fail("ERR The LIMIT argument must be >= 0.")
		}
	case adding && rest.take("NOMKSTREAM", 0):
		o.mustExist = true
	case rest.take("KEEPREF", 0), rest.take("DELREF", 0), rest.take("ACKED", 0),
		adding && rest.take("IDMPAUTO", 1), adding && rest.take("IDMP", 2):
		fail(needsServer("the option " + string(bytes.ToUpper(word))))
	default:
		return false
	}
	return true
}

func (o *trimOptions) takeThreshold(rest *options, byID bool) {
	if o.trims {
		fail("ERR syntax error, MAXLEN and MINID options at the same time are not compatible")
	}
	o.trims, o.ByID, o.WholeNodes = true, byID, rest.take("~", 1)
	if !o.WholeNodes {
		rest.take("=", 1)
	}
	if byID {
		o.MinID = parseID(rest.next(), 0)
		return
	}
	o.MaxLen = integer(rest.next())
	if o.MaxLen < 0 {
		fail("ERR The MAXLEN argument must be >= 0.")
	}
}

// finish checks the options against each other, and fills in the limit.
func (o *trimOptions) finish(adding bool) {
	const defaultLimit = 10_000
	switch {
	case o.Most != 0 && !o.trims:
		fail("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy")
	case !adding && !o.trims:
		fail("ERR syntax error, XTRIM must be called with a trimming strategy")
	case o.limited && !o.WholeNodes:
		fail("ERR syntax error, LIMIT cannot be used without the special ~ option")
	case !o.limited && o.WholeNodes:
		o.Most = defaultLimit
	}
}

// parseXAdd returns the options, the ID, and the fields and values in turn.
func parseXAdd(c *call) (o trimOptions, id idRequest, words [][]byte) {
	rest := options(c.args[2:])
	for rest.more() {
		if !o.take(&rest, true) {
			id = parseIDRequest(rest.next())
			break
		}
	}
	o.finish(true)
	if len(rest) == 0 || len(rest)%2 != 0 {
		fail(wrongArity(c.command))
	}
	if id == (idRequest{}) {
		fail("ERR The ID specified in XADD must be greater than 0-0")
	}
	return o, id, rest
}

func parseXTrim(c *call) (o trimOptions) {
	for rest := options(c.args[2:]); rest.more(); {
		if !o.take(&rest, false) {
			fail(errSyntax)
		}
	}
	o.finish(false)
	return o
}

// parseXRead returns the most entries to read from each stream, and the position of the first key.
func parseXRead(c *call) (count int64, firstKey int) {
	for rest := options(c.args[1:]); ; {
		switch word := rest; {
		case rest.take("COUNT", 1):
			count = integer(rest.next())
		case rest.take("BLOCK", 1):
			fail(needsServer("XREAD with BLOCK"))
		case rest.take("GROUP", 2), rest.take("NOACK", 0), rest.take("CLAIM", 1):
			failf("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", bytes.ToUpper(word[0]))
		case !rest.take("STREAMS", 1):
			fail(errSyntax)
		case len(rest)%2 != 0:
			fail("ERR Unbalanced 'xread' list of streams: for each stream key an ID, '+', or '$' must be specified.")
		default:
			return count, len(c.args) - len(rest)
		}
	}
}
