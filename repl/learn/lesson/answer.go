package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// An option is an answer that a prediction foresees, right or wrong.
type option struct {
	forms []string // the ways to write it
	right bool
	reply string // to a wrong one
}

var choiceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +([a-z])\) +(.+)$`) })

// A Choice is one line of a multiple-choice question.
type Choice struct{ Letter, Text string }

// Choices returns those of a prediction, if it has any.
func (s *Step) Choices() []Choice { return s.choices }

func choicesIn(question string) []Choice {
	var choices []Choice
	for _, found := range choiceLine().FindAllStringSubmatch(question, -1) {
		choices = append(choices, Choice{found[1], found[2]})
	}
	return choices
}

// choiceText returns the text of the choice with a letter, or "".
func (s *Step) choiceText(letter string) string {
	for _, c := range s.Choices() {
		if c.Letter == plain(letter) {
			return c.Text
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
		if isLetter && len(s.Choices()) > 0 && s.choiceText(answer) == "" {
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
	for _, c := range s.Choices() {
		i := slices.IndexFunc(options, func(o *option) bool { return among(c.Letter, o.forms) || among(c.Text, o.forms) })
		if i < 0 {
			i = len(options)
			options = append(options, new(option))
		}
		options[i].forms = append(options[i].forms, c.Letter, c.Text, c.Letter+") "+c.Text)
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

// A Form is the sort of reply that a step wants.
type Form string

// The forms.
const (
	Commands Form = "commands"
	ALetter  Form = "a letter"
	ANumber  Form = "a number"
	YesOrNo  Form = "yes or no"
	AnyText  Form = "the answer alone"
)

// Form returns what to type for a step.
func (s *Step) Form() Form {
	switch {
	case !s.IsPrediction():
		return Commands
	case len(s.Choices()) > 0:
		return ALetter
	}
	return formOf(s.answers[0])
}

func formOf(answer string) Form {
	if _, ok := numberIn(answer); ok {
		return ANumber
	}
	if text := standard(answer); text == "yes" || text == "no" {
		return YesOrNo
	}
	return AnyText
}

// A Verdict is what an answer comes to.
type Verdict int

// The verdicts.
const (
	Unread Verdict = iota // it is not in the form that is wanted, so it is neither right nor wrong
	Wrong
	Right
)

// Judge reads an answer to a prediction. For a wrong one, reply may say something about it.
func (s *Step) Judge(answer string) (_ Verdict, reply string) {
	chosen := s.choose(answer)
	switch {
	case chosen == nil && formOf(answer) == s.Form():
		return Wrong, s.otherwise
	case chosen == nil:
		return Unread, ""
	case chosen.right:
		return Right, ""
	}
	return Wrong, cmp.Or(chosen.reply, s.otherwise)
}

// Foresees reports whether text is one of a prediction's answers or choices, right or wrong.
func (s *Step) Foresees(text string) bool { return s.choose(text) != nil }

// choose returns the option that an answer equals, or nil. The strictest likeness goes first, since
// two options may differ by no more than a filler.
func (s *Step) choose(answer string) *option {
	plainly, standardized := plain(answer), standard(answer)
	isEstimate := strings.Contains(plain(s.Question.Text), "about how many")
	likenesses := []func(form string) bool{
		func(form string) bool { return plain(form) == plainly },
		func(form string) bool { return standard(form) == standardized },
		func(form string) bool { return isEstimate && isNear(answer, form) },
	}
	options := s.options()
	for _, isLike := range likenesses {
		for _, o := range options {
			if slices.ContainsFunc(o.forms, isLike) {
				return o
			}
		}
	}
	return nil
}

// isNear reports whether an answer is a number within a quarter of another.
func isNear(answer, form string) bool {
	got, isNumber := numberIn(strings.TrimPrefix(standard(answer), "about "))
	want, wantsNumber := numberIn(form)
	return isNumber && wantsNumber && math.Abs(got-want) <= want/4
}
