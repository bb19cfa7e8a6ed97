package commands

import (
	"bytes"
	"math"
	"strconv"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
)

var scanCommands = []Command{
	{
		Name: "SCAN", Arity: -2, Syntax: "cursor [MATCH pattern] [COUNT count] [TYPE type]", run: scan,
		Summary: "Fetch one page of keys, and the cursor for the next.",
		Example: "MSET user:1 Ada user:2 Lin order:1 tea\nSCAN 0 MATCH user:* COUNT 100",
	},
	{
		Name: "HSCAN", Arity: -3, Syntax: "key cursor [MATCH pattern] [COUNT count] [NOVALUES]", Type: engine.Hash, run: scan,
		Summary: "Fetch one page of a hash's fields and values.",
		Example: "HSET user:1 name Ada city London\nHSCAN user:1 0 MATCH n*",
	},
	{
		Name: "SSCAN", Arity: -3, Syntax: "key cursor [MATCH pattern] [COUNT count]", Type: engine.Set, run: scan,
		Summary: "Fetch one page of a set's members.",
		Example: "SADD tags red green grey\nSSCAN tags 0 MATCH gr*",
	},
	{
		Name: "ZSCAN", Arity: -3, Syntax: "key cursor [MATCH pattern] [COUNT count] [NOSCORES]", Type: engine.SortedSet, run: scan,
		Summary: "Fetch one page of members and scores; only Valkey takes NOSCORES.",
		Example: "ZADD scores 12 Ada 7 Lin\nZSCAN scores 0",
	},
}

// defaultCount is the COUNT of a call that gives none.
const defaultCount = 10

// A Scan is the arguments of one of the four cursor commands. Its slices are the caller's words.
type Scan struct {
	Type     engine.Type // of the collection; None for SCAN
	Key      []byte
	Cursor   uint64
	Count    int64
	Filter   engine.Filter
	NoValues bool // NOVALUES or NOSCORES
	IsValid  bool // Redis or Valkey would take the call
}

// CursorAt returns the position of the cursor among the command's words.
func (s *Scan) CursorAt() int {
	if s.Type == engine.None {
		return 1
	}
	return 2
}

// HasValues reports whether each name on a page is followed by a value.
func (s *Scan) HasValues() bool {
	return (s.Type == engine.SortedSet || s.Type == engine.Hash) && !s.NoValues
}

// Stride returns how many of a page's values each name comes in.
func (s *Scan) Stride() int {
	if s.HasValues() {
		return 2
	}
	return 1
}

// IsScan reports whether a name is that of a cursor command. It is quick to say no.
func IsScan(name []byte) bool {
	return len(name) >= len("SCAN") && Is(name[len(name)-len("SCAN"):], "SCAN") && (Lookup(name) != nil || Is(name, "CLUSTERSCAN"))
}

// ParseScan reads what it can of a call of a cursor command. Other servers have other cursors and
// more options, and only the server says whether a call is valid. A cursor that is no number reads as 0.
func ParseScan(words [][]byte) (s Scan, ok bool) {
	if !IsScan(words[0]) {
		return s, false
	}
	s.Count = defaultCount
	if command := Lookup(words[0]); command != nil {
		s.Type = command.Type
	}
	if len(words) <= s.CursorAt() {
		return s, false
	}
	if s.Type != engine.None {
		s.Key = words[1]
	}
	s.Cursor, s.IsValid = ParseCursor(words[s.CursorAt()])
	ok = true
	defer catch(func(failure) { s.IsValid = false }) // The options after a malformed one stay unread.
	s.parseOptions(words, anyDialect)
	return s, ok
}

func scan(c *call) {
	s := Scan{Type: c.command.Type, Count: defaultCount}
	cursor, ok := ParseCursor(c.args[s.CursorAt()])
	if !ok {
		fail("ERR invalid cursor")
	}
	view, missing := c.db.View(), false
	if s.Type != engine.None {
		collection := c.collection(1, s.Type)
		if collection.Exists() && c.Engine.Model() == dict.Valkey { // Valkey shrinks a sparse table as it walks it.
			collection.Trim()
		}
		view, missing = collection.View(), !collection.Exists()
	}
	if !missing { // Redis answers for a missing key before it has read the options.
		s.parseOptions(c.args, dialects[c.Engine.Model()])
	}
	page := view.Page(cursor, s.Count)
	var digits [32]byte
	c.out.Array(2)
	c.out.Bulk(strconv.AppendUint(digits[:0], page.Next, 10))
	start, values, hasTable := c.out.Len(), 0, view.Shape().Size > 0
	page.Serve(&s.Filter, func(element engine.Element) {
		c.out.Bulk(element.Name)
		values++
		if s.HasValues() {
			if s.Type == engine.SortedSet {
				c.out.Bulk(appendScanScore(digits[:0], engine.ScoreOf(element.Value), hasTable))
			} else {
				c.out.Bulk(element.Value)
			}
			values++
		}
	})
	c.out.InsertArray(start, values)
}

// appendScanScore spells a score as ZSCAN does: with 17 digits from a table, unlike any other command.
func appendScanScore(text []byte, score float64, hasTable bool) []byte {
	if !hasTable || math.IsInf(score, 0) || score == float64(int32(score)) {
		return reply.AppendDouble(text, score)
	}
	return strconv.AppendFloat(text, score, 'g', 17, 64)
}

// ParseCursor reads a cursor. Redis leaves to C's strtoull whatever is not a plain integer, so it
// takes leading space, a plus sign and leading zeros, and even wraps a minus sign that follows a space.
func ParseCursor(word []byte) (cursor uint64, ok bool) {
	word = cString(word)
	if n, ok := engine.ParseInt(word); ok {
		return uint64(n), n >= 0
	}
	digits, negative := bytes.CutPrefix(bytes.TrimLeft(word, " \t\n\v\f\r"), []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	cursor, err := strconv.ParseUint(string(digits), 10, 64)
	if negative {
		cursor = -cursor
	}
	return cursor, err == nil
}

// A dialect is where the servers differ on the options of the cursor commands.
type dialect struct {
	takesNoScores    bool
	takesUnknownType bool // and then returns no keys
	takesAnyOption   bool
}

var (
	dialects   = [...]dialect{dict.Redis: {takesUnknownType: true}, dict.Valkey: {takesNoScores: true}}
	anyDialect = dialect{takesNoScores: true, takesUnknownType: true, takesAnyOption: true}
)

func (s *Scan) parseOptions(words [][]byte, d dialect) {
	for rest := options(words[s.CursorAt()+1:]); rest.more(); {
		switch {
		case rest.take("COUNT", 1):
			s.Count = integer(rest.next())
			if s.Count < 1 {
				fail(errSyntax)
			}
		case rest.take("MATCH", 1):
			s.Filter.Pattern, s.Filter.ByPattern = rest.next(), true
		case s.Type == engine.None && rest.take("TYPE", 1):
			name := rest.next()
			s.Filter.Type, s.Filter.ByType = engine.TypeNamed(string(name)), true
			if s.Filter.Type == engine.None && !d.takesUnknownType {
				failf("ERR unknown type name '%s'", cString(name))
			}
		case rest.take("NOVALUES", 0):
			s.omitValues(engine.Hash, "ERR NOVALUES option can only be used in HSCAN")
		case d.takesNoScores && rest.take("NOSCORES", 0):
			s.omitValues(engine.SortedSet, "ERR NOSCORES option can only be used in ZSCAN")
		case d.takesAnyOption:
			rest.next()
			s.IsValid = false
		default:
			fail(errSyntax)
		}
	}
}

// omitValues applies an option that only the command for one type takes.
func (s *Scan) omitValues(only engine.Type, complaint failure) {
	if s.Type != only {
		fail(complaint)
	}
	s.NoValues = true
}
