package dict

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestAgreesWithAMap(t *testing.T) {
	for seed := range uint64(10) {
		m := newModelOf(Model(seed/2%2), seed)
		m.store.Paused = seed%2 == 1
		for _, addShare := range []float64{0.9, 0.1, 0.5, 0.7, 0.2} {
			for range 40 {
				m.churn(25, addShare)
				m.check(t)
			}
		}
		if m.find("absent") != 0 {
			t.Error("found a name that was never added")
		}
		if m.Release(); m.store.Used() != 0 {
			t.Errorf("%d bytes are in use after Release", m.store.Used())
		}
	}
}

func TestSizedTextRoundTrips(t *testing.T) {
	for _, n := range []int{0, 1, 127, 128, 255, 256, 16383, 16384, 1<<21 - 1, 1 << 21} {
		text := bytes.Repeat([]byte{0xff}, n)
		want := append(binary.AppendUvarint(nil, uint64(n)), text...)
		packed := make([]byte, SizedLen(n)+1)
		left := PutSized(packed, text)
		got, end := SizedAt(packed, 0)
		if !bytes.Equal(packed[:len(packed)-1], want) || !bytes.Equal(got, text) || len(left) != 1 || len(packed)-end != 1 {
			t.Errorf("%d bytes came back as %d", n, len(got))
		}
	}
}

func TestSpliceAcrossBoundaries(t *testing.T) {
	// Around where a length takes one more byte, a block changes class, and a block gets its own page.
	lengths := []int{0, 1, 4, 5, 60, 116, 117, 126, 127, 128, 129, 131, 8000, 16371, 16372, 16382, 16383, 16384, 16385, 18000}
	for _, name := range []string{"", "k", strings.Repeat("k", 128)} {
		m := newModel(1)
		m.resizeTo(3) // neighbours that an overrun or a lost link would damage
		m.put(name, nil)
		for _, from := range lengths {
			for _, to := range lengths {
				kept := min(from, to)
				for _, ends := range [][2]int{{kept, 0}, {0, kept}, {kept / 2, kept - kept/2}, {kept / 3, kept / 3}} {
					m.splice(name, min(from, len(m.want[name])), len(m.want[name]), max(0, from-len(m.want[name])))
					ref := m.splice(name, ends[0], from-ends[1], to-ends[0]-ends[1])
					m.check(t)
					if block := len(m.store.Record(ref)); ref != m.find(name) || block > 2*(len(name)+to)+32 {
						t.Fatalf("from %d to %d bytes: a stale Ref, or a block of %d", from, to, block)
					}
				}
			}
		}
	}
}

func TestSizeFollowsCount(t *testing.T) {
	m := newModel(1)
	for _, step := range []struct{ count, size, settled int }{
		{4, 4, 4}, {5, 8, 8}, {8, 8, 16}, {17, 32, 32}, {256, 256, 512},
		{65, 512, 512}, {64, 64, 128}, {17, 128, 128}, {16, 16, 32}, {4, 4, 4}, {0, 4, 4},
	} {
		m.resizeTo(step.count)
		size := m.Shape().Size
		if m.Settle(); size != step.size || m.Shape() != (Shape{Size: step.settled}) {
			t.Errorf("%+v: got %d, then %+v", step, size, m.Shape())
		}
	}
}

// halfResized returns a table part of the way from 256 buckets to 512.
func halfResized(seed uint64) *model {
	m := newModel(seed)
	m.resizeTo(256)
	m.store.Paused = true
	m.add()
	m.Rehash(80)
	return m
}

func TestAPausedResizeHoldsBackTheNext(t *testing.T) {
	m := halfResized(1)
	before := m.Shape()
	m.resizeTo(1500)
	if m.Shape() != before || before.Size != 512 || before.OldSize != 256 || before.Moved < 80 {
		t.Fatalf("went from %+v to %+v", before, m.Shape())
	}
	occupied := len(slices.DeleteFunc(slices.Clone(m.old), func(head Ref) bool { return head == 0 }))
	if moved := m.Rehash(occupied); moved != occupied || m.Shape().Resizing() || m.Rehash(math.MaxInt) != 0 {
		t.Fatalf("moved %d of %d buckets, leaving %+v", moved, occupied, m.Shape())
	}
	if m.add(); m.Shape() != (Shape{Size: 2048, OldSize: 512}) {
		t.Errorf("the next resize is %+v", m.Shape())
	}
	m.check(t)
}

func TestRebuildFilesUnderTheNewSeed(t *testing.T) {
	m := halfResized(1)
	m.resizeTo(100)
	m.store.Seed = DefaultSeed
	m.Rebuild()
	m.check(t)
	if m.Shape() != (Shape{Size: 128}) {
		t.Errorf("rebuilt as %+v", m.Shape())
	}
}

func TestRegrowGivesTheSizeThatAddingDoes(t *testing.T) {
	for n := range 250 {
		for _, models := range [][2]Model{{Redis, Valkey}, {Valkey, Redis}} {
			switched, native := newModelOf(models[0], 1), newModelOf(models[1], 1)
			switched.store.Paused = n%2 == 0
			switched.resizeTo(n)
			native.resizeTo(n)
			switched.store.Model = models[1]
			switched.Regrow()
			switched.check(t)
			if switched.Shape() != native.Shape() {
				t.Errorf("%v, %d elements: got %+v, want %+v", models, n, switched.Shape(), native.Shape())
			}
		}
	}
}

func TestNamesWithOneHashStayApart(t *testing.T) {
	const hash = 7
	store := NewStore(DefaultSeed)
	store.Paused = true
	table := store.NewTable(0)
	table.Insert([]byte("same bucket"), hash+1<<20, 0, 0)
	var want []Ref
	for _, name := range []string{"a", "b", "c", "d", "e"} { // the last two go to a second array
		ref, _ := table.Insert([]byte(name), hash, 0, 0)
		if want = append(want, ref); table.Find([]byte(name), hash) != ref {
			t.Errorf("finds another element for %q", name)
		}
	}
	if got := slices.Sorted(table.WithHash(hash)); !slices.Equal(got, want) {
		t.Errorf("WithHash = %v, want %v", got, want)
	}
}

func TestRandomIsAboutEven(t *testing.T) {
	const drawsEach = 1000
	full, sparse := newModel(1), newModel(2)
	full.resizeTo(256)
	sparse.resizeTo(256)
	sparse.resizeTo(33)
	crowded := newModelOf(Valkey, 1)
	crowded.resizeTo(224)
	for _, m := range []*model{full, sparse, halfResized(3), crowded} {
		draws := map[string]int{}
		for range drawsEach * m.Len() {
			draws[m.name(m.Random(m.random))]++
		}
		for _, name := range m.names {
			if n := draws[name]; n < drawsEach*85/100 || n > drawsEach*115/100 {
				t.Errorf("%+v: %q came %d times, want about %d", m.Shape(), name, n, drawsEach)
			}
		}
	}
}

func TestClonesAreIndependent(t *testing.T) {
	original := halfResized(1)
	clone := original.clone()
	if clone.Shape() != original.Shape() {
		t.Errorf("%+v was cloned as %+v", original.Shape(), clone.Shape())
	}
	original.churn(300, 0.1)
	clone.check(t)
	clone.churn(300, 0.9)
	original.check(t)
	clone.check(t)
}
