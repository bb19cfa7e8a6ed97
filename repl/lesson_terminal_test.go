package repl_test

import (
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/tests/termtest"
)

func TestEnterInALesson(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--lesson", "2", "--seed", "random"}})
	for _, turn := range [][2]string{
		{"a\r", "Not quite."},
		{":answer c\r", "Right: c)"},
		{"\r", "step 2 of"},
		{"SCAN 0 MATCH admin:* COUNT 5\r", "That's it."},
		{"\r", "step 3 of"},
		{"\r", "scansh> SCAN 10 MATCH admin:* COUNT 5"},
		{":lesson qu\t\rDBSIZE\r", "(integer) 0"},
	} {
		s.ExpectLine("scansh> ")
		s.Type(turn[0])
		s.Expect(turn[1])
	}
}

func TestEnterMovesAPresentationAndNotTheWalk(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--present", "5"}})
	for _, turn := range [][2]string{
		{"\r", ":next runs SCAN 10 COUNT 3"},
		{"\r", "Predict:"},
		{":next\r", "call 2"},
		{":back\r", "Stepped back"},
	} {
		s.ExpectLine("scansh> ")
		s.Type(turn[0])
		s.Expect(turn[1])
	}
}

func TestAClickerMovesAPresentationThroughCleanScreens(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--present", "1"}})
	for _, turn := range []struct{ keys, shown, gone string }{
		{termtest.PageDown, "step 1 of 6", "Presenting"},
		{termtest.Right, "Why: \"cursor", "Predict:"},
		{"b" + termtest.PageDown, "step 2 of 6", "step 1 of 6"},
		{termtest.PageUp, "Why: \"cursor", "step 2 of 6"},
		{termtest.Left + termtest.Down + termtest.Up, "Try:", "Why:"},
		{":present step 3\r", "step 3 of 6", "step 2 of 6"},
		{":present step 5\r", "step 5 of 6", "step 1 of 6"},
		{"ten keys\r", "digit included", "Answer:"},
		{"two\r", "✓ The room is right.\nAnswer: 2", "Try:"},
	} {
		s.ExpectLine("scansh> ")
		s.Type(turn.keys)
		s.Until(turn.shown, func() bool {
			return strings.Contains(s.Screen(), turn.shown) && !strings.Contains(s.Screen(), turn.gone)
		})
	}
}

func TestAnAnswerInWordsIsNotRunAsACommand(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--lesson", "9"}})
	for _, turn := range [][2]string{
		{"300 keys\r", "DEL takes names, not patterns"},
		{"37 % 16\r", "Please type a number"},
		{"it's 0 keys\r", "Right: 0"},
		{"\r", "step 2 of"},
		{"302 keys\r", "Right: 302"},
	} {
		s.ExpectLine("scansh> ")
		s.Type(turn[0])
		s.Expect(turn[1])
	}
}

func TestAServersHelpIsThereAfterALesson(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--lesson", "1", "-s", redistest.Start(t).Socket}})
	s.ExpectLine("scansh> ")
	s.Type(":lesson quit\rHELP XLEN\r")
	s.Expect("XLEN key")
}
