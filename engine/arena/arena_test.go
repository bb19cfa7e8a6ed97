package arena

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// A model pairs an arena with a plain copy of what each block should hold.
type model struct {
	Arena
	refs []Ref
	want map[Ref][]byte
}

func newModel() *model { return &model{Arena: New(), want: map[Ref][]byte{}} }

func (m *model) clone() *model { return &model{m.Clone(), slices.Clone(m.refs), maps.Clone(m.want)} }

func (m *model) alloc(t *testing.T, size int, fill byte) {
	t.Helper()
	ref, block := m.Alloc(size)
	if _, taken := m.want[ref]; taken || ref == 0 || len(block) < size {
		t.Fatalf("Alloc(%d) = Ref %d of %d bytes, already in use: %v", size, ref, len(block), taken)
	}
	m.refs, m.want[ref] = append(m.refs, ref), bytes.Repeat([]byte{fill}, len(block))
	copy(block, m.want[ref])
}

func (m *model) free(i int) {
	m.Free(m.refs[i])
	delete(m.want, m.refs[i])
	m.refs[i] = m.refs[len(m.refs)-1]
	pop(&m.refs)
}

// churn makes random changes, of which a given share are allocations.
func (m *model) churn(t *testing.T, random *rand.Rand, changes int, allocShare float64) {
	t.Helper()
	for range changes {
		if len(m.refs) == 0 || random.Float64() < allocShare {
			m.alloc(t, random.IntN(1<<random.IntN(16)+1), byte(random.Uint32()))
		} else {
			m.free(random.IntN(len(m.refs)))
		}
	}
}

func (m *model) check(t *testing.T) {
	t.Helper()
	var used int64
	for ref, want := range m.want {
		if !bytes.Equal(m.Bytes(ref), want) {
			t.Fatalf("block %d of %d bytes was overwritten", ref, len(want))
		}
		used += int64(len(want))
	}
	if m.Used() != used {
		t.Fatalf("Used() = %d, want %d", m.Used(), used)
	}
	if !bytes.Equal(m.Bytes(0), make([]byte, smallestBlock)) {
		t.Fatal("the zero Ref does not read as zeros")
	}
}

// held returns the memory that the arena keeps from the collector.
func (m *model) held() int {
	total := len(m.spare) * pageSize
	for _, p := range m.pages {
		total += len(p.data)
	}
	return total
}

func TestBlocksKeepTheirContents(t *testing.T) {
	m, random := newModel(), rand.New(rand.NewPCG(1, 1))
	for _, allocShare := range []float64{0.9, 0.5, 0.2, 0.7, 0.1, 0.1, 0.8} {
		m.churn(t, random, 10_000, allocShare)
		m.check(t)
	}
}

func TestSizeClassesAreSnugAndDistinct(t *testing.T) {
	sizeOf := map[uint8]uint32{}
	for size := range largestShared + 1 {
		class, blockSize := classOf(size)
		if waste := int(blockSize) - max(size, smallestBlock); waste < 0 || waste > max(3, size/8) {
			t.Fatalf("%d bytes get a block of %d", size, blockSize)
		}
		if other, seen := sizeOf[class]; class >= classCount || seen && other != blockSize {
			t.Fatalf("class %d is out of range, or holds blocks of both %d and %d", class, other, blockSize)
		}
		sizeOf[class] = blockSize
	}
}

func TestHolesAreFilledFirst(t *testing.T) {
	for _, size := range []int{1, 100, largestShared, largestShared + 1} {
		m, random := newModel(), rand.New(rand.NewPCG(2, 2))
		for m.Used() < 4*pageSize {
			m.alloc(t, size, 1)
		}
		held, pages := m.held(), len(m.pages)
		for range 20 {
			holes := random.IntN(len(m.refs))
			for range holes {
				m.free(random.IntN(len(m.refs)))
			}
			for range holes {
				m.alloc(t, size, 2)
			}
		}
		m.check(t)
		if m.held() > held || len(m.pages) > pages {
			t.Errorf("size %d: grew from %d bytes in %d pages to %d in %d", size, held, pages, m.held(), len(m.pages))
		}
	}
}

func TestEmptiedPagesServeOtherSizes(t *testing.T) {
	const load = 16 * pageSize
	m := newModel()
	for size := smallestBlock; size <= largestShared; size += size / 2 {
		for m.Used() < load {
			m.alloc(t, size, byte(size))
		}
		m.check(t)
		for len(m.refs) > 0 {
			m.free(0)
		}
	}
	if m.held() > load+load/4 {
		t.Errorf("holds %d bytes, though no more than %d were ever in use", m.held(), load)
	}
}

func TestClonesAreIndependent(t *testing.T) {
	original, random := newModel(), rand.New(rand.NewPCG(3, 3))
	original.churn(t, random, 5000, 0.9)
	original.churn(t, random, 4000, 0.1) // leaves holes, vacant numbers and spare pages
	clone := original.clone()
	for _, allocShare := range []float64{0.8, 0.2, 0.8} {
		original.churn(t, random, 3000, allocShare)
		clone.churn(t, random, 3000, allocShare)
		original.check(t)
		clone.check(t)
	}
}

func TestGrowingByteByByteCopiesLittle(t *testing.T) {
	const final = 4 << 20
	a, copied := New(), 0
	for size := 1; size < final; {
		ref, block := a.Alloc(Roomy(size))
		a.Free(ref)
		copied, size = copied+size, len(block)+1
	}
	if copied > 10*final {
		t.Errorf("copied %d bytes to reach %d", copied, final)
	}
}

func TestExhaustedComesWellBeforeRefsRunOut(t *testing.T) {
	a := New()
	last := uint32(0)
	for !a.Exhausted() {
		last = a.addPage(page{slots: 1})
	}
	if last > maxPages*3/4 {
		t.Errorf("exhausted only at page %d of %d", last, maxPages)
	}
	if a.Free(Ref(last << slotBits)); a.Exhausted() {
		t.Error("still exhausted after a page was freed")
	}
}
