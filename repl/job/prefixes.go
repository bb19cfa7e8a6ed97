package job

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"scansh/engine/glob"
	"scansh/repl/output/prose"
)

// A member is a sampled name on its way down the tree of prefixes.
type member struct {
	pattern   string // for the part of the name that has been passed
	rest      []byte
	clipped   bool // the name goes on after rest
	separator byte // between the parts of this name; 0 if it has only one
	bytes     float64
}

// separatorOf returns the likeliest separator that a name holds.
func separatorOf(name []byte) byte {
	for _, separator := range []byte(":/|#._-") {
		if bytes.IndexByte(name, separator) >= 0 {
			return separator
		}
	}
	return 0
}

// part returns the next part of the name, and whether another follows it.
func (m *member) part() (part []byte, more bool) {
	end := bytes.IndexByte(m.rest, m.separator)
	if end < 0 || m.separator == 0 || looksLikeID(m.rest) { // A UUID has dashes, and is one part.
		return m.rest, false
	}
	return m.rest[:end], true
}

// pass moves on by one part, for which the pattern gets text.
func (m *member) pass(part []byte, text string) {
	m.pattern += text + string(m.separator)
	m.rest = m.rest[len(part)+1:]
}

// A branch is the members under one pattern.
type branch struct {
	pattern string
	bytes   float64
	members []member // those whose names go on
	count   int
}

// choosePrefixes returns the top patterns under which the members fall, with no figures yet.
func choosePrefixes(members []member, depth, top int) []*prose.Prefix {
	prefixes := []*prose.Prefix{}
	if depth == 0 {
		return prefixes
	}
	branches := divide(members)
	slices.SortFunc(branches, func(a, b *branch) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.pattern, b.pattern))
	})
	for _, b := range branches[:min(len(branches), top)] {
		below := depth - 1
		if b.count == len(members) { // A prefix that all share tells nothing, so it is not a level.
			below = depth
		}
		prefixes = append(prefixes, &prose.Prefix{Pattern: prose.Name(b.pattern), Children: choosePrefixes(b.members, below, top)})
	}
	return prefixes
}

// divide sorts members into branches by their next part that is not an ID.
func divide(members []member) []*branch {
	isID := idTest(members)
	branches := map[string]*branch{}
	for _, m := range members {
		pattern, goesOn := m.descend(isID)
		if pattern == "" {
			continue
		}
		b := branches[pattern]
		if b == nil {
			b = &branch{pattern: pattern}
			branches[pattern] = b
		}
		b.bytes += m.bytes
		b.count++
		if goesOn {
			b.members = append(b.members, m)
		}
	}
	return slices.Collect(maps.Values(branches))
}

// descend passes any IDs and then one more part. It returns the pattern for that, or "" if the name
// has no more to tell. isID judges the first part; those after it are judged by their looks.
func (m *member) descend(isID func([]byte) bool) (pattern string, goesOn bool) {
	part, more := m.part()
	for ; isID(part); isID = looksLikeID {
		if !more {
			return m.numberedPattern(part), false
		}
		m.pass(part, "*")
		part, more = m.part()
	}
	switch {
	case more:
		m.pass(part, escapeGlob(part))
		return m.pattern + "*", true
	case m.clipped:
		return "", false
	case strings.Contains(m.pattern, "*") && m.numberedPattern(part) == "":
		return m.pattern + escapeGlob(part), false
	}
	return m.numberedPattern(part), false
}

// numberedPattern returns the pattern for a last part such as item42, or "" for any other.
func (m *member) numberedPattern(part []byte) string {
	stem := bytes.TrimRight(part, "0123456789")
	if len(stem) == 0 || len(stem) == len(part) || looksLikeID(part) {
		return ""
	}
	return m.pattern + escapeGlob(stem) + "*"
}

// idTest returns the test for the members' next part. Besides looks, it goes by numbers: where many
// different parts each have only a few keys, as user names do, they are IDs.
func idTest(members []member) func(part []byte) bool {
	const manyParts, fewKeys = 32, 8
	keys := map[string]int{}
	for i := range members {
		part, _ := members[i].part()
		keys[string(part)]++
	}
	return func(part []byte) bool {
		return looksLikeID(part) || len(keys) > manyParts && keys[string(part)] <= fewKeys && members[0].pattern != ""
	}
}

// looksLikeID reports whether a part is a number, or a longer code in hexadecimal such as a UUID.
func looksLikeID(part []byte) bool {
	const shortestCode = 8
	part = bytes.Trim(part, "{}") // as around a hash tag
	isNumber := len(part) > 0 && len(bytes.Trim(part, "0123456789")) == 0
	isCode := len(part) >= shortestCode && len(bytes.Trim(part, "0123456789abcdefABCDEF-")) == 0
	return isNumber || isCode
}

func escapeGlob(text []byte) string { return glob.Escape(string(text)) }

// countUnder adds a name to each prefix that it matches, and reports whether there was one.
func countUnder(prefixes []*prose.Prefix, name []byte, size int64, lasts bool) (matched bool) {
	for _, prefix := range prefixes {
		if glob.Match([]byte(prefix.Pattern), name) {
			matched = true
			prefix.Add(size, lasts)
			countUnder(prefix.Children, name, size, lasts)
		}
	}
	return matched
}

func sortPrefixes(prefixes []*prose.Prefix) {
	slices.SortStableFunc(prefixes, func(a, b *prose.Prefix) int { return b.Compare(a.Sum) })
	for _, prefix := range prefixes {
		sortPrefixes(prefix.Children)
	}
}
