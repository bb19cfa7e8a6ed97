package dict

import "scansh/engine/arena"

// A Store is what a family of tables shares: memory, the hash key and the lab's two switches.
type Store struct {
	arena.Arena
	Seed   Seed
	Order  Order
	Paused bool // resizes start, but move no buckets until told to

	touched Ref // keeps the compiler from dropping Touch's reads
}

// NewStore returns a store whose tables hash with seed.
func NewStore(seed Seed) *Store { return &Store{Arena: arena.New(), Seed: seed} }

// Hash returns the hash that tables in this store file a name under.
func (s *Store) Hash(name []byte) uint32 { return uint32(s.Seed.Sum(name)) }

// Record returns the record that ref names.
func (s *Store) Record(ref Ref) Record { return s.Bytes(ref) }

// Clone returns an independent copy. Each table follows with CloneInto.
func (s *Store) Clone() *Store {
	clone := *s
	clone.Arena = s.Arena.Clone()
	return &clone
}

// TouchBatch is how many chains are worth touching at once.
const TouchBatch = 256

// Touch brings the chains that start at heads into the processor's cache, and overwrites heads.
//
// Following one chain waits for memory at every link. Following many abreast, with no branch that
// depends on what was read, lets those waits overlap.
func (s *Store) Touch(heads []Ref) {
	for len(heads) > 0 {
		for i, ref := range heads {
			record := s.Record(ref)
			heads[i] = record.next()
			s.touched += Ref(record[min(len(record), cacheLine)-1])
		}
		live := 0
		for _, ref := range heads {
			heads[live] = ref
			if ref != 0 {
				live++
			}
		}
		heads = heads[:live]
	}
}

const cacheLine = 64
