package repl_test

import (
	"testing"

	"scansh/repl/termtest"
)

func TestEnterInALesson(t *testing.T) {
	s := termtest.Start(t, termtest.Options{Args: []string{"--lesson", "2", "--seed", "random"}})
	for _, turn := range [][2]string{
		{"a\r", "Not quite."},
		{":answer c\r", "step 2 of"},
		{"SCAN 0 MATCH admin:* COUNT 100\r", "Press Enter to go on."},
		{"\r", "step 3 of"},
		{"\r", "scansh> SCAN 792 MATCH admin:* COUNT 100"},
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
		{"\r", "(integer) 12"},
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
