package engine

import (
	"scansh/engine/arena"
	"scansh/engine/dict"
)

// A block is a stretch of bytes in the store that can grow and shrink.
type block struct {
	ref  dict.Ref
	size uint32
}

func newBlock(store *dict.Store, contents []byte) block {
	ref, room := store.Alloc(len(contents))
	copy(room, contents)
	return block{ref, uint32(len(contents))}
}

func (b block) bytes(store *dict.Store) []byte { return store.Bytes(b.ref)[:b.size] }

// splice replaces bytes start to end with n bytes, which it returns for the caller to fill.
func (b *block) splice(store *dict.Store, start, end, n int) []byte {
	old, room := b.bytes(store), store.Bytes(b.ref)
	size := len(old) - (end - start) + n
	if size > len(room) || size < len(room)/2 {
		defer store.Free(b.ref)
		b.ref, room = store.Alloc(arena.Roomy(size))
		copy(room, old[:start])
	}
	copy(room[start+n:], old[end:])
	b.size = uint32(size)
	return room[start : start+n]
}
