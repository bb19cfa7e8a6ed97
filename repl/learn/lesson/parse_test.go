package lesson

import (
	"errors"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

func parse(source string) (*Lesson, error) {
	script, err := Read("f", strings.NewReader(source), argv.NewReader)
	if err != nil {
		return nil, err
	}
	return Parse(script)
}

func mustParse(t *testing.T, source string) *Lesson {
	t.Helper()
	l, err := parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

const (
	title   = "# Lesson: T\n"
	predict = title + "# Predict: Q\n"
	try     = title + "# Try: Q\n"
)

var mistakes = map[string]string{
	"":                                    "f:1: a lesson starts",
	"SET a 1\n":                           "f:1: a lesson starts",
	"# Lesson:\n":                         "f:1: a lesson starts",
	title + "SET a 1\n":                   "f:1: the lesson has no question",
	title + "\n" + title:                  "f:3: a file holds one lesson",
	title + "\nSET a \"b\n":               "f:3: ",
	title + "# Predcit: Q\n# Answer: a\n": `f:3: "Answer" belongs to a question`,
	title + "# Predict:\n# Answer: a\n":   `f:2: "Predict" has no text`,
	predict:                               `f:2: this question has no "# Answer:"`,
	predict + "# more\n# Anwser: 5\n":     `f:4: "Anwser:" is not a mark`,
	predict + "# answer: 5\n":             `f:3: "answer:" is not a mark`,
	predict + "# Answer: 5\n# as is\n":    "f:3: answers take one line",
	predict + "#  a) x\n# Answer: b\n":    `f:4: "b" is not the letter`,
	predict + "# If you said 5\n":         "f:3: write it as",
	predict + "# Check: cursor is 0\n":    `f:3: a "Predict:" takes`,

	predict + "# a) x\n# b) y\n# Answer: b\n":      "f:3: indent each choice",
	predict + "#  a) x\n# b) y\n# Answer: a\n":     "f:4: indent each choice",
	predict + "# Answer: 5\n# If you said 5: no\n": "f:4: the question already deals",

	try + "PING\n":                                    `f:2: this question has no "# Check:"`,
	try + "# Answer: 5\n":                             `f:3: a "Try:" takes`,
	try + "# Otherwise: x\n":                          `f:3: "Otherwise:" goes under`,
	try + "# Check: cursor is 0\n\nSCAN 0\n":          "f:2: this question has no solution",
	try + "# Check: cursor = 0\n":                     "f:3: a check is a subject",
	try + "# Check: cursor is 0\n# more\n":            "f:3: a check takes one line",
	try + "# Check: cursr is 0\n":                     `f:3: cannot check "cursr"`,
	try + "# Check: DEL a is 1\n":                     `f:3: cannot check "DEL"`,
	try + "# Check: calls below few\n":                `f:3: "below" takes one number`,
	try + "# Check: reply is \"a\n":                   "f:3: ",
	try + "# Check: reply is 1\nPING\n# Hint: late\n": `f:5: "Hint" belongs to a question`,
}

func TestMistakesNameTheirLine(t *testing.T) {
	for source, want := range mistakes {
		if _, err := parse(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", source, err, want)
		}
	}
}

func TestLineEndsAndByteOrderMarksDoNotMatter(t *testing.T) {
	l := mustParse(t, "\ufeff# Lesson: T\r\n#Predict: Q\r\n#\tAnswer: 5\r\nPING\r\n\r\n# Why: W")
	if step := l.Steps[0]; l.Title != "T" || step.Answer() != "5" || len(step.Commands) != 1 || step.Why != "W" {
		t.Errorf("got %+v", step)
	}
}

func TestRelations(t *testing.T) {
	for _, c := range []struct {
		check, reply string
		holds        bool
	}{
		{"reply is b a", "*2\r\n+a\r\n+b\r\n", true},
		{"reply is a", "*2\r\n+a\r\n+b\r\n", false},
		{"reply has b", "*2\r\n+a\r\n+b\r\n", true},
		{"reply has b c", "*2\r\n+a\r\n+b\r\n", false},
		{`GET k is "a b"`, "+a b\r\n", true},
		{"GET k is empty", "$-1\r\n", true},
		{"reply is empty", "", false},
		{"page is empty", "*0\r\n", false},
		{"DBSIZE above 2", ":3\r\n", true},
		{"DBSIZE above 3", ":3\r\n", false},
		{"DBSIZE below 3", ":3\r\n", false},
		{"DBSIZE below 3", "+x\r\n", false},
		{"command is PING", "", true},
	} {
		step := mustParse(t, try+"# Check: "+c.check+"\nPING\n").Steps[0]
		wire := reply.Reader(c.reply)
		if got := step.Assess(&Evidence{Command: "Ping", Reply: wire}, func([][]byte) reply.Reader { return wire }); (got == nil) != c.holds {
			t.Errorf("%s on %q gave %+v", c.check, c.reply, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for source := range mistakes {
		f.Add(source)
	}
	for _, entry := range Catalog() {
		f.Add(entry.Source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		l, err := parse(source)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || e.Line > strings.Count(source, "\n")+1 {
				t.Fatalf("%v names no line of the file", err)
			}
			return
		}
		all := len(CommandsIn(l.Blocks))
		for _, beat := range l.Beats() {
			all -= len(CommandsIn(beat.Blocks))
		}
		if all != 0 {
			t.Errorf("the beats lack %d commands", all)
		}
		for _, step := range l.Steps {
			step.Assess(&Evidence{}, func([][]byte) reply.Reader { return nil })
			for _, answer := range step.answers {
				if verdict, _ := step.Judge(answer); verdict != Right || step.Answer() == "" {
					t.Errorf("the answer %q is not accepted", answer)
				}
			}
		}
	})
}
