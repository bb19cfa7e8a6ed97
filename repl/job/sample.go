package job

import (
	"bytes"
	"cmp"
	"slices"

	"scansh/engine/dict"
)

// A nameSample is a bounded sample of names, in which a key's chance grows with its size. So a few
// huge keys are all in it, and a crowd of small ones is well represented. This is priority sampling:
// each name draws a priority, and the highest are kept.
type nameSample struct {
	kept      []sampledName
	threshold float64 // the highest priority that was dropped
}

type sampledName struct {
	name     []byte
	clipped  bool
	size     float64
	priority float64
}

const (
	sampleSize    = 20_000
	longestSample = 200 // bytes of a name that can be part of a prefix
)

func (s *nameSample) add(name []byte, size int64) {
	// A hash stands in for chance, so that the same keys always give the same tree.
	seed := dict.Seed([]byte("scansh job stats"))
	chance := (float64(seed.Sum(name)>>11) + 1) / (1 << 53)
	weight := float64(max(size, 1))
	priority := weight / chance
	if priority <= s.threshold {
		return
	}
	kept := bytes.Clone(name[:min(len(name), longestSample)])
	s.kept = append(s.kept, sampledName{name: kept, clipped: len(kept) < len(name), size: weight, priority: priority})
	if len(s.kept) == 2*sampleSize {
		s.trim()
	}
}

func (s *nameSample) trim() {
	if len(s.kept) <= sampleSize {
		return
	}
	slices.SortFunc(s.kept, func(a, b sampledName) int { return cmp.Compare(b.priority, a.priority) })
	s.threshold = s.kept[sampleSize].priority
	s.kept = s.kept[:sampleSize]
}

// members returns the sample, each name with the bytes that it stands for.
func (s *nameSample) members() []member {
	s.trim()
	members := make([]member, len(s.kept))
	for i, kept := range s.kept {
		standsFor := max(kept.size, s.threshold)
		members[i] = member{rest: kept.name, clipped: kept.clipped, separator: separatorOf(kept.name), bytes: standsFor}
	}
	return members
}
