package lesson

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A reader finds which option a learner means by an answer in their own words.
//
// It reads each clause alone. A clause means the option that accounts for every word that any
// option does, unless what is left over denies or hedges it. The clause with the least left over
// decides. In doubt it reads nothing, and the learner is asked again.
type reader struct {
	kind     kind
	options  []*option
	choices  []choice
	question []string // its stems, which an answer may repeat freely
	isRough  bool     // the question asks "about how many"
}

func newReader(s *Step) *reader {
	question := simplify(choiceLine().ReplaceAllString(s.Question.Text, ""))
	r := &reader{kind: s.kind(), options: s.options(), choices: s.choices()}
	r.isRough = strings.Contains(strings.Join(strings.Fields(question), " "), "about how")
	if r.kind != anyText { // There, a word of the question may be one answer too many.
		r.question = gist(wordsOf(question))
	}
	return r
}

// A reading is what one clause means.
type reading struct {
	*option
	doubt int // grows with the words that it does not account for
}

// read returns nil unless an answer gives just one option.
func (r *reader) read(answer string) *option {
	const longest = 300 // Each number is compared with each other, and no answer needs more.
	claim := withoutReason(simplify(answer))
	if len(claim) > longest {
		return nil
	}
	if r.kind == anyText { // It may be a list, so its commas part nothing.
		return r.readClause(wordsOf(claim)).option
	}
	if chosen := r.readClauses(claim); chosen != nil {
		return chosen
	}
	parts := conclusionStart().Split(claim, -1)
	premise, conclusion := strings.Join(parts[:len(parts)-1], " "), parts[len(parts)-1]
	if premise == "" || strings.ContainsAny(premise, "!<>") || slices.ContainsFunc(wordsOf(premise), negations.has) {
		return nil
	}
	return r.readClauses(conclusion)
}

func (r *reader) readClauses(claim string) *option {
	var readings []reading
	for _, clause := range clauseEnd().Split(claim, -1) {
		words := wordsOf(clause)
		if len(words) > 0 && words[0] == "or" {
			return nil
		}
		if found := r.readClause(words); found.option != nil {
			readings = append(readings, found)
		}
	}
	if len(readings) == 0 {
		return nil
	}
	best := slices.MinFunc(readings, func(a, b reading) int { return a.doubt - b.doubt })
	if slices.ContainsFunc(readings, func(other reading) bool { return other.doubt == best.doubt && other.option != best.option }) {
		return nil
	}
	return best.option
}

func (r *reader) readClause(words []string) reading {
	if r.kind == yesOrNo {
		return r.readYesOrNo(words)
	}
	if found := r.findOption(r.withZeroSpeltOut(words)); found.option != nil || r.kind == anyText {
		return found
	}
	return r.readOrdinal(words)
}

// readOrdinal reads a clause that only points, as "the second one" and "the fourth line" do.
func (r *reader) readOrdinal(words []string) reading {
	isVague := slices.Contains(words, "ones") // "The second one" may count calls, where the question counts lines.
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return fillers.has(word) || word == "1" || slices.Contains(r.question, stem(word))
	})
	if len(words) != 1 {
		return reading{}
	}
	n := 1 + slices.Index([]string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}, words[0])
	if words[0] == "last" {
		n = len(r.choices)
	}
	switch {
	case n > 0 && r.kind == aNumber:
		if found := r.findOption([]string{strconv.Itoa(n)}); found.option != nil && (found.right || !isVague) {
			return found
		}
	case n > 0 && n <= len(r.choices):
		return r.findOption([]string{r.choices[n-1].letter})
	}
	return reading{}
}

// findOption reads a clause by the options' own words.
func (r *reader) findOption(words []string) reading {
	stems := r.stems(words)
	var matches []match
	for _, o := range r.options {
		if m := o.match(stems); m.isWhole || !isSubset(m.stems, r.question) { // Echoing the question chooses nothing.
			matches = append(matches, m)
		}
	}
	if slices.ContainsFunc(matches, func(m match) bool { return m.isWhole }) {
		matches = slices.DeleteFunc(matches, match.isStray)
	}
	best, ok := widest(matches)
	if !ok {
		return reading{}
	}
	return r.weigh(best, words, stems)
}

// stems returns the gist of a clause. A number in it that the lesson did not foresee becomes an option.
func (r *reader) stems(words []string) []string {
	var kept []string
	for i, word := range words {
		isWhole := i > 0 && slices.ContainsFunc(gist(words[:i]), isNumber) && slices.Contains(words[max(0, i-2):i], "of") // as in "2 of the 10"
		switch {
		case !isNumber(word):
			kept = append(kept, r.generalize(word))
		case !isWhole:
			kept = append(kept, r.foresee(word, words))
		}
	}
	stems := gist(kept)
	if i := slices.Index(words, "a"); i >= 0 && r.kind == aChoice && isLetterA(words[i+1:]) {
		stems = append(stems, "a")
	}
	return stems
}

// generalize reads user:6 as "a user", unless a choice is about that very key.
func (r *reader) generalize(word string) string {
	isNamed := func(o *option) bool { return strings.Contains(strings.ToLower(strings.Join(o.forms, " ")), word) }
	prefix, _, isKey := strings.Cut(word, ":")
	if !isKey || r.kind != aChoice || len(prefix) == 1 || hasDigit(prefix) || slices.ContainsFunc(r.options, isNamed) {
		return word
	}
	return prefix
}

// isLetterA tells the choice from the article by the words that follow it.
func isLetterA(following []string) bool {
	stems := gist(following)
	return len(stems) == 0 || len(stems[0]) == 1 && !isNumber(stems[0]) || fillers.has(following[0])
}

// foresee finds an option for a number, and returns the number as that option writes it.
func (r *reader) foresee(number string, clause []string) string {
	given, _ := numberIn(number)
	var near string
	for _, o := range r.options {
		for _, form := range o.forms {
			for _, foreseen := range gist(wordsOf(simplify(form))) {
				n, ok := numberIn(foreseen)
				if ok && n == given {
					return number
				}
				if ok && r.isRough && math.Abs(given-n) <= n/4 {
					near = foreseen
				}
			}
		}
	}
	other := slices.IndexFunc(r.options, func(o *option) bool { return strings.Contains(o.text, "other number") })
	isContext := slices.Contains(r.question, number) && len(gist(clause)) > 1
	switch {
	case near != "":
		return near
	case r.kind == aChoice && number == "1" && other < 0: // as in "the last one"
		return "ones"
	case isContext:
	case other >= 0:
		r.options[other].forms = append(r.options[other].forms, number)
	case r.kind == aNumber:
		r.options = append(r.options, &option{forms: []string{number}})
	}
	return number
}

// withZeroSpeltOut reads "no keys" and "does not find any" as 0.
func (r *reader) withZeroSpeltOut(words []string) []string {
	if r.kind == anyText || r.kind == aChoice && !slices.ContainsFunc(r.options, func(o *option) bool { return o.text == "none" }) {
		return words
	}
	words = slices.Clone(words)
	if i := slices.Index(words, "no"); i >= 0 && i < len(words)-1 && slices.Contains(r.nouns(), stem(words[i+1])) {
		words[i] = "0"
	}
	if i := slices.Index(words, "not"); i >= 0 && (slices.Contains(words[i:], "any") || slices.Contains(words[i:], "anything")) {
		words[i] = "0"
	}
	return words
}

// nouns returns the stems of what an answer may count.
func (r *reader) nouns() []string {
	return append(gist(strings.Fields(string(counted))), r.question...)
}

// countsNoKeys reports whether a clause says something like "nothing" or "0 keys".
func countsNoKeys(words []string) bool {
	for i, word := range words {
		if word == "nothing" || word == "none" || i > 0 && words[i-1] == "0" && counted.has(word) {
			return true
		}
	}
	return false
}

// A match is the stems of a clause that an option accounts for.
type match struct {
	*option
	stems   []string
	isWhole bool // they make up one of its forms, and are not just some words of its choice
}

func (o *option) match(stems []string) match {
	m := match{option: o}
	for _, form := range o.forms {
		wanted := gist(wordsOf(simplify(form)))
		if plain(form) == "a" {
			wanted = []string{"a"}
		}
		if len(wanted) > 0 && isSubset(wanted, stems) {
			m.stems, m.isWhole = append(m.stems, wanted...), true
		}
	}
	for _, s := range gist(wordsOf(simplify(o.text))) {
		if slices.Contains(stems, s) {
			m.stems = append(m.stems, s)
		}
	}
	slices.Sort(m.stems)
	m.stems = slices.Compact(m.stems)
	return m
}

// isStray reports whether the match is just one word of a long choice.
func (m match) isStray() bool {
	return !m.isWhole && len(m.stems) == 1 && len(gist(wordsOf(m.text))) > 2
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// widest returns the one match that covers all the others.
func widest(matches []match) (_ match, ok bool) {
	covering := slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		return slices.ContainsFunc(matches, func(other match) bool { return !isSubset(other.stems, m.stems) })
	})
	if len(covering) > 1 {
		covering = slices.DeleteFunc(covering, func(m match) bool { return !m.isWhole })
	}
	if len(covering) != 1 {
		return match{}, false
	}
	return covering[0], true
}

// weigh decides whether the rest of a clause lets a match stand.
func (r *reader) weigh(m match, words, stems []string) reading {
	for _, word := range words {
		if (negations.has(word) || hedges.has(word) || word == "unsure") && !slices.Contains(m.stems, stem(word)) {
			return reading{}
		}
	}
	if strings.Contains(m.text, "cursor is 0") && countsNoKeys(words) { // That is another 0.
		return reading{}
	}
	leftOver := slices.DeleteFunc(slices.Clone(stems), func(s string) bool {
		return slices.Contains(m.stems, s) || slices.Contains(r.question, s)
	})
	doubt := len(leftOver) + len(stems) - len(m.stems) // A word from the question counts half.
	switch {
	case slices.ContainsFunc(leftOver, hasDigit), r.kind == anyText && len(leftOver) > 0:
		return reading{}
	case m.isWhole:
		return reading{m.option, doubt}
	case slices.ContainsFunc(wordsOf(withoutReason(simplify(m.text))), negations.has) && !slices.ContainsFunc(words, negations.has):
		return reading{}
	case doubt > 0 && m.isStray(), len(leftOver) > len(m.stems), len(leftOver) > 0 && !m.right: // A loose reading is not held against anyone.
		return reading{}
	}
	return reading{m.option, doubt + 2}
}
