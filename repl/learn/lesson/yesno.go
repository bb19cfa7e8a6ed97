package lesson

import "slices"

// readYesOrNo reads a clause that says yes or no, or that affirms or denies what was asked.
func (r *reader) readYesOrNo(words []string) reading {
	saysYes, saysNo := slices.ContainsFunc(words, affirmatives.has), slices.ContainsFunc(words, denials.has)
	rest := slices.DeleteFunc(slices.Clone(words), negations.has)
	negated := len(rest) < len(words)
	opening := slices.IndexFunc(words, func(word string) bool { return !fillers.has(word) })
	switch {
	case saysYes && saysNo, slices.Contains(words, "or"):
		return reading{}
	case opensWithDenial(words):
		return r.say(false, 0)
	case opening >= 0 && affirmatives.has(words[opening]) && !slices.Contains(words, "not"):
		return r.say(true, 0)
	case len(words)-len(rest) > 1:
		return reading{}
	case isSubset(gist(rest), r.question) && (negated || slices.ContainsFunc(words, verbs.has)):
		return r.say(!negated, 1)
	}
	// Other words count only if the lesson lists them: "it does not expire" may well mean yes.
	found := r.findOption(rest)
	if found.option == nil || !negated {
		return found
	}
	// A negation may belong to any word that is left over, as in "no need to make it work".
	if !isSubset(gist(rest), slices.Concat(found.match(gist(rest)).stems, r.question)) {
		return reading{}
	}
	return r.say(!among("yes", found.forms), found.doubt)
}

// opensWithDenial tells the "no" of "no it cannot" from that of "no state is kept".
func opensWithDenial(words []string) bool {
	if len(words) > 1 && words[0] == "no" {
		return fillers.has(words[1]) || negations.has(words[1])
	}
	return len(words) > 0 && denials.has(words[0])
}

func (r *reader) say(yes bool, doubt int) reading {
	word := "no"
	if yes {
		word = "yes"
	}
	i := slices.IndexFunc(r.options, func(o *option) bool { return among(word, o.forms) })
	if i < 0 {
		i = len(r.options)
		r.options = append(r.options, &option{forms: []string{word}})
	}
	return reading{r.options[i], doubt}
}
