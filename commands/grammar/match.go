package grammar

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A Matcher follows a command's arguments through its syntax. It never goes back: a word that could
// be a keyword is taken for one.
type Matcher struct {
	rest Syntax // what may still come
	used Syntax // options already given, which Redis mostly lets be given again

	// After numkeys or numfields, exactly that many keys or fields follow, each with its value if it has one.
	counted string
	left    int
}

// Match returns a Matcher that has seen no argument yet.
func (s Syntax) Match() *Matcher { return &Matcher{rest: s} }

// Take moves past one argument, and returns the term that it stands for.
func (m *Matcher) Take(word []byte) Term {
	spelt := func(t Term) bool {
		return t.Role == Keyword && len(word) == len(t.Name) && strings.EqualFold(string(word), t.Name)
	}
	// Only its form tells XREAD's first ID from one more key.
	streamID := func(t Term) bool { return t.Name == "id" && len(bytes.Trim(word, "0123456789-+$")) == 0 }
	placeholder := func(t Term) bool { return t.Role != Keyword }
	for _, fits := range []func(Term) bool{spelt, streamID, placeholder} {
		if s, ok := m.rest.step(func(t Term) bool { return m.allows(t) && fits(t) }); ok {
			m.rest, m.used = s.rest, append(m.used, s.option...)
			m.count(s.term, word)
			return s.term
		}
	}
	for _, option := range m.used {
		if s, ok := option.enter(spelt); ok && m.rest.optional() {
			m.rest = slices.Concat(s.rest, slices.DeleteFunc(slices.Clone(m.rest), func(it item) bool { return !it.isOption() }))
			return s.term
		}
	}
	return Term{Role: Mistake}
}

func (m *Matcher) allows(t Term) bool {
	return m.counted == "" || t.Name == "value" || (t.Name == m.counted) == (m.left > 0)
}

func (m *Matcher) count(t Term, word []byte) {
	switch t.Name {
	case m.counted:
		m.left--
		if m.left == 0 {
			m.rest = slices.DeleteFunc(slices.Clone(m.rest), func(it item) bool {
				_, opens := it.enter(func(t Term) bool { return t.Name == m.counted })
				return opens
			})
		}
	case "numkeys", "numfields":
		if n, err := strconv.Atoi(string(word)); err == nil {
			m.counted, m.left = t.Name[len("num"):len(t.Name)-1], n
		}
	}
}

// Next returns the terms that the next argument could stand for.
func (m *Matcher) Next() []Term {
	var terms []Term
	m.rest.step(func(t Term) bool {
		if m.allows(t) && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
		return false
	})
	return terms
}

// Rest returns the arguments still to come.
func (m *Matcher) Rest() Syntax { return m.rest }

// Complete reports whether no more arguments are needed.
func (m *Matcher) Complete() bool { return m.rest.optional() && m.left <= 0 }

// A move is the outcome of taking one term.
type move struct {
	term   Term
	rest   Syntax
	option Syntax // the option that the term used up, if any
}

// step takes the first term that may come next and fits.
func (s Syntax) step(fits func(Term) bool) (move, bool) {
	for i, it := range s {
		m, ok := it.enter(fits)
		if !ok && it.optional {
			continue
		} else if !ok {
			break
		}
		if it.repeats {
			it.optional = true
			m.rest = append(slices.Clip(m.rest), it)
		} else if it.isOption() {
			m.option = Syntax{it}
		}
		for _, skipped := range s[:i] {
			if it.isOption() && skipped.isOption() {
				m.rest = append(slices.Clip(m.rest), skipped)
			}
		}
		m.rest = append(slices.Clip(m.rest), s[i+1:]...)
		return m, true
	}
	return move{}, false
}

// enter takes the item's first term, if it fits. The move's rest is the rest of the item.
func (it item) enter(fits func(Term) bool) (move, bool) {
	if it.choices == nil {
		return move{term: it.Term}, fits(it.Term)
	}
	for _, choice := range it.choices {
		if m, ok := choice.step(fits); ok {
			return m, true
		}
	}
	return move{}, false
}

// isOption reports whether the item is optional and can only open with a keyword.
func (it item) isOption() bool {
	_, hasPlaceholder := it.enter(func(t Term) bool { return t.Role != Keyword })
	return it.optional && !hasPlaceholder
}

func (s Syntax) optional() bool {
	return !slices.ContainsFunc(s, func(it item) bool { return !it.optional })
}
