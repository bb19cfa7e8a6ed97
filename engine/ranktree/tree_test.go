package ranktree

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A model pairs a tree with the slice that it should equal.
type model struct {
	tree Tree[int]
	want []int
}

func (m *model) insert(at, item int) {
	m.tree.Insert(at, item)
	m.want = slices.Insert(m.want, at, item)
}

func (m *model) delete(at int) {
	m.tree.Delete(at)
	m.want = slices.Delete(m.want, at, at+1)
}

func (m *model) check(t *testing.T, random *rand.Rand) {
	t.Helper()
	if size, _ := checkNode(t, &m.tree.root); size != len(m.want) || m.tree.Len() != size {
		t.Fatalf("holds %d items and reports %d, want %d", size, m.tree.Len(), len(m.want))
	}
	from := random.IntN(len(m.want) + 1)
	for _, span := range [][2]int{{0, len(m.want)}, {from, from + random.IntN(len(m.want)-from+1)}} {
		want := m.want[span[0]:span[1]]
		backward := slices.Collect(m.tree.Range(span[0], span[1], true))
		slices.Reverse(backward)
		if !slices.Equal(slices.Collect(m.tree.Range(span[0], span[1], false)), want) || !slices.Equal(backward, want) {
			t.Fatalf("Range%v of %d items differs from the slice", span, len(m.want))
		}
	}
}

// checkNode verifies what the inner nodes say of their children, and that all leaves are level.
func checkNode(t *testing.T, n *node[int]) (size, height int) {
	if len(n.items) > fanout || n.children != nil && len(n.children) != len(n.items) {
		t.Fatalf("a node has %d items and %d children", len(n.items), len(n.children))
	}
	if n.children == nil {
		return len(n.items), 1
	}
	for i, c := range n.children {
		below, childHeight := checkNode(t, c.node)
		if below == 0 || below != c.size || c.items[0] != n.items[i] || i > 0 && childHeight != height {
			t.Fatalf("child %d is empty, miscounted, mislabelled or at another depth", i)
		}
		size, height = size+below, childHeight
	}
	return size, height + 1
}

func TestAgreesWithASlice(t *testing.T) {
	const peak = 6000 // enough for three levels
	random := rand.New(rand.NewPCG(1, 1))
	places := map[string]func(n int) int{
		"front":    func(int) int { return 0 },
		"middle":   func(n int) int { return n / 2 },
		"back":     func(n int) int { return n - 1 },
		"anywhere": func(n int) int { return random.IntN(n) },
	}
	for filling, insertAt := range places {
		for draining, deleteAt := range places {
			t.Run("fill "+filling+" drain "+draining, func(t *testing.T) {
				random = rand.New(rand.NewPCG(1, 1))
				var m model
				for _, goal := range []int{peak, 100, peak / 2, 0, 100} {
					for step := 0; len(m.want) != goal; step++ {
						if grow := len(m.want) < goal; len(m.want) == 0 || grow == (random.IntN(5) > 0) {
							m.insert(insertAt(len(m.want)+1), random.Int())
						} else {
							m.delete(deleteAt(len(m.want)))
						}
						if step%500 == 0 {
							m.check(t, random)
						}
					}
					m.check(t, random)
				}
			})
		}
	}
}

func TestCountWhileAgreesWithBinarySearch(t *testing.T) {
	var m model
	random := rand.New(rand.NewPCG(2, 2))
	for range 30_000 {
		item := random.IntN(3000) // with many repeats, which span leaves
		want, found := slices.BinarySearch(m.want, item)
		if got := m.tree.CountWhile(func(other int) bool { return other < item }); got != want {
			t.Fatalf("%d items are below %d, want %d", got, item, want)
		}
		if found && random.IntN(3) == 0 {
			m.delete(want)
		} else {
			m.insert(want, item)
		}
	}
}

func countLeaves(n *node[int]) int {
	if n.children == nil {
		return 1
	}
	leaves := 0
	for _, c := range n.children {
		leaves += countLeaves(c.node)
	}
	return leaves
}

func TestLeavesStayWellFilled(t *testing.T) {
	var tree Tree[int]
	for i := range 50_000 {
		tree.Insert(i, i)
	}
	if perLeaf := tree.Len() / countLeaves(&tree.root); perLeaf < fanout*9/10 {
		t.Errorf("%d items a leaf after appending", perLeaf)
	}
	for random := rand.New(rand.NewPCG(3, 3)); tree.Len() > 1000; {
		tree.Delete(random.IntN(tree.Len()))
	}
	if perLeaf := tree.Len() / countLeaves(&tree.root); perLeaf < fanout/4 {
		t.Errorf("%d items a leaf after thinning", perLeaf)
	}
}

func TestRangeCanStopAndRunAgain(t *testing.T) {
	var tree Tree[int]
	for i := range 200 {
		tree.Insert(i, i)
	}
	for reverse, want := range map[bool]int{false: 10, true: 149} {
		items := tree.Range(10, 150, reverse)
		for range 2 {
			for first := range items {
				if first != want {
					t.Errorf("reverse %v: starts at %d, want %d", reverse, first, want)
				}
				break
			}
		}
	}
}

func TestClonesAreIndependent(t *testing.T) {
	var original model
	random := rand.New(rand.NewPCG(4, 4))
	for i := range 5000 {
		original.insert(random.IntN(i+1), i)
	}
	clone := model{original.tree.Clone(), slices.Clone(original.want)}
	for i := range 4000 {
		original.delete(random.IntN(len(original.want)))
		clone.insert(random.IntN(len(clone.want)), -i)
	}
	original.check(t, random)
	clone.check(t, random)
}
