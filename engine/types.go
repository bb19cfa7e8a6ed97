package engine

import "strings"

// A Type is the kind of value that a key holds.
type Type uint8

// The types. None is the type of a missing key.
const (
	None Type = iota
	String
	Hash
	Set
	SortedSet
	List
	Stream
)

// TypeFacts is what the rest of scansh needs to know of a type, so that no other list of types exists.
type TypeFacts struct {
	Name    string // as TYPE gives it
	Title   string // in a sentence
	Element string // what a cursor command returns, if the type has one
	Scan    string // that command
	Count   string // the command that tells a value's size
	Add     string // the command that adds to a value
	Get     string // the command that reads one element by its name
	Read    string // a call that reads a value, with % for its key

	large string // the encoding of a value that has outgrown its key's record
}

var typeFacts = [...]TypeFacts{
	None:      {"none", "none", "key", "SCAN", "", "", "", "", ""},
	String:    {"string", "string", "", "", "STRLEN", "APPEND", "", "GET %", "raw"},
	Hash:      {"hash", "hash", "field", "HSCAN", "HLEN", "HSET", "HGET", "HSCAN % 0", "hashtable"},
	Set:       {"set", "set", "member", "SSCAN", "SCARD", "SADD", "SISMEMBER", "SSCAN % 0", "hashtable"},
	SortedSet: {"zset", "sorted set", "member", "ZSCAN", "ZCARD", "ZADD", "ZSCORE", "ZSCAN % 0", "skiplist"},
	List:      {"list", "list", "", "", "LLEN", "RPUSH", "", "LRANGE % 0 -1", "quicklist"},
	Stream:    {"stream", "stream", "", "", "XLEN", "XADD", "", "XRANGE % - +", "stream"},
}

// Types returns every type that a key can hold.
func Types() []Type {
	var types []Type
	for t := range typeFacts[1:] {
		types = append(types, Type(t+1))
	}
	return types
}

// Facts describes the type. For None, Element and Scan are those of the keyspace.
func (t Type) Facts() TypeFacts { return typeFacts[t] }

// String returns the name that TYPE gives.
func (t Type) String() string { return typeFacts[t].Name }

// TypeNamed returns the type with a name in any letter case, or None.
func TypeNamed(name string) Type {
	for t := range typeFacts {
		if known := typeFacts[t].Name; len(name) == len(known) && strings.EqualFold(name, known) { // The length rules out ſ for s.
			return Type(t)
		}
	}
	return None
}

// An encoding says how a value is laid out.
type encoding uint8

const (
	plain   encoding = iota // a string as it was set
	spelled                 // a string that is not held as an integer, even if it reads as one
	edited                  // a string that Redis would keep apart from its key, as it does once one is changed in place
	packed                  // elements one after another in the key's record; see packed.go
	intset                  // packed, and all integers in ascending order
	boxed                   // the record holds only the number of an object
)

// A tag is the byte beside each key: its type, its encoding, and whether it or its fields expire.
type tag byte

const (
	timed    tag = 1 << 6 // a hash whose values each end in a deadline; see fields.go
	volatile tag = 1 << 7 // a key whose value ends in a deadline
)

func newTag(t Type, enc encoding) tag { return tag(t) | tag(enc)<<3 }

func (t tag) valueType() Type    { return Type(t & 7) }
func (t tag) encoding() encoding { return encoding(t >> 3 & 7) }

// Limits are the sizes up to which collections stay compact.
type Limits struct {
	Hash, Set, SortedSet Limit
	IntsetEntries        int64
}

// A Limit bounds the number of elements, and the bytes in each name and value.
type Limit struct{ Entries, Value int64 }

var defaultLimits = Limits{Hash: Limit{512, 64}, Set: Limit{128, 64}, SortedSet: Limit{128, 64}, IntsetEntries: 512}

// For returns the limit of a hash, set or sorted set.
func (l *Limits) For(t Type) Limit {
	switch t {
	case Hash:
		return l.Hash
	case Set:
		return l.Set
	default:
		return l.SortedSet
	}
}
