package repl

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"scansh/engine/dict"
	"scansh/repl/screen"
)

// labCommands are for experiments that a real Redis does not allow.
func labCommands() []shellCommand {
	commands := []shellCommand{
		{
			name: ":rehash", syntax: "(PAUSE|STEP [count]|RESUME)", min: 1, max: 2, run: (*Shell).rehash,
			summary: "Hold resizes half done, move some buckets, or finish them.",
			example: "MSET a 1 b 2 c 3 d 4\n:rehash pause\nSET e 5\n:rehash step 2\n:buckets",
		},
		{
			name: ":order", syntax: "[PLAIN|REVERSED]", max: 1, run: (*Shell).order,
			summary: "Count cursors 0, 1, 2… to see why Redis does not.",
			example: ":order plain\n" + sampleWalk + ":order reversed",
		},
		{
			name: ":seed", syntax: "[hex|RANDOM]", max: 1, run: (*Shell).seed,
			summary: "Show the hash key, or change it as a restart would.",
			example: ":seed 2a",
		},
		{
			name: ":clock", syntax: "(PAUSE|RESUME|seconds)", min: 1, max: 1, run: (*Shell).clock,
			summary: "Stop or start the engine's time, or move it forward.",
			example: "SET token x EX 60\n:clock +61\nGET token",
		},
		{
			name: ":mark", run: (*Shell).setMark,
			summary: "Remember the data, the tables and the walks exactly.",
			example: "SET a 1\n:mark",
		},
		{
			name: ":rewind", run: (*Shell).rewind,
			summary: "Return to the mark.",
			example: "SET a 1\n:mark\nFLUSHALL\n:rewind\nGET a",
		},
	}
	for i := range commands {
		commands[i].embeddedOnly = true
	}
	return commands
}

func (s *Shell) rehash(_ context.Context, r request) error {
	switch action := r.keyword(); {
	case action == "step":
		n, err := r.positive(1)
		if err != nil {
			return err
		}
		return s.stepRehash(n)
	case len(r.args) > 1:
	case action == "pause":
		s.engine.PauseRehash()
		return s.confirm("Rehashing is paused: a resize will wait for :rehash step or :rehash resume.")
	case action == "resume":
		s.engine.ResumeRehash()
		return s.confirm("Rehashing is resumed: every resize is finished.")
	}
	return r.usage()
}

func (s *Shell) stepRehash(n int) error {
	if !s.engine.RehashPaused() {
		return mistake("resizes finish at once. Type :rehash pause, then add or remove keys until one starts")
	}
	moved, resizing := s.engine.StepRehash(n)
	state := "no resize is under way"
	if resizing > 0 {
		state = screen.Count(resizing, "table") + " still resizing"
	}
	return s.show(screen.Screen{
		Text: s.painter.Wrap("", "Moved "+screen.Count(moved, "occupied bucket")+"; "+state+"."),
		Data: map[string]int{"moved": moved, "resizing": resizing},
	})
}

func (s *Shell) order(_ context.Context, r request) error {
	switch r.keyword() {
	case "":
	case dict.Plain.String():
		s.engine.SetOrder(dict.Plain)
	case dict.Reversed.String():
		s.engine.SetOrder(dict.Reversed)
	default:
		return r.usage()
	}
	text := "The order is reversed, as in Redis: 8 buckets go 0 4 2 6 1 5 3 7."
	if s.engine.Order() == dict.Plain {
		text = "The order is plain, unlike Redis: 8 buckets go 0 1 2 3 4 5 6 7."
	}
	return s.show(screen.Screen{Text: s.painter.Wrap("", text), Data: s.engine.Order().String()})
}

func (s *Shell) seed(_ context.Context, r request) error {
	format := "The hash key is %s."
	if len(r.args) == 1 {
		seed, err := dict.ParseSeed(string(r.args[0]))
		if err != nil {
			return mistakef("%v, as in :seed 2a", err)
		}
		s.engine.Reseed(seed)
		format = "Every table is rebuilt under hash key %s."
	}
	seed := s.engine.Seed().String()
	return s.show(screen.Screen{Text: s.painter.Wrap("", fmt.Sprintf(format, seed)), Data: seed})
}

func (s *Shell) clock(_ context.Context, r request) error {
	clock := &s.engine.Clock
	s.engine.Begin()
	switch r.keyword() {
	case "pause":
		clock.Pause()
		return s.confirm("The clock is paused.")
	case "resume":
		clock.Resume()
		return s.confirm("The clock is running.")
	}
	seconds, err := strconv.ParseFloat(r.keyword(), 64)
	if err != nil || !(seconds >= 0) {
		return r.usage()
	}
	const latest = 253402300800e3 // the year 10000, in milliseconds
	if float64(clock.Now())+seconds*1000 >= latest {
		return mistake("the clock cannot go past the year 9999")
	}
	clock.Advance(int64(math.Round(seconds * 1000)))
	s.engine.Begin()
	s.engine.End()
	return s.confirm("The clock moved " + strings.TrimPrefix(r.keyword(), "+") + " s forward.")
}

func (s *Shell) setMark(context.Context, request) error {
	s.mark = s.snapshot()
	return s.confirm("Marked. :rewind returns here.")
}

func (s *Shell) rewind(context.Context, request) error {
	if s.mark == nil {
		return mistake("there is no mark. Type :mark first, at the point to come back to")
	}
	s.restore(s.mark)
	answer := screen.Screen{Text: "Back at the mark.\n", Data: "OK"}
	if w := s.walks.Open(s.backend.DB()); w != nil {
		answer.Text += s.painter.Unfinished(w)
	}
	return s.show(answer)
}
