package lesson

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func builtIn(t testing.TB, number int) *Lesson {
	t.Helper()
	l, err := parse(Catalog()[number].Source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func builtInPredictions(t testing.TB) (steps []Step) {
	for number := range Catalog() {
		for _, step := range builtIn(t, number).Steps {
			if step.IsPrediction() {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

var denialsAndHedges = []string{
	"not %s", "no %s", "never %s", "anything but %s", "it isn't %s", "I don't think %s", "all except %s", "I doubt %s",
	"%s is wrong", "%s is unsafe", "%s is impossible", "%s may be lost", "%s, not", "%s? no", "%s?", "%s or not", "%s or 9", "%s 9",
	"up to %s", "at least %s", "more than %s", "under %s", "maybe %s", "half of %s", "> %s", "!%s", "-%s", "%s+", "%s%%", "a or %s",
}

func TestNoDenialOrHedgePasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for _, step := range builtInPredictions(t) {
		if step.Form() == AnyText {
			t.Errorf("%q does not make its form plain", step.Question.Text)
		}
		for _, o := range step.options() {
			for _, form := range o.forms {
				if verdict, _ := step.Judge("I think " + strings.ToUpper(form) + "."); verdict == Unread || (verdict == Right) != o.right {
					t.Errorf("%q is %s for %q", form, verdictNames[verdict], step.Question.Text)
				}
				for _, wrap := range denialsAndHedges {
					wrapped := fmt.Sprintf(wrap, form)
					for _, answer := range []string{
						wrapped,
						pick(openers) + " " + wrapped + " " + pick(units) + "!",
						fmt.Sprintf(pick(denialsAndHedges), wrapped),
					} {
						if verdict, _ := step.Judge(answer); verdict == Right {
							t.Errorf("%q passes for %q", answer, step.Question.Text)
						}
					}
				}
			}
		}
	}
}

func TestTheOneRule(t *testing.T) {
	// For each question: answers that are right, wrong, and neither. A bar parts them.
	for question, answers := range map[string][3]string{
		"Q\n# Answer: 5":                           {"5|Five|bucket 5|I think it's five!|'5'.|5 keys", "4|-5|5.5|55|twenty", "5 is wrong|up to 5|about 5|37 % 16|yes|inf|5e0|"},
		"Q\n# Answer: no":                          {"no|N|No!", "yes|y", "nope|no it can|not no|0"},
		"About how\n# many?\n# Answer: 1000":       {"1,000|750|about 1250 keys", "749|1251", "over 1000|1,00"},
		"Q\n#  a) the key\n#  b) key\n# Answer: b": {"b|(B)|b) key|key|option b", "a|the key", "c|a) key|b or a|a key"},
	} {
		asked := mustParse(t, title+"# Predict: "+question+"\n").Steps[0]
		for i, want := range []Verdict{Right, Wrong, Unread} {
			for answer := range strings.SplitSeq(answers[i], "|") {
				if got, _ := asked.Judge(answer); got != want {
					t.Errorf("%q: %q is %s, want %s", question, answer, verdictNames[got], verdictNames[want])
				}
			}
		}
	}
}

var verdictNames = map[Verdict]string{Right: "right", Wrong: "wrong", Unread: "unread"}

func TestEachAnswerGetsItsOwnReply(t *testing.T) {
	l := mustParse(t, predict+"# Answer: 1000\n# If you said 5: five\n# Otherwise: other\n\n"+
		"# Predict: Q\n#   a) the end\n#   b) more keys\n#   c) less\n# Answer: b\n# If you said a: not so\n# Otherwise: other\n\n"+
		"# Predict: Of k1, k2 and k3, which?\n# Answer: k1 k2\n# Otherwise: other\n")
	for _, c := range []struct {
		step          int
		answer, reply string
	}{
		{0, "1,000", ""}, {0, `"1000".`, ""}, {0, "1,000 keys", ""}, {0, "5 calls", "five"}, {0, "100", "other"},
		{1, "B)", ""}, {1, "More keys", ""}, {1, "b) more keys", ""}, {1, "the end", "not so"}, {1, "c", "other"},
		{2, "I think K1 k2", ""}, {2, "k1", "other"}, {2, "k1 k2 k3", "other"}, {2, "k1 k2, k3", "other"},
	} {
		if verdict, reply := l.Steps[c.step].Judge(c.answer); (verdict == Right) != (c.reply == "") || reply != c.reply {
			t.Errorf("%q is %s, with %q", c.answer, verdictNames[verdict], reply)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	for _, wrap := range denialsAndHedges {
		f.Add(fmt.Sprintf(wrap, "5"))
	}
	asked, _ := parse(predict + "# Answer: 5\n")
	f.Fuzz(func(t *testing.T, answer string) {
		namesFive := strings.Contains(answer, "5") || strings.Contains(strings.ToLower(answer), "five")
		if verdict, _ := asked.Steps[0].Judge(answer); verdict == Right && !namesFive {
			t.Errorf("%q passes for 5", answer)
		}
	})
}
