package lesson

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// This file holds the little English that it takes to read an answer.

// A vocabulary is words with a space on each side, so that it costs nothing at start-up.
type vocabulary string

func (v vocabulary) has(word string) bool { return strings.Contains(string(v), " "+word+" ") }

const (
	// fillers add nothing to an answer.
	fillers vocabulary = " a an the i we you it its they them their that this these those there my me is are was were be been being " +
		"am will would can could may might should do does did has have had of to in on at for with by as and then just only " +
		"still also think guess say believe reckon suppose expect bet pick choose go answer option choice letter maybe " +
		"perhaps probably likely about around roughly approximately exactly hmm hm um uh well ok okay oh actually really " +
		"like when if ones please ish necessarily always gets got "
	// verbs affirm a question, as in "it can".
	verbs     vocabulary = " is are will would can could should do does "
	negations vocabulary = " not no never none nothing neither nor without "
	// hedges leave more than one answer open.
	hedges vocabulary = " or either than least most more less fewer over under above below between except half twice minus plus "
	// counted are what a page holds.
	counted vocabulary = " keys names matches results "
	// pointers make a pronoun of the "one" that follows them.
	pointers vocabulary = " first second third fourth fifth sixth seventh eighth ninth tenth last final later other top bottom "

	affirmatives vocabulary = " y yes yeah yep yup sure true correct definitely certainly absolutely "
	denials      vocabulary = " n no nope nah false "
)

// idioms are rewritten before anything else, since their words mislead.
var idioms = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"no idea", "unsure", "no clue", "unsure", "not sure", "unsure", "don't know", "unsure", "dont know", "unsure",
		"dunno", "unsure", "doubt it", "not", "doubt that", "not", "no doubt", "yes", "of course not", "no", "of course", "yes", "think so", "think it is",
		"can't say", "unsure", "cannot say", "unsure", "couldn't say", "unsure", "no way", "no", "no chance", "no",
		"definitely not", "no", "certainly not", "no", "absolutely not", "no", "not true", "no",
		"no one", "none", "nobody", "none", "most likely", "", "a couple", "2", "any more", "", "anymore", "", "no longer", "not",
		"believe so", "think it is", "guess so", "think it is", "or so", "", "more or less", "", "0ish", "0", "-ish", "", "out of", "of",
		"anything but", "not", "all but", "not", "every single one", "every", "every one", "every", "single", "one", "few hundred", "hundreds",
		"can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not",
		"doesnt", "does not", "dont", "do not", "isnt", "is not", "wont", "will not",
		"wouldnt", "would not", "couldnt", "could not", "shouldnt", "should not",
		"'s", "", "'d", "", "'ll", "", "'re", "", "'m", "",
	)
})

var (
	// noObjection affirms by denying, as in "I do not see why not" and "no reason it would not".
	noObjection = sync.OnceValue(func() *regexp.Regexp {
		const (
			seesNoReason = `((not|cant) (see|imagine|think of)( any| a)?( reason)?|(see )?no reason)( why| that)?`
			itWouldNot   = `(it|they|you|we) (\w+ not|cant)`
		)
		return regexp.MustCompile(`\b(` + seesNoReason + ` (not|` + itWouldNot + `)|why (\w+ )?not)\b`)
	})
	// noProblem says that all is well. Whether that is a yes depends on the question.
	noProblem = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b((see )?no|(not|cant)( be| see| have)? (an?|any)|without( an?| any)?) (problems?|issues?|trouble|worries)\b`)
	})
	// clauseEnd is punctuation, or a word that starts a new thought.
	clauseEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[,;:.!?](\s|$)|\s-+>?\s|[()—–→]|\b(so|but|though|although|therefore|which)\b`)
	})
	conclusionStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(so|remainder|leaves)\b|=`) })
	reasonStart     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(because|since|cause|cos|unless|provided|as long as)\b`)
	})
	// A word keeps the punctuation inside it, as in user:3 and 1,000, and a number keeps its sign.
	wordPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\B-)?[\pL\pN]+([-:.,_/][\pL\pN]+)*[%+*]?|[<>≠%]|!=`)
	})
	numeral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?k?$`) })
)

// simplify puts text in lower case and spells out its idioms.
func simplify(text string) string {
	text = idioms().Replace(strings.ReplaceAll(strings.ToLower(text), "’", "'"))
	text = noObjection().ReplaceAllString(text, "it does")
	return noProblem().ReplaceAllString(text, "fine")
}

// withoutReason cuts off what follows a word such as "because".
func withoutReason(text string) string {
	if reason := reasonStart().FindStringIndex(text); reason != nil && reason[0] > 0 {
		return text[:reason[0]]
	}
	return text
}

// wordsOf splits simplified text, and writes its numbers in digits.
func wordsOf(text string) []string {
	var words []string
	for _, word := range wordPattern().FindAllString(text, -1) {
		switch {
		case strings.ContainsAny(word, "<>≠%!+"):
			word = "than" // A sum or a bound is a hedge, whichever it is.
		case word == "cant":
			word = "not"
		case word == "one" && len(words) > 0 && pointers.has(words[len(words)-1]):
			word = "ones"
		}
		n, isNumber := numberIn(word)
		if !isNumber {
			words = append(words, word)
			continue
		}
		if last := len(words) - 1; last >= 0 && !numeral().MatchString(word) {
			if joined, ok := joinNumbers(words[last], n); ok {
				words, n = words[:last], joined
			}
		}
		words = append(words, strconv.FormatFloat(n, 'f', -1, 64))
	}
	if n := len(words); n > 2 && words[n-2] == "at" && words[n-1] == "all" && slices.ContainsFunc(words, negations.has) {
		return words[:n-2] // as in "none at all"
	}
	return words
}

// numberIn reads digits or the name of a number.
func numberIn(word string) (_ float64, ok bool) {
	if numeral().MatchString(word) {
		n, err := strconv.ParseFloat(strings.NewReplacer(",", "", "k", "e3").Replace(word), 64)
		return n, err == nil
	}
	small := []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	if n := slices.Index(small, word); n >= 0 {
		return float64(n), true
	}
	if n := slices.Index([]string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}, word); n >= 0 {
		return float64(20 + 10*n), true
	}
	n, ok := map[string]float64{"hundred": 100, "thousand": 1e3, "million": 1e6}[word]
	return n, ok
}

// joinNumbers reads "three hundred" and "twenty five" as one number each.
func joinNumbers(before string, n float64) (_ float64, ok bool) {
	first, isNumber := numberIn(before)
	switch {
	case !isNumber:
		return 0, false
	case n >= 100:
		return first * n, true
	}
	return first + n, first >= 20 && int(first)%10 == 0
}

func isNumber(word string) bool { return numeral().MatchString(word) }

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

// stem makes the forms of a word alike: skip, skips and skipped, or none and 0.
func stem(word string) string {
	switch {
	case word == "none" || word == "nothing":
		return "0"
	case word == "not" || word == "never" || word == "without":
		return "no"
	case hasDigit(word):
		return word
	}
	const shortest = 3
	for _, ending := range []string{"ing", "ed", "ly", "s", "e"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= shortest {
			word = rest
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] {
		return word[:n-1]
	}
	return word
}

// gist returns the stems of the words that carry meaning.
func gist(words []string) []string {
	var stems []string
	for _, word := range words {
		if !fillers.has(word) {
			stems = append(stems, stem(word))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// AdmitsNotKnowing reports whether an answer says something like "no idea".
func AdmitsNotKnowing(answer string) bool {
	return slices.Contains(wordsOf(simplify(answer)), "unsure")
}

// IsSentence reports whether words that follow a command's name read as English, as in "keys are lost".
func IsSentence(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 && fillers.has(strings.ToLower(word)) })
}

// plain drops what never matters in an answer: case, outer punctuation and the order of its words.
func plain(answer string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(answer)) {
		if strings.Trim(word, "0123456789,.") == "" {
			word = strings.ReplaceAll(word, ",", "")
		}
		word = strings.Trim(strings.TrimRight(word, ".!"), "\"'`(),")
		if word != "" && word != "and" {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}
