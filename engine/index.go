package engine

import (
	"bytes"
	"hash/maphash"
	"math/bits"

	"scansh/engine/dict"
)

// An index finds the elements of a packed collection by hashing. Each slot is an element's offset, or 0.
type index []uint32

// Where a name lands in an index shows in no result, so the seed may differ from run to run.
var indexSeed = maphash.MakeSeed()

// Index makes many lookups through this handle quick. The collection must not change afterwards.
func (c *Collection) Index() {
	const worthIndexing = 16
	if c.HasTable() || c.Len() < worthIndexing {
		return
	}
	c.index = make(index, 2<<bits.Len(uint(c.Len())))
	for s := range c.packing().spans() {
		*c.slot(s.name) = uint32(s.start)
	}
}

// slot returns the slot that has a name, or else the one where it belongs.
func (c *Collection) slot(name []byte) *uint32 {
	for i := maphash.Bytes(indexSeed, name); ; i++ {
		slot := &c.index[i&uint64(len(c.index)-1)]
		if *slot == 0 {
			return slot
		}
		if other, _ := dict.SizedAt(c.value, int(*slot)); bytes.Equal(other, name) {
			return slot
		}
	}
}
