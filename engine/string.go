package engine

import (
	"bytes"
	"math"

	"scansh/engine/dict"
)

// longestInline is the longest string kept in its key's record, where renaming it means copying it.
const longestInline = 8 << 10

// A Str is a key as a string.
type Str struct{ *Key }

// Str returns the key as a string. Only SetText may be called if it holds another type.
func (k *Key) Str() Str { return Str{k} }

// Text returns the value of a string key. It is empty if the key is missing.
func (k Str) Text() []byte {
	if o := k.object(); o != nil {
		return *o.body.(*longText)
	}
	return k.value
}

// SetText makes the key a string, whatever it was. The text must not be a slice of the key's own value.
func (k Str) SetText(text []byte, deadline int64) {
	if k.tag.encoding() >= packed {
		k.dropValue(&Key{db: k.db})
	}
	if len(text) <= longestInline {
		copy(k.record().reset(newTag(String, plain), len(text), deadline), text)
		return
	}
	k.record().reset(newTag(String, plain), 0, deadline)
	k.boxing().box(String, k.db.engine.newText(text))
}

// WriteAt overwrites a string from offset on, padding it with zeros if it is too short.
func (k Str) WriteAt(offset int, text []byte) {
	end := offset + len(text)
	if !k.Exists() {
		k.SetText(nil, NoDeadline)
	}
	if end > longestInline && k.object() == nil {
		k.boxing().box(String, k.db.engine.newText(k.value))
	}
	missing := max(0, end-len(k.Text()))
	if o := k.object(); o != nil {
		long := o.body.(*longText)
		*long = append(*long, make([]byte, missing)...)
		k.db.engine.store.Charge(missing)
	} else {
		clear(k.record().splice(len(k.value), len(k.value), missing))
		k.record().setEncoding(edited)
	}
	copy(k.Text()[offset:], text)
	k.Touch()
}

// A longText is the body of a long string.
type longText []byte

func (e *Engine) newText(text []byte) *object { return &object{body: longText(text).copy(e.store)} }

func (t longText) release(store *dict.Store) { store.Charge(-len(t)) }
func (t longText) clone() body               { return new(longText(bytes.Clone(t))) }
func (t longText) memory(*dict.Store) int    { return len(t) }

func (t longText) copy(store *dict.Store) body {
	store.Charge(len(t))
	return t.clone()
}

// SetFloatText is SetText for the result of floating-point arithmetic. It keeps the deadline.
func (k Str) SetFloatText(text []byte) {
	k.SetText(text, k.Deadline())
	if k.tag.encoding() == plain {
		k.record().setEncoding(spelled)
	}
}

func (k Str) stringEncoding() string {
	const longestEmbedded = 41 // name and value together
	enc := k.tag.encoding()
	switch _, isInt := ParseInt(k.value); {
	case enc == plain && isInt:
		return "int"
	case enc <= spelled && len(k.name)+len(k.value) <= longestEmbedded:
		return "embstr"
	}
	return "raw"
}

// travelTag returns the tag that the value has under another name: a raw string stays raw, even if
// the new name is short enough to share its place.
func (k Str) travelTag() tag {
	if k.tag.encoding() <= spelled && k.stringEncoding() == "raw" {
		return newTag(String, edited)
	}
	return k.tag
}

// ParseInt reads an integer in the only spelling that Redis takes for one: no plus sign, no leading
// zero, no space.
func ParseInt(text []byte) (n int64, ok bool) {
	digits, limit := text, uint64(math.MaxInt64)
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		digits, limit = text[1:], limit+1
	}
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var magnitude uint64
	for _, digit := range digits {
		digit -= '0'
		if digit > 9 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(digit)
	}
	if negative {
		return -int64(magnitude), magnitude <= limit
	}
	return int64(magnitude), magnitude <= limit
}

// Edit returns the value of an existing string key, for the caller to change in place. From then on
// its encoding is raw. A caller that does change it must call Touch.
func (k Str) Edit() []byte {
	if k.object() == nil {
		k.record().setEncoding(edited)
	}
	return k.Text()
}
