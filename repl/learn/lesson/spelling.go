package lesson

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// This file says when two answers are the same. Nothing here looks for meaning: each word that is
// not a filler must be matched, so no denial or hedge can pass for the answer that it holds.

// The fillers, which may stand before an answer, and after a number.
var (
	openers = []string{"i think", "it's", "its", "it is", "the", "option", "bucket", "cursor", "line"}
	units   = []string{"key", "keys", "bucket", "buckets", "call", "calls"}
)

var numberNames = []string{
	"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
	"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
}

var numeral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$`) })

func isNumber(word string) bool {
	return slices.Contains(numberNames, word) || numeral().MatchString(word)
}

// plain returns an answer without case, quotes or closing punctuation.
func plain(answer string) string {
	const quotes = "\"'`‘’“”"
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(answer, "’", "'")))
	for i, word := range words {
		words[i] = strings.Trim(word, quotes)
	}
	text := strings.Join(words, " ")
	if trimmed := strings.TrimRight(strings.TrimPrefix(text, "("), ".!) "+quotes); trimmed != "" {
		return trimmed
	}
	return strings.TrimSpace(answer) // It is all punctuation.
}

// standard is plain without fillers, and with one spelling for each number, for yes and for no.
func standard(answer string) string {
	text := plain(answer)
	for _, filler := range openers {
		text = strings.TrimPrefix(text, filler+" ")
	}
	if count, unit, _ := strings.Cut(text, " "); slices.Contains(units, unit) && isNumber(count) {
		text = count
	}
	switch {
	case text == "y":
		return "yes"
	case text == "n":
		return "no"
	case slices.Contains(numberNames, text):
		return strconv.Itoa(slices.Index(numberNames, text))
	case isNumber(text):
		return strings.ReplaceAll(text, ",", "")
	}
	return text
}

// numberIn returns the number that an answer is, if it is one.
func numberIn(answer string) (_ float64, ok bool) {
	text := standard(answer)
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && isNumber(text)
}
