package job

import (
	"bytes"
	"context"
	"slices"

	"scansh/commands/reply"
	"scansh/engine"
)

// An item is a key, or an element of the key that --in names, with what has been looked up about it.
type item struct {
	name     []byte
	typeName string // as TYPE gives it; for an element, that of its key
	ttl      int64  // in milliseconds, or noTTL
	bytes    int64  // or unknownSize
	idle     int64  // in seconds
	gone     bool   // it was removed after the scan returned it
}

const (
	noTTL       = -1
	missing     = -2 // what PTTL and its kin say of something that does not exist
	unknownSize = -1
)

// facts is a set of things to look up. None of the commands for them resets a key's idle time.
type facts uint8

const (
	typeFact facts = 1 << iota // which also shows that the item still exists
	ttlFact
	sizeFact
	idleFact
)

// inspect looks up the wanted facts, and all that the selection needs. It returns the items that it keeps.
func (f *finder) inspect(ctx context.Context, items []*item, wanted facts) ([]*item, error) {
	wanted |= f.selection.needs()
	if wanted == 0 {
		return items, nil
	}
	lookups := f.keyLookups(wanted)
	if f.selection.In != nil {
		lookups = f.elementLookups(wanted)
	}
	if err := ask(ctx, f.asker, items, lookups...); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(items, f.selection.rejects), nil
}

func (f *finder) keyLookups(wanted facts) (lookups []lookup[*item]) {
	add := func(fact facts, take func(*item, reply.Reader) error, command ...string) {
		if wanted&fact != 0 {
			lookups = append(lookups, lookup[*item]{aroundName(command...), take})
		}
	}
	add(typeFact, f.takeType, "TYPE")
	add(ttlFact, takeTTL, "PTTL")
	add(sizeFact, f.takeSize, "MEMORY", "USAGE")
	add(idleFact, takeIdleTime, "OBJECT", "IDLETIME")
	return lookups
}

func (f *finder) takeType(it *item, r reply.Reader) error {
	if r.IsError() {
		return refusal("type", it.name, r)
	}
	if text := r.Peek().Text; string(text) != f.lastTypeName { // Most keys share a few strings.
		f.lastTypeName = string(text)
	}
	it.typeName = f.lastTypeName
	it.gone = it.gone || it.typeName == engine.None.String()
	return nil
}

func takeTTL(it *item, r reply.Reader) error {
	ttl, ok := integer(r)
	if !ok {
		return refusal("TTL", it.name, r)
	}
	it.ttl = ttl
	it.gone = it.gone || ttl == missing
	return nil
}

// takeSize goes on without sizes where a server hides them, unless they decide what is selected.
func (f *finder) takeSize(it *item, r reply.Reader) error {
	size, ok := integer(r)
	switch {
	case ok:
		it.bytes = size
	case !r.IsError():
		it.gone = true
	case f.selection.SizeAbove != nil:
		return refusal("size", it.name, r)
	default:
		f.sizeRefusal = r.Text()
	}
	return nil
}

func takeIdleTime(it *item, r reply.Reader) error {
	if r.IsError() {
		return refusal("idle time", it.name, r)
	}
	idle, ok := integer(r)
	it.idle = idle
	it.gone = it.gone || !ok
	return nil
}

func isAbsent(r reply.Reader) bool { return r.Peek().Kind == reply.Null || string(r) == ":0\r\n" }

// elementLookups takes an element's size to be the length of its name, and of its value if it is a field.
func (f *finder) elementLookups(wanted facts) []lookup[*item] {
	key := *f.selection.In
	test := f.inType.Facts().Get
	if f.inType == engine.Hash { // Its values may be large.
		test = "HEXISTS"
	}
	lookups := []lookup[*item]{{aroundName(test, key), f.takeExistence}}
	if f.inType == engine.Hash && wanted&ttlFact != 0 {
		lookups = append(lookups, lookup[*item]{aroundName("HPTTL", key, "FIELDS", "1"), takeFieldTTL})
	}
	if f.inType == engine.Hash && wanted&sizeFact != 0 {
		lookups = append(lookups, lookup[*item]{aroundName("HSTRLEN", key), takeValueLength})
	}
	return lookups
}

func (f *finder) takeExistence(it *item, r reply.Reader) error {
	if r.IsError() {
		return refusal("state", it.name, r)
	}
	it.gone = isAbsent(r)
	it.typeName, it.bytes = f.inType.String(), int64(len(it.name))
	return nil
}

func takeFieldTTL(it *item, r reply.Reader) error {
	if isUnknownCommand(r) { // No field expires on such a server.
		return nil
	}
	return takeTTL(it, r)
}

func takeValueLength(it *item, r reply.Reader) error {
	length, ok := integer(r)
	if !ok {
		return refusal("size", it.name, r)
	}
	it.bytes += length
	return nil
}

func isUnknownCommand(r reply.Reader) bool { return bytes.HasPrefix(r, []byte("-ERR unknown command")) }
