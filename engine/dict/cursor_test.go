package dict

import (
	"maps"
	"math"
	"slices"
	"testing"
)

func TestOrders(t *testing.T) {
	for order, want := range map[Order][]uint64{
		Reversed: {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15},
		Plain:    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
	} {
		const highBits = math.MaxUint64 &^ 15
		for place, cursor := range want {
			if got := order.Next(cursor|highBits, 16); got != want[(place+1)%16] {
				t.Errorf("%v: %d is followed by %d", order, cursor, got)
			}
			if order.Place(cursor|highBits, 16) != uint64(place) || order.Place(uint64(place), 16) != cursor {
				t.Errorf("%v: %d is not at place %d", order, cursor, place)
			}
		}
	}
}

// An audit is what became of a walk.
type audit struct {
	missed   int // present throughout, and never returned
	phantoms int // returned while absent
	repeats  int

	callsGrowing, callsShrinking int // made in the middle of a resize
}

// walk makes a full iteration, and calls between after each page but the last.
func (m *model) walk(t *testing.T, a *audit, count int64, between func()) {
	t.Helper()
	// No name is ever used twice, so one that is there at both ends was there throughout.
	atStart, returned := maps.Clone(m.want), map[string]bool{}
	for cursor, calls := uint64(0), 0; ; calls++ {
		if shape := m.Shape(); shape.OldSize > shape.Size {
			a.callsShrinking++
		} else if shape.Resizing() {
			a.callsGrowing++
		}
		var page []Ref
		cursor, page = m.Scan(cursor, count, nil)
		for _, ref := range page {
			name := m.name(ref)
			if _, present := m.want[name]; !present {
				a.phantoms++
			} else if returned[name] {
				a.repeats++
			}
			returned[name] = true
		}
		if cursor == 0 {
			break
		}
		if calls > 100_000 {
			t.Fatal("the walk does not end")
		}
		between()
	}
	for name := range atStart {
		if _, present := m.want[name]; present && !returned[name] {
			a.missed++
		}
	}
}

// stormyWalks audits walks of tables that swell and drain around a few lasting elements. In three
// out of four, each resize takes many calls. It also returns how many walks broke a guarantee.
func stormyWalks(t *testing.T, sizing Model, order Order) (a audit, broken int) {
	t.Helper()
	const walks = 1000
	for seed := range uint64(walks) {
		m := newModelOf(sizing, seed)
		m.store.Order = order
		lasting := 1 + m.random.IntN(24)
		m.resizeTo(lasting + m.random.IntN(400))
		m.store.Paused = seed%4 != 0
		before := a
		m.walk(t, &a, 1+m.random.Int64N(8), func() {
			switch m.random.IntN(12) {
			case 0:
				m.resizeTo(m.Len() + m.random.IntN(200))
			case 1:
				for goal := lasting + m.random.IntN(8); m.Len() > goal; {
					m.removeAt(lasting + m.random.IntN(m.Len()-lasting))
				}
			case 2:
				m.Settle()
			default:
				m.Rehash(m.random.IntN(16))
			}
		})
		m.check(t)
		if a.missed+a.phantoms > before.missed+before.phantoms {
			broken++
		}
	}
	t.Logf("%d of %d walks broke a guarantee: %+v", broken, walks, a)
	return a, broken
}

func TestGuaranteesHoldWhileTheTableResizes(t *testing.T) {
	for _, sizing := range []Model{Redis, Valkey} {
		a, broken := stormyWalks(t, sizing, Reversed)
		if broken > 0 {
			t.Errorf("%v: a guarantee was broken", sizing)
		}
		if a.callsGrowing < 1000 || a.callsShrinking < 1000 || a.repeats == 0 {
			t.Errorf("%v: the walks were too calm to prove anything", sizing)
		}
	}
}

func TestCountingUpwardBreaksTheGuarantee(t *testing.T) {
	for _, sizing := range []Model{Redis, Valkey} {
		if a, _ := stormyWalks(t, sizing, Plain); a.missed == 0 {
			t.Errorf("%v: the audit found nothing missed", sizing)
		}
	}
}

func TestAStillTableGivesEachElementOnce(t *testing.T) {
	shrinking := newModel(3)
	shrinking.resizeTo(1000)
	shrinking.store.Paused = true
	shrinking.resizeTo(100)
	shrinking.Rehash(40)
	settled := newModel(1)
	settled.resizeTo(300)
	fromOneBucket := newModelOf(Valkey, 1)
	fromOneBucket.store.Paused = true
	fromOneBucket.resizeTo(12)
	for _, m := range []*model{newModel(0), settled, halfResized(2), shrinking, fromOneBucket} {
		for _, m.store.Order = range []Order{Reversed, Plain} {
			for _, count := range []int64{1, 10, 33, math.MaxInt64} {
				var a audit
				if m.walk(t, &a, count, func() {}); a.missed+a.phantoms+a.repeats > 0 {
					t.Errorf("%v, %+v, count %d: %+v", m.store.Order, m.Shape(), count, a)
				}
			}
		}
	}
}

func TestScanGivesUpInASparseTable(t *testing.T) {
	const size = 1024
	table := NewStore(DefaultSeed).NewTable(size)
	table.Insert([]byte("in the last bucket"), size-1, 0, 0)
	for count, steps := range map[int64]uint64{1: 11, 10: 101, 102: 1021} {
		if next, page := table.Scan(0, count, nil); Reversed.Place(next, size) != steps || len(page) > 0 {
			t.Errorf("count %d: stopped after %d steps, want %d", count, Reversed.Place(next, size), steps)
		}
	}
}

func TestScanCountsOnlyWhatItAppends(t *testing.T) {
	m := newModel(1)
	m.resizeTo(100)
	middle, first := m.Scan(0, 10, nil)
	wantNext, second := m.Scan(middle, 5, nil)
	if next, both := m.Scan(middle, 5, slices.Clone(first)); next != wantNext || !slices.Equal(both, slices.Concat(first, second)) {
		t.Errorf("got cursor %d and %d elements, want %d and %d", next, len(both), wantNext, len(first)+len(second))
	}
}
