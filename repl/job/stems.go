package job

import (
	"bytes"
	"iter"
	"unicode"
)

// This file finds the fixed start of a name's last part, such as views/users/ in views/users/7-2024/9f86d081.

const (
	digits      = "0123456789"
	longestWord = 20 // A run of letters and digits as long as this is taken for an ID.
)

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// An ending is the last part of a member's name.
type ending struct {
	pattern string // for all before it
	stem    []byte // what comes before its first ID
	word    []byte // the letters that start that ID, which may be a word with the ID joined on
	bytes   float64
}

func endingOf(m member) ending {
	stem, word, _ := splitAtID(m.rest)
	if m.clipped { // Where its word ends is not known.
		word = nil
	}
	return ending{m.pattern, stem, word, m.bytes}
}

// splitAtID returns what comes before the first ID in a part, or else before its last word. If that ID
// is a long run, word is the letters that it starts with.
func splitAtID(part []byte) (stem, word []byte, hasID bool) {
	start := 0
	for run := range bytes.FieldsFuncSeq(part, isSeparator) {
		start = len(stem) + bytes.Index(part[len(stem):], run)
		unnumbered := bytes.TrimRight(run, digits)
		switch {
		case looksLikeID(run):
			return part[:start], nil, true
		case len(run) >= longestWord:
			return part[:start], run[:len(run)-len(bytes.TrimLeftFunc(run, unicode.IsLetter))], true
		case len(unnumbered) < len(run) && (start+len(run) == len(part) || len(run)-len(unnumbered) > 1): // item42, but not v2/…
			return part[:start+len(unnumbered)], nil, true
		}
		stem = part[:start+len(run)]
	}
	return part[:start], nil, false
}

// stemPatterns yields the pattern and the bytes of each ending whose stem tells something.
func stemPatterns(endings []ending) iter.Seq2[string, float64] {
	addSharedWords(endings)
	keys := map[string]int{}
	for _, e := range endings {
		keys[string(e.stem)]++
	}
	return func(yield func(string, float64) bool) {
		for _, e := range endings {
			// Among very many stems, a rare one is the chance start of an ID that holds separators itself.
			isChance := len(keys) > manyParts && keys[string(e.stem)] <= max(fewKeys, len(endings)/500)
			if !isChance && bytes.ContainsFunc(e.stem, unicode.IsLetter) && !yield(e.pattern+escapeGlob(e.stem)+"*", e.bytes) {
				return
			}
		}
	}
}

// addSharedWords lengthens stems by the letters with which their IDs start, where too many agree for chance.
func addSharedWords(endings []ending) {
	const shortestWord = 3
	groups := map[string][]*ending{}
	for i := range endings {
		if e := &endings[i]; len(e.word) >= shortestWord {
			start := string(e.stem) + string(e.word[:shortestWord])
			groups[start] = append(groups[start], e)
		}
	}
	for _, group := range groups {
		if len(group) <= fewKeys {
			continue
		}
		shared := group[0].word
		for _, e := range group {
			for !bytes.HasPrefix(e.word, shared) {
				shared = shared[:len(shared)-1]
			}
		}
		for _, e := range group {
			e.stem = e.stem[:len(e.stem)+len(shared)] // The word follows the stem in the name.
		}
	}
}
