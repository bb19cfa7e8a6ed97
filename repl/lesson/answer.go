package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A tempting answer is a wrong one that the lesson expects.
type tempting struct {
	answers []string
	reply   string
}

func (s *Step) addAnswers(text string) error {
	answers, err := s.alternatives(text)
	s.answers = append(s.answers, answers...)
	return err
}

func (s *Step) addMistake(text string) error {
	said, reply, _ := strings.Cut(text, ": ")
	if reply == "" {
		return errors.New(`write it as "If you said ANSWER: reply"`)
	}
	answers, err := s.alternatives(said)
	s.mistakes = append(s.mistakes, tempting{answers, reply})
	return err
}

// alternatives splits answers that are new to the step.
func (s *Step) alternatives(text string) ([]string, error) {
	if strings.Contains(text, "\n") {
		return nil, errors.New(`answers take one line. Explain them under "Why:"`)
	}
	choices, answers := s.choices(), strings.Split(text, " | ")
	for _, answer := range answers {
		if isLetter := len(answer) == 1 && unicode.IsLetter(rune(answer[0])); isLetter && len(choices) > 0 && choices[plain(answer)] == "" {
			return nil, fmt.Errorf("%q is not the letter of a choice", answer)
		}
		if among(answer, s.answers) || s.replyTo(answer) != "" {
			return nil, fmt.Errorf("the question already deals with the answer %q", answer)
		}
	}
	return answers, nil
}

var choiceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +([a-z])\) +(.+)$`) })

// choices returns the texts of a multiple-choice question by their letters.
func (s *Step) choices() map[string]string {
	choices := map[string]string{}
	for _, found := range choiceLine().FindAllStringSubmatch(s.Question.Text, -1) {
		choices[found[1]] = found[2]
	}
	return choices
}

// Answer returns a prediction's right answer.
func (s *Step) Answer() string {
	if text := s.choices()[plain(s.answers[0])]; text != "" {
		return s.answers[0] + ") " + text
	}
	return s.answers[0]
}

// HasChoices reports whether a prediction is answered with a letter.
func (s *Step) HasChoices() bool { return len(s.choices()) > 0 }

// Judge reports whether a prediction is right. If it is not, reply may say something about it.
func (s *Step) Judge(answer string) (right bool, reply string) {
	answer, expected := s.understand(answer)
	switch {
	case among(answer, s.answers):
		return true, ""
	case s.HasChoices() && !expected:
		return false, "That is not one of the choices. Give its letter."
	}
	return false, cmp.Or(s.replyTo(answer), s.otherwise)
}

// Expects reports whether text reads as an answer to this prediction, right or wrong.
func (s *Step) Expects(text string) bool {
	_, expected := s.understand(text)
	return expected || amount().MatchString(text)
}

// amount is a number with its noun, as in "4 keys".
var amount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([\d,]+) +\pL+\.?\s*$`) })

// understand returns an answer as the lesson would write it, and whether the lesson foresaw it.
func (s *Step) understand(answer string) (_ string, foreseen bool) {
	choices := s.choices()
	if among(answer, s.answers) || choices[plain(answer)] != "" {
		return answer, true
	}
	for letter, text := range choices {
		if among(answer, []string{text, letter + ") " + text}) {
			return letter, true
		}
	}
	if s.replyTo(answer) != "" {
		return answer, true
	}
	if found := amount().FindStringSubmatch(answer); found != nil {
		return s.understand(found[1])
	}
	return answer, false
}

func (s *Step) replyTo(answer string) string {
	for _, mistake := range s.mistakes {
		if among(answer, mistake.answers) {
			return mistake.reply
		}
	}
	return ""
}

func among(answer string, answers []string) bool {
	return slices.ContainsFunc(answers, func(other string) bool { return plain(other) == plain(answer) })
}

// plain drops what does not matter in an answer: case, punctuation and the order of its words.
func plain(answer string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(answer)) {
		if strings.Trim(word, "0123456789,.") == "" {
			word = strings.ReplaceAll(word, ",", "")
		}
		if word = strings.Trim(strings.TrimRight(word, ".!"), "\"'`(),"); word != "" && word != "and" {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}
