package dict

import (
	"bytes"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// A model pairs a table with the plain map that it should equal.
type model struct {
	*Table
	random *rand.Rand
	want   map[string][]byte
	names  []string // the keys of want, so that picking one is repeatable
	serial int
}

func newModel(seed uint64) *model { return newModelOf(Redis, seed) }

func newModelOf(sizing Model, seed uint64) *model {
	store := NewStore(Seed{byte(seed), byte(seed >> 8)})
	store.Model = sizing
	return &model{
		Table:  store.NewTable(0),
		random: rand.New(rand.NewPCG(seed, 0)),
		want:   map[string][]byte{},
	}
}

func (m *model) clone() *model {
	return &model{m.CloneInto(m.store.Clone()), m.random, maps.Clone(m.want), slices.Clone(m.names), m.serial}
}

func (m *model) find(name string) Ref { return m.Find([]byte(name), m.store.Hash([]byte(name))) }

func (m *model) name(ref Ref) string { return string(m.store.Record(ref).Name()) }

func (m *model) noise(n int) []byte {
	noise := make([]byte, n)
	for i := range noise {
		noise[i] = byte(m.random.Uint32())
	}
	return noise
}

// put inserts an element, tagged with its name's length.
func (m *model) put(name string, value []byte) {
	_, room := m.Insert([]byte(name), m.store.Hash([]byte(name)), byte(len(name)), len(value))
	copy(room, value)
	m.want[name], m.names = value, append(m.names, name)
}

// add inserts a name that was never used before.
func (m *model) add() {
	m.serial++
	m.put(strconv.Itoa(m.serial), m.noise(m.random.IntN(20)))
}

func (m *model) removeAt(i int) {
	m.Remove(m.find(m.names[i]))
	m.Shrink()
	delete(m.want, m.names[i])
	m.names[i] = m.names[len(m.names)-1]
	m.names = m.names[:len(m.names)-1]
}

func (m *model) splice(name string, start, end, n int) Ref {
	ref, value := m.Splice(m.find(name), start, end, n)
	text := m.noise(n)
	copy(value[start:], text)
	m.want[name] = slices.Concat(m.want[name][:start], text, m.want[name][end:])
	return ref
}

// resizeTo adds or removes elements until there are n.
func (m *model) resizeTo(n int) {
	for m.Len() < n {
		m.add()
	}
	for m.Len() > n {
		m.removeAt(m.random.IntN(m.Len()))
	}
}

// churn makes random changes of every kind, of which a given share are insertions.
func (m *model) churn(changes int, addShare float64) {
	for range changes {
		if m.Len() == 0 || m.random.Float64() < addShare {
			m.add()
		} else {
			m.removeAt(m.random.IntN(m.Len()))
		}
		if m.Len() > 0 {
			name := m.names[m.random.IntN(m.Len())]
			end := m.random.IntN(len(m.want[name]) + 1)
			m.splice(name, m.random.IntN(end+1), end, m.random.IntN(40))
		}
		m.Rehash(m.random.IntN(3))
	}
}

// check verifies the table's invariants, and that it holds just what the map does.
func (m *model) check(t *testing.T) {
	t.Helper()
	m.checkBuckets(t, m.buckets)
	if m.old != nil {
		m.checkBuckets(t, m.old)
	}
	if len(m.old) == len(m.buckets) || slices.ContainsFunc(m.old[:m.moved], func(head Ref) bool { return head != 0 }) {
		t.Fatalf("the resize in %+v is pointless, or left an element behind", m.Shape())
	}
	got, used := map[string][]byte{}, (len(m.buckets)+len(m.old))*refSize
	for ref := range m.All() {
		record := m.store.Record(ref)
		name, value := record.Fields()
		if _, twice := got[string(name)]; twice || m.find(string(name)) != ref || record.Tag() != byte(len(name)) {
			t.Fatalf("%q is there twice, cannot be found or has lost its tag", name)
		}
		got[string(name)] = value
		used += len(record)
	}
	if m.Len() != len(m.want) || !maps.EqualFunc(got, m.want, bytes.Equal) {
		t.Fatalf("%d elements, counted as %d, differ from the map's %d", len(got), m.Len(), len(m.want))
	}
	if m.store.Used() != int64(used) {
		t.Fatalf("the store counts %d bytes, and the table has %d", m.store.Used(), used)
	}
}

func (m *model) checkBuckets(t *testing.T, buckets []Ref) {
	t.Helper()
	if len(buckets) < m.store.Model.fit(0) || bits.OnesCount(uint(len(buckets))) != 1 {
		t.Fatalf("there are %d buckets", len(buckets))
	}
	for i, head := range buckets {
		for ref := range m.store.Chain(head) {
			record := m.store.Record(ref)
			if hash := m.store.Hash(record.Name()); hash != record.Hash() || int(hash%uint32(len(buckets))) != i {
				t.Fatalf("%q, with hash %x stored as %x, is in bucket %d of %d", record.Name(), hash, record.Hash(), i, len(buckets))
			}
		}
	}
}
