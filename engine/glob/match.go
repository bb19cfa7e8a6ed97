// Package glob matches names against Redis's patterns, and explains the outcome.
//
// A pattern works on bytes and must cover the whole name. No pattern is malformed: a class that is
// never closed runs to the end, and a last backslash stands for itself.
package glob

import "bytes"

// maxInnerStars is how many runs of stars Redis follows, not counting one that ends the pattern.
// A pattern with more matches nothing.
const maxInnerStars = 1000

// Match reports whether pattern matches all of name.
func Match(pattern, name []byte) bool { return match(pattern, name, nil) }

// match notes its progress in trail, unless that is nil.
//
// After a mismatch only the latest star takes another byte. Whatever an earlier star could gain by
// growing, the latest can gain too, so the time is at most the product of the two lengths.
func match(pattern, name []byte, trail *trail) bool {
	if len(name) == 0 {
		// Redis's matcher lets no star match the empty name, but a lone star never reaches it.
		return len(pattern) == 0 || string(pattern) == "*"
	}
	var at, retry position // retry is just past the latest star and what it has taken
	for stars := 0; ; {
		at = advance(pattern, name, at)
		trail.reach(at)
		switch {
		case at.pattern < len(pattern) && pattern[at.pattern] == '*':
			end := skipStars(pattern, at.pattern)
			trail.enterStars(end-at.pattern, at.name)
			at.pattern = end
			if at.pattern == len(pattern) {
				trail.growStar(len(name))
				return true
			}
			stars++
			if stars > maxInnerStars {
				return false
			}
			retry = at
		case at.name == len(name):
			return at.pattern == len(pattern)
		case stars == 0:
			return false
		default:
			retry.name = nextTry(pattern, name, retry)
			trail.growStar(retry.name)
			at = retry
		}
	}
}

// nextTry returns how far a star must grow before what follows it has a chance again.
func nextTry(pattern, name []byte, failed position) int {
	if next := pattern[failed.pattern]; next == '?' || next == '[' {
		return failed.name + 1
	}
	want, _ := literal(pattern, failed.pattern)
	if i := bytes.IndexByte(name[failed.name+1:], want); i >= 0 {
		return failed.name + 1 + i
	}
	return len(name)
}

// A position is a pair of offsets up to which a pattern and a name agree.
type position struct{ pattern, name int }

// advance matches byte for byte until a star, a mismatch or either end.
func advance(pattern, name []byte, at position) position {
	for ; at.pattern < len(pattern) && at.name < len(name); at.name++ {
		switch pattern[at.pattern] {
		case '*':
			return at
		case '?':
			at.pattern++
		case '[':
			class := openClass(pattern, at.pattern)
			if !class.accepts(name[at.name]) {
				return at
			}
			at.pattern = class.offset
		default:
			want, end := literal(pattern, at.pattern)
			if want != name[at.name] {
				return at
			}
			at.pattern = end
		}
	}
	return at
}

func skipStars(pattern []byte, offset int) int {
	for offset < len(pattern) && pattern[offset] == '*' {
		offset++
	}
	return offset
}

// literal reads one byte, escaped or not, and returns the offset after it.
func literal(pattern []byte, offset int) (b byte, end int) {
	if pattern[offset] == '\\' && offset+1 < len(pattern) {
		offset++
	}
	return pattern[offset], offset + 1
}

// A Range is the bytes from Low to High. A single byte is a range whose ends are equal.
//
// Bytes are ordered as signed numbers, as in Redis on x86: 0x80 to 0xff come before 0x00.
type Range struct{ Low, High byte }

// A classReader reads the ranges between square brackets.
type classReader struct {
	pattern []byte
	offset  int
	negated bool
}

func openClass(pattern []byte, bracket int) classReader {
	if bracket+1 < len(pattern) && pattern[bracket+1] == '^' {
		return classReader{pattern, bracket + 2, true}
	}
	return classReader{pattern, bracket + 1, false}
}

// next returns the next range, or false once it has passed the end of the class.
func (c *classReader) next() (Range, bool) {
	rest := c.pattern[c.offset:]
	switch {
	case len(rest) == 0:
		return Range{}, false
	case rest[0] == ']':
		c.offset++
		return Range{}, false
	case len(rest) >= 3 && rest[0] != '\\' && rest[1] == '-':
		c.offset += 3
		a, b := int8(rest[0]), int8(rest[2])
		return Range{byte(min(a, b)), byte(max(a, b))}, true
	}
	var b byte
	b, c.offset = literal(c.pattern, c.offset)
	return Range{b, b}, true
}

// accepts reads the whole class and reports whether b matches it.
func (c *classReader) accepts(b byte) bool {
	listed := false
	for r, ok := c.next(); ok; r, ok = c.next() {
		listed = listed || int8(r.Low) <= int8(b) && int8(b) <= int8(r.High)
	}
	return listed != c.negated
}
