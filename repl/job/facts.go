package job

import (
	"context"
	"math"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
)

// An item is a key, or an element of the key that --in names, with what has been looked up about it.
type item struct {
	name     []byte
	typeName string // as TYPE gives it; for an element, that of its key
	findings [factCount]finding
	gone     bool   // the server has said that it does not exist
	trouble  string // why the last fact that stayed unknown did
}

// A fact is something to look up. None of the commands for one resets a key's idle time.
type fact uint8

const (
	ttlFact     fact = iota // in milliseconds, or noTTL
	sizeFact                // in bytes. An element's is the length of its name, and of its value if it is a field
	idleFact                // in seconds
	sharersFact             // how many keys have the same object as their value
	typeFact                // It is asked last, because it shows whether the item was there for the others.
	factCount
)

var factNames = [factCount]string{"TTL", "size", "idle time", "idle time", "type"}

// A finding is what an item's lookups have shown of one fact.
type finding struct {
	value int64
	known bool
	open  bool // it is still being asked for
	inquiry
}

const (
	unknownSize = -1
	guessedSize = 10 << 10 // is planned with where the server tells none

	// sharedByAll is the count of a small number on Redis up to 7.4. All keys with that value have one idle time.
	sharedByAll = math.MaxInt32
)

func (it *item) ttl() int64 { return it.findings[ttlFact].value }

// size returns the item's bytes, or unknownSize.
func (it *item) size() int64 {
	if !it.findings[sizeFact].known {
		return unknownSize
	}
	return it.findings[sizeFact].value
}

func (it *item) sizeOrGuess() int64 {
	if !it.findings[sizeFact].known {
		return guessedSize
	}
	return it.size()
}

func (it *item) hasOpenFinding() bool {
	return !it.gone && slices.ContainsFunc(it.findings[:], func(f finding) bool { return f.open })
}

// An inspector looks up facts about keys, or about the elements of one.
type inspector struct {
	*asker
	sources [factCount]*source // nil for a fact that needs no asking
	inType  engine.Type        // of that one key; None for keys

	pending      []*item
	lastTypeName string
}

// newKeyInspector returns an inspector that learns a TTL in these ways.
func newKeyInspector(a *asker, ttlWays []way) *inspector {
	return &inspector{asker: a, sources: [factCount]*source{
		ttlFact:     {ways: ttlWays},
		sizeFact:    newSource("MEMORY", "USAGE"),
		idleFact:    newSource("OBJECT", "IDLETIME"),
		sharersFact: newSource("OBJECT", "REFCOUNT"),
		typeFact:    newSource("TYPE"),
	}}
}

// newElementInspector returns an inspector for the elements of a key. ttlWays are those of fieldWays.
func newElementInspector(a *asker, key string, t engine.Type, ttlWays []way) *inspector {
	in := &inspector{asker: a, inType: t}
	in.sources[typeFact] = newSource(t.Facts().Get, key)
	if t == engine.Hash {
		in.sources[typeFact] = newSource("HEXISTS", key) // Its values may be large.
		in.sources[sizeFact] = newSource("HSTRLEN", key)
	}
	for i := range ttlWays {
		ttlWays[i].words = append(ttlWays[i].words, argv.Words(key, "FIELDS", "1")...)
	}
	if len(ttlWays) > 0 {
		in.sources[ttlFact] = &source{ways: ttlWays}
	}
	return in
}

// lookUp asks for these facts afresh, until each is known, no way to it is left, or its item is gone.
func (in *inspector) lookUp(ctx context.Context, items []*item, wanted ...fact) error {
	if len(wanted) == 0 {
		return nil
	}
	var lookups []lookup[*item]
	for f := range factCount {
		if slices.Contains(wanted, f) {
			in.open(items, f)
		}
		if slices.Contains(wanted, f) || f == typeFact {
			lookups = append(lookups, in.lookupFor(f))
		}
	}
	in.pending = append(in.pending[:0], items...)
	for len(in.pending) > 0 {
		if err := ask(ctx, in.asker, in.pending, lookups...); err != nil {
			return err
		}
		in.pending = slices.DeleteFunc(in.pending, func(it *item) bool { return !it.hasOpenFinding() })
	}
	return nil
}

func (in *inspector) open(items []*item, f fact) {
	for _, it := range items {
		switch {
		case in.sources[f] != nil:
			it.findings[f] = finding{open: true}
		case f == ttlFact:
			it.findings[f] = finding{known: true, value: noTTL}
		case f == sizeFact:
			it.findings[f] = finding{known: true, value: int64(len(it.name))}
		}
	}
}

func (in *inspector) lookupFor(f fact) lookup[*item] {
	words := func(dst [][]byte, it *item) [][]byte {
		found := &it.findings[f]
		if !found.open {
			return dst
		}
		way := in.sources[f].next(&found.inquiry)
		if way == nil {
			found.open = false
			return dst
		}
		dst = append(dst, way.words...)
		return append(dst, it.name)
	}
	if f == typeFact {
		return lookup[*item]{words, in.takeType}
	}
	return lookup[*item]{words, func(it *item, r reply.Reader) { in.takeNumber(f, it, r) }}
}

func (in *inspector) takeNumber(f fact, it *item, r reply.Reader) {
	found := &it.findings[f]
	n, ok := integer(r)
	if !ok {
		it.trouble = in.sources[f].failed(&found.inquiry, r)
		if !r.IsError() { // Most often the key has gone, but only its type can tell.
			it.findings[typeFact].open = true
		}
		return
	}
	way := in.sources[f].worked(&found.inquiry)
	found.open, found.known, found.value = false, true, n
	switch {
	case f == ttlFact:
		found.value = way.timeLeft(n)
		it.gone = it.gone || n == missing
	case f == sizeFact && in.inType != engine.None:
		found.value += int64(len(it.name))
	case f == sharersFact && n == sharedByAll:
		found.known = false
		it.trouble = "this server keeps one for all keys whose value is the same small number"
	}
}

func (in *inspector) takeType(it *item, r reply.Reader) {
	found := &it.findings[typeFact]
	switch token := r.Peek(); {
	case token.Kind == reply.Null && in.inType == engine.SortedSet: // That is how ZSCORE says no.
		it.gone = true
	case token.Kind == reply.Error, len(token.Text) == 0:
		it.trouble = in.sources[typeFact].failed(&found.inquiry, r)
		return
	case in.inType != engine.None:
		it.typeName = in.inType.String()
		it.gone = it.gone || string(r) == ":0\r\n"
	default:
		if string(token.Text) != in.lastTypeName { // Most keys share a few strings.
			in.lastTypeName = string(token.Text)
		}
		it.typeName = in.lastTypeName
		it.gone = it.gone || it.typeName == engine.None.String()
	}
	found.open, found.known = false, true
}
