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
)

var typeNames = [...]string{"none", "string", "hash", "set", "zset", "list"}

// String returns the name that TYPE gives.
func (t Type) String() string { return typeNames[t] }

// TypeNamed returns the type with a name in any letter case, or None.
func TypeNamed(name string) Type {
	for t, known := range typeNames {
		if len(name) == len(known) && strings.EqualFold(name, known) { // The length rules out ſ for s.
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

// A tag is the byte beside each key: its type, its encoding, and whether it expires.
type tag byte

const volatile tag = 1 << 7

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
