package lesson

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// Parse finds the steps in a script. Its errors are of type *Error.
func Parse(script *Script) (*Lesson, error) {
	if !script.IsLesson() || script.Blocks[0].Text == "" {
		return nil, script.errorAt(1, `a lesson starts with "# Lesson: " and its title`)
	}
	l := &Lesson{Script: script, Title: script.Blocks[0].Text}
	var opening []Block
	for blocks := script.Blocks[1:]; len(blocks) > 0; {
		switch block := blocks[0]; block.Mark {
		case Narration, InProduction, BehindTheScenes, InATerminal, InThePage:
			opening, blocks = append(opening, block), blocks[1:]
		case Predict, Try:
			step := Step{Opening: opening, Question: block, choices: choicesIn(block.Text)}
			rest, err := l.readStep(&step, blocks[1:])
			if err != nil {
				return nil, err
			}
			l.Steps, opening, blocks = append(l.Steps, step), nil, rest
		case Title:
			return nil, l.errorAt(block.Line, "a file holds one lesson, and this is a second title")
		default:
			return nil, l.errorAt(block.Line, `"%s" belongs to a question: put it under a "Predict:" or a "Try:", `+
				`with only "Why:" after the commands`, block.Mark)
		}
	}
	if len(l.Steps) == 0 {
		return nil, l.errorAt(script.Blocks[0].Line, `the lesson has no question. Add a "# Predict:" or a "# Try:"`)
	}
	l.Ending = opening
	return l, nil
}

// readStep fills in a step from the blocks after its question, and returns those that are left.
func (l *Lesson) readStep(step *Step, blocks []Block) ([]Block, error) {
	if err := l.proofread(step.Question); err != nil {
		return nil, err
	}
	if err := l.proofreadChoices(step); err != nil {
		return nil, err
	}
	for ; len(blocks) > 0 && isDetail(blocks[0].Mark); blocks = blocks[1:] {
		if err := l.proofread(blocks[0]); err != nil {
			return nil, err
		}
		if err := step.addDetail(blocks[0]); err != nil {
			return nil, l.errorAt(blocks[0].Line, "%v", err)
		}
	}
	for ; len(blocks) > 0 && blocks[0].Command != nil && blocks[0].joined; blocks = blocks[1:] {
		step.Commands = append(step.Commands, *blocks[0].Command)
	}
	if len(blocks) > 0 && blocks[0].Mark == Why {
		step.Why, blocks = blocks[0].Text, blocks[1:]
	}
	if lack := step.lack(); lack != "" {
		return nil, l.errorAt(step.Question.Line, "this question has no %s", lack)
	}
	return blocks, nil
}

func isDetail(mark Mark) bool {
	return mark == Answer || mark == IfYouSaid || mark == Check || mark == Otherwise || mark == Hint || mark == OnPaper
}

var markLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Z][A-Za-z]+|answer|check|otherwise|hint|why):( |$)`)
})

// proofread refuses a part of a question that is empty or holds a misspelt mark, which would
// otherwise be shown as more of its text, answer and all.
func (l *Lesson) proofread(block Block) error {
	if block.Text == "" {
		return l.errorAt(block.Line, `"%s" has no text`, block.Mark)
	}
	for i, line := range strings.Split(block.Text, "\n") {
		if found := markLike().FindStringSubmatch(line); i > 0 && found != nil {
			return l.errorAt(block.Line+i, `"%s:" is not a mark. A question may have Answer, If you said, Check, Otherwise, `+
				`Hint, On paper and Why. Indent the line if it is only text`, found[1])
		}
	}
	return nil
}

var unindentedChoice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]\) `) })

// proofreadChoices refuses a choice that would be run into the text of its question.
func (l *Lesson) proofreadChoices(step *Step) error {
	next := byte('a')
	for i, line := range strings.Split(step.Question.Text, "\n") {
		switch {
		case choiceLine().MatchString(line):
			next++
		case i > 0 && step.IsPrediction() && unindentedChoice().MatchString(line) && line[0] == next:
			return l.errorAt(step.Question.Line+i, `indent each choice, as in "#   %s"`, line)
		}
	}
	return nil
}

func (s *Step) addDetail(block Block) error {
	switch mark := block.Mark; {
	case mark == Hint:
		s.Hints = append(s.Hints, block.Text)
	case mark == OnPaper:
		s.OnPaper = block.Text
	case mark == Check && s.IsPrediction():
		return errors.New(`a "Predict:" takes an "Answer:". "Check:" is for a "Try:"`)
	case mark == Check:
		c, err := parseCheck(block)
		s.checks = append(s.checks, c)
		return err
	case mark == Otherwise && s.IsPrediction():
		s.otherwise = block.Text
	case mark == Otherwise && len(s.checks) == 0:
		return errors.New(`"Otherwise:" goes under the "Check:" that it explains`)
	case mark == Otherwise:
		s.checks[len(s.checks)-1].otherwise = block.Text
	case !s.IsPrediction():
		return errors.New(`a "Try:" takes a "Check:". Answers are for a "Predict:"`)
	case mark == Answer:
		return s.addAnswers(block.Text)
	default:
		return s.addMistake(block.Text)
	}
	return nil
}

// lack names what a step needs and does not have.
func (s *Step) lack() string {
	switch {
	case s.IsPrediction() && len(s.answers) == 0:
		return `"# Answer:"`
	case s.IsPrediction():
		return ""
	case len(s.checks) == 0:
		return `"# Check:"`
	case len(s.Commands) == 0 && !s.IsDoneOutside():
		return "solution. Put its commands straight under its last comment, with no blank line between"
	}
	return ""
}
