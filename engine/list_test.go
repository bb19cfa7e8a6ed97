package engine

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/engine/dict"
)

func TestListsMatchASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	e := New(dict.DefaultSeed, time.Now)
	empty := e.UsedMemory()
	var model []string
	for step := range 6000 {
		k := e.DB(0).Key([]byte("l"))
		list, at, flag := k.List(), random.IntN(max(1, len(model))), random.IntN(2) == 0
		text := strconv.FormatInt(int64(random.Uint64())>>random.IntN(64), 10)
		if random.IntN(2) == 0 {
			text = strings.Repeat("x", []int{0, 1, 121, 122, 700, 3000, 9000, 20_000}[random.IntN(8)])
		}
		list.Expect([]byte(text))
		switch op := random.IntN(20); {
		case len(model) == 0 || op < 6:
			list.Push(flag, []byte(text))
			model = slices.Insert(model, pickIf(flag, 0, len(model)), text)
		case op < 12:
			list.Insert(at, []byte(text), flag)
			model = slices.Insert(model, pickIf(flag, at+1, at), text)
		case op < 15:
			list.Set(at, []byte(text))
			model[at] = text
		case op < 17:
			to := min(len(model), at+random.IntN(8))
			list.Cut(at, to)
			model = slices.Delete(model, at, to)
		default:
			list.Remove([]byte(text), 2, flag)
			model = withoutTwo(model, text, flag)
		}
		list.Trim()
		checkList(t, list, model, flag)
		if step%100 == 0 {
			e = e.Clone()
		}
	}
	if e.DB(0).Flush(); e.UsedMemory() != empty {
		t.Errorf("%d bytes were not given back", e.UsedMemory()-empty)
	}
}

func pickIf(first bool, a, b int) int {
	if first {
		return a
	}
	return b
}

func withoutTwo(model []string, text string, fromEnd bool) []string {
	if fromEnd {
		slices.Reverse(model)
		defer func() { slices.Reverse(model) }()
	}
	for range 2 {
		if at := slices.Index(model, text); at >= 0 {
			model = slices.Delete(model, at, at+1)
		}
	}
	return model
}

func checkList(t *testing.T, list *Deque, model []string, reverse bool) {
	seen := 0
	for element := range list.Range(0, list.Len(), reverse) {
		if at := pickIf(reverse, len(model)-1-seen, seen); string(element) != model[at] {
			t.Fatalf("element %d is %.20q, not %.20q", at, element, model[at])
		}
		seen++
	}
	if seen != len(model) {
		t.Fatalf("the list has %d elements, not %d", seen, len(model))
	}
}
