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

// An option is an answer that a prediction foresees, right or wrong.
type option struct {
	forms []string // the ways to write it
	text  string   // of its choice, if it is one
	right bool
	reply string // to a wrong one
}

var choiceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +([a-z])\) +(.+)$`) })

// A choice is one line of a multiple-choice question.
type choice struct{ letter, text string }

func (s *Step) choices() []choice {
	var choices []choice
	for _, found := range choiceLine().FindAllStringSubmatch(s.Question.Text, -1) {
		choices = append(choices, choice{found[1], found[2]})
	}
	return choices
}

// choiceText returns the text of the choice with a letter, or "".
func (s *Step) choiceText(letter string) string {
	for _, c := range s.choices() {
		if c.letter == plain(letter) {
			return c.text
		}
	}
	return ""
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
	s.mistakes = append(s.mistakes, option{forms: answers, reply: reply})
	return err
}

// alternatives splits answers that are new to the step.
func (s *Step) alternatives(text string) ([]string, error) {
	if strings.Contains(text, "\n") {
		return nil, errors.New(`answers take one line. Explain them under "Why:"`)
	}
	answers := strings.Split(text, " | ")
	for _, answer := range answers {
		isLetter := len(answer) == 1 && unicode.IsLetter(rune(answer[0]))
		if isLetter && s.HasChoices() && s.choiceText(answer) == "" {
			return nil, fmt.Errorf("%q is not the letter of a choice", answer)
		}
		if among(answer, s.answers) || slices.ContainsFunc(s.mistakes, func(o option) bool { return among(answer, o.forms) }) {
			return nil, fmt.Errorf("the question already deals with the answer %q", answer)
		}
	}
	return answers, nil
}

func among(answer string, answers []string) bool {
	answer = plain(answer)
	return slices.ContainsFunc(answers, func(other string) bool { return plain(other) == answer })
}

// options returns all that a prediction foresees. The right answer is first.
func (s *Step) options() []*option {
	options := []*option{{forms: slices.Clone(s.answers), right: true}}
	for _, mistake := range s.mistakes {
		options = append(options, &option{forms: slices.Clone(mistake.forms), reply: mistake.reply})
	}
	for _, c := range s.choices() {
		i := slices.IndexFunc(options, func(o *option) bool { return among(c.letter, o.forms) || among(c.text, o.forms) })
		if i < 0 {
			i = len(options)
			options = append(options, new(option))
		}
		options[i].forms = append(options[i].forms, c.letter, c.text, c.letter+") "+c.text)
		options[i].text = c.text
	}
	return options
}

// Answer returns a prediction's right answer.
func (s *Step) Answer() string {
	if text := s.choiceText(s.answers[0]); text != "" {
		return s.answers[0] + ") " + text
	}
	return s.answers[0]
}

// HasChoices reports whether a prediction is answered with a letter.
func (s *Step) HasChoices() bool { return len(s.choices()) > 0 }

// A kind is the sort of answer that a prediction wants.
type kind int

const (
	anyText kind = iota
	aChoice
	aNumber
	yesOrNo
)

func (s *Step) kind() kind {
	words := wordsOf(simplify(s.answers[0]))
	switch {
	case s.HasChoices():
		return aChoice
	case len(words) != 1:
		return anyText
	case isNumber(words[0]):
		return aNumber
	case words[0] == "yes" || words[0] == "no":
		return yesOrNo
	}
	return anyText
}

// Wanted says what to type for a prediction, such as "a number".
func (s *Step) Wanted() string {
	return map[kind]string{anyText: "your guess", aChoice: "a letter", aNumber: "a number", yesOrNo: "yes or no"}[s.kind()]
}

// A Verdict is what an answer comes to.
type Verdict int

// The verdicts.
const (
	Unread Verdict = iota // it gives no one answer, so it is neither right nor wrong
	Wrong
	Right
)

// Judge reads an answer to a prediction. For a wrong one, reply may say something about it.
func (s *Step) Judge(answer string) (_ Verdict, reply string) {
	chosen := s.exactly(answer)
	if chosen == nil {
		chosen = newReader(s).read(answer)
	}
	switch {
	case chosen == nil && s.kind() == anyText:
		return Wrong, s.otherwise
	case chosen == nil:
		return Unread, ""
	case chosen.right:
		return Right, ""
	}
	return Wrong, cmp.Or(chosen.reply, s.otherwise)
}

// Foresees reports whether text is, word for word, one of a prediction's answers or choices.
func (s *Step) Foresees(text string) bool { return s.exactly(text) != nil }

// Reads reports whether text gives one answer to a prediction, right or wrong.
func (s *Step) Reads(text string) bool { return s.Foresees(text) || newReader(s).read(text) != nil }

func (s *Step) exactly(answer string) *option {
	for _, o := range s.options() {
		if among(answer, o.forms) {
			return o
		}
	}
	return nil
}
