package check

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"scansh/engine/glob"
)

// By default every name holds the prefix, and so does each half of one with a space in it. A program
// that sends them to its owner's server by mistake finds nothing there.
const (
	prefix  = "scansh-check:"
	user    = prefix + "user:"
	order   = prefix + "order:"
	pattern = user + "*"
	hashKey = prefix + "hash"
	value   = "x"
	score   = "1"
)

// A naming makes names for a pattern. They differ only in what stands for its last star.
type naming struct{ pattern, head, tail string }

func namingAfter(head string) *naming { return &naming{pattern: glob.Escape(head) + "*", head: head} }

func namingFor(pattern string) (*naming, error) {
	n, hasStar := &naming{pattern: pattern}, false
	for _, part := range glob.Parts([]byte(pattern)) {
		switch part.Kind {
		case glob.Literal:
			n.tail += string(part.Bytes)
		case glob.AnyByte, glob.Class:
			n.tail += characterFor(pattern[part.Start:part.End])
		case glob.Star:
			if hasStar {
				n.head += "a" // for the star before
			}
			n.head, n.tail, hasStar = n.head+n.tail, "", true
		}
	}
	switch sample := n.user("1"); {
	case !hasStar:
		return nil, errors.New("--pattern needs a *, so that many names can match it")
	case !n.matches(sample) || strings.ContainsAny(sample, "\r\n\x00"):
		return nil, errors.New("--pattern matches no name that can be printed on one line")
	}
	return n, nil
}

// characterFor returns a printable character that matches a ? or a class, if there is one.
func characterFor(part string) string {
	const printable = '~' - ' ' + 1
	for i := range byte(printable) {
		char := []byte{' ' + ('a'-' '+i)%printable} // from a, round to the space and on
		if glob.Match([]byte(part), char) {
			return string(char)
		}
	}
	return ""
}

func (n *naming) matches(name string) bool { return glob.Match([]byte(n.pattern), []byte(name)) }

// user returns a name that matches.
func (n *naming) user(id string) string { return n.head + id + n.tail }

// literalPrefix returns the text before the pattern's first wildcard.
func (n *naming) literalPrefix() string { return string(glob.Parts([]byte(n.pattern))[0].Bytes) }

var wordInName = regexp.MustCompile(`[[:alnum:]]+`)

// nearMisses returns names that a slightly wider pattern would match, and this one does not.
func (n *naming) nearMisses() []string {
	const mostWords = 20
	name := n.user("1")
	misses := []string{strings.ToUpper(name), "old:" + name, name + ":old", n.head[:max(len(n.head)-1, 0)] + "1" + n.tail}
	for _, word := range wordInName.FindAllStringIndex(name, mostWords) {
		misses = append(misses, name[:word[1]]+"s"+name[word[1]:])
	}
	return slices.DeleteFunc(misses, n.matches)
}
