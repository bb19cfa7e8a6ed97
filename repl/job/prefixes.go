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

// choosePrefixes returns the top patterns under which the members fall, with no figures yet. Each
// has at least so many of them.
func choosePrefixes(members []member, depth, top, least int) []*prose.Prefix {
	prefixes := []*prose.Prefix{}
	if depth == 0 {
		return prefixes
	}
	branches := slices.DeleteFunc(divide(members), func(b *branch) bool { return b.count < least })
	slices.SortFunc(branches, func(a, b *branch) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.pattern, b.pattern))
	})
	for _, b := range branches[:min(len(branches), top)] {
		below := depth - 1
		if b.count == len(members) { // A prefix that all share tells nothing, so it is not a level.
			below = depth
		}
		prefixes = append(prefixes, &prose.Prefix{Pattern: prose.Name(b.pattern), Children: choosePrefixes(b.members, below, top, least)})
	}
	return prefixes
}

// divide sorts members into branches by their next part that is not an ID.
func divide(members []member) []*branch {
	isID := idTest(members)
	branches := map[string]*branch{}
	join := func(pattern string, bytes float64) *branch {
		b := branches[pattern]
		if b == nil {
			b = &branch{pattern: pattern}
			branches[pattern] = b
		}
		b.bytes += bytes
		b.count++
		return b
	}
	var endings []ending
	for _, m := range members {
		switch pattern, goesOn := m.descend(isID); {
		case pattern == "":
			endings = append(endings, endingOf(m))
		case goesOn:
			b := join(pattern, m.bytes)
			b.members = append(b.members, m)
		default:
			join(pattern, m.bytes)
		}
	}
	for pattern, bytes := range stemPatterns(endings) {
		join(pattern, bytes)
	}
	return slices.Collect(maps.Values(branches))
}

// descend passes any IDs and then one more part. It returns the pattern for that, or "" if only a last
// part is left that differs from key to key. isID judges the first part; those after it are judged by their looks.
func (m *member) descend(isID func([]byte) bool) (pattern string, goesOn bool) {
	part, more := m.part()
	for ; isID(part); isID = looksRandom {
		if !more {
			return "", false
		}
		m.pass(part, "*")
		part, more = m.part()
	}
	if more {
		m.pass(part, escapeGlob(part))
		return m.pattern + "*", true
	}
	if _, _, hasID := splitAtID(part); hasID || m.clipped || !strings.Contains(m.pattern, "*") {
		return "", false
	}
	return m.pattern + escapeGlob(part), false
}

// A level with more than manyParts different parts, of which each has at most fewKeys, is one of IDs.
const manyParts, fewKeys = 32, 8

// idTest returns the test for the members' next part. Besides looks, it goes by numbers. Many different
// parts with few keys each are IDs, as user names are. A small number that most share is a version, and no ID.
func idTest(members []member) func(part []byte) bool {
	keys, numbered := map[string]int{}, 0
	for i := range members {
		part, _ := members[i].part()
		keys[string(part)]++
		if looksLikeID(part) {
			numbered++
		}
	}
	return func(part []byte) bool {
		n := keys[string(part)]
		if len(part) <= 2 && n > fewKeys && n > numbered/4 {
			return false
		}
		return looksRandom(part) || len(keys) > manyParts && n <= fewKeys && members[0].pattern != ""
	}
}

// looksRandom adds to looksLikeID a long run of letters with digits among them, such as a token.
func looksRandom(part []byte) bool {
	isRun := len(part) >= longestWord && !bytes.ContainsFunc(part, isSeparator)
	return looksLikeID(part) || isRun && bytes.ContainsAny(part, digits)
}

// looksLikeID reports whether a part is a number, or a longer code in hexadecimal such as a UUID.
func looksLikeID(part []byte) bool {
	const shortestCode = 8
	part = bytes.Trim(part, "{}") // as around a hash tag
	isNumber := len(part) > 0 && len(bytes.Trim(part, digits)) == 0
	isCode := len(part) >= shortestCode && len(bytes.Trim(part, digits+"abcdefABCDEF-")) == 0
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

// tidyPrefixes puts the largest first. A prefix gives way to one under it that has all its keys, and so tells more.
func tidyPrefixes(prefixes []*prose.Prefix) {
	for i, prefix := range prefixes {
		tidyPrefixes(prefix.Children)
		if len(prefix.Children) == 1 && prefix.Children[0].Keys == prefix.Keys {
			prefixes[i] = prefix.Children[0]
		}
	}
	slices.SortStableFunc(prefixes, func(a, b *prose.Prefix) int { return b.Compare(a.Sum) })
}
