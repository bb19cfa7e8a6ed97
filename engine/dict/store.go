package dict

import "scansh/engine/arena"

// A Store is what a family of tables shares: memory, the hash key, the sizing rule and the lab's two switches.
type Store struct {
	arena.Arena
	Seed   Seed
	Model  Model
	Order  Order
	Paused bool // resizes start, but move no buckets until told to

	touched byte // keeps the compiler from dropping touch's reads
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

// A reach is how many bytes of each record to touch.
type reach int

// The reaches. Past a record's start, the processor fetches ahead by itself.
const (
	headerOnly reach = tagAt
	contents   reach = 64
)

// touch brings the chains that start at heads into the processor's cache, and overwrites heads.
//
// Following one chain waits for memory at every link. Following many abreast, in a loop that does
// nothing else, lets those waits overlap.
func (s *Store) touch(heads []Ref, bytes reach) {
	for links := withoutZeros(heads); len(links) > 0; links = withoutZeros(links) {
		var sum byte
		for i, ref := range links {
			record := s.Record(ref)
			links[i] = record.next()
			sum += record[min(len(record), int(bytes))-1]
		}
		s.touched = sum
	}
}

// TouchBuckets is touch for buckets that have not been read yet. With the hashing all done
// beforehand, those reads overlap too.
func (s *Store) TouchBuckets(buckets []*Ref) {
	var heads [TouchBatch]Ref
	for len(buckets) > 0 { // not slices.Chunk, which would move the caller's array to the heap
		batch := buckets[:min(len(buckets), TouchBatch)]
		for i, bucket := range batch {
			heads[i] = *bucket
		}
		s.touch(heads[:len(batch)], contents)
		buckets = buckets[len(batch):]
	}
}

// withoutZeros is slices.DeleteFunc with no branch for the processor to guess wrong.
func withoutZeros(refs []Ref) []Ref {
	kept := 0
	for _, ref := range refs {
		refs[kept] = ref
		if ref != 0 {
			kept++
		}
	}
	return refs[:kept]
}
