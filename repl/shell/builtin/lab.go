package builtin

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/engine/dict"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// labCommands are for experiments that a real Redis does not allow.
func labCommands() []shell.Command {
	table := []shell.Command{
		{
			Name: ":rehash", Syntax: "(PAUSE|STEP [count]|RESUME)", Min: 1, Max: 2, InView: shell.Changes, Run: rehash,
			Summary: "Hold resizes half done, move some buckets, or finish them.",
			Example: "MSET a 1 b 2 c 3 d 4\n:rehash pause\nSET e 5\n:rehash step 2\n:buckets",
		},
		{
			Name: ":order", Syntax: "[PLAIN|REVERSED]", Max: 1, Run: order,
			Summary: "Count cursors 0, 1, 2… to see why Redis does not.",
			Example: ":order plain\n" + sampleWalk + ":order reversed",
		},
		{
			Name: ":model", Syntax: "[REDIS|VALKEY]", Max: 1, InView: shell.Changes, Run: model,
			Summary: "Size tables as Redis does, or as Valkey does.",
			Example: ":model valkey\n" + sampleWalk + ":buckets\n:model redis",
		},
		{
			Name: ":seed", Syntax: "[hex|RANDOM]", Max: 1, InView: shell.Changes, Run: seed,
			Summary: "Show the seed of every hash, or change it as a restart would.",
			Example: ":seed 2a",
		},
		{
			Name: ":clock", Syntax: "(PAUSE|RESUME|seconds)", Min: 1, Max: 1, InView: shell.Changes, Writes: movesClock, Run: clock,
			Summary: "Stop or start the engine's time, or move it forward.",
			Example: "SET token x EX 60\n:clock +61\nGET token",
		},
		{
			Name: ":mark", Run: setMark,
			Summary: "Remember the data, the tables and the walks exactly.",
			Example: "SET a 1\n:mark",
		},
		{
			Name: ":rewind", Run: rewind,
			Summary: "Return to the mark.",
			Example: "SET a 1\n:mark\nFLUSHALL\n:rewind\nGET a",
		},
	}
	for i := range table {
		table[i].Group, table[i].NeedsEngine = "lab", true
	}
	return table
}

func rehash(_ context.Context, c *shell.Call) error {
	switch action := c.Keyword(); {
	case action == "step":
		n, err := c.Count(1)
		if err != nil {
			return err
		}
		return stepRehash(c, n)
	case len(c.Args) > 1:
	case action == "pause":
		c.Engine().PauseRehash()
		return c.Out.Done("Rehashing is paused: a resize will wait for :rehash step or :rehash resume.")
	case action == "resume":
		c.Engine().ResumeRehash()
		return c.Out.Done("Rehashing is resumed: every resize is finished.")
	}
	return c.Usage()
}

func stepRehash(c *shell.Call, n int) error {
	if !c.Engine().RehashPaused() {
		return session.Mistake("resizes finish at once. Type :rehash pause, then add or remove keys until one starts")
	}
	moved, resizing := c.Engine().StepRehash(n)
	state := "no resize is under way"
	if resizing > 0 {
		state = prose.Count(resizing, "table") + " still resizing"
	}
	return c.Out.Show(prose.Screen{
		Text: c.Out.Painter.Wrap("", "Moved "+prose.Count(moved, "occupied bucket")+"; "+state+"."),
		Data: map[string]int{"moved": moved, "resizing": resizing},
	})
}

func order(_ context.Context, c *shell.Call) error {
	switch c.Keyword() {
	case "":
	case dict.Plain.String():
		c.Engine().SetOrder(dict.Plain)
	case dict.Reversed.String():
		c.Engine().SetOrder(dict.Reversed)
	default:
		return c.Usage()
	}
	text := "The order is reversed, as in Redis: 8 buckets go 0 4 2 6 1 5 3 7."
	if c.Engine().Order() == dict.Plain {
		text = "The order is plain, unlike Redis: 8 buckets go 0 1 2 3 4 5 6 7."
	}
	return c.Out.Say(text, c.Engine().Order().String())
}

func model(_ context.Context, c *shell.Call) error {
	if len(c.Args) == 1 {
		chosen, err := dict.ParseModel(c.Keyword())
		if err != nil {
			return c.Usage()
		}
		c.Engine().SetModel(chosen)
	}
	current := c.Engine().Model()
	text := fmt.Sprintf("Tables are sized as in %s: a table is full at %s to a bucket.", current.Title(), prose.Count(current.BucketRoom(), "element"))
	return c.Out.Say(text, current.String())
}

func seed(_ context.Context, c *shell.Call) error {
	format := "The seed is %s."
	if len(c.Args) == 1 {
		seed, err := dict.ParseSeed(string(c.Args[0]))
		if err != nil {
			return session.Mistakef("%v, as in :seed 2a", err)
		}
		c.Engine().Reseed(seed)
		format = "Every table is rebuilt under seed %s."
	}
	seed := c.Engine().Seed().String()
	return c.Out.Say(fmt.Sprintf(format, seed), seed)
}

// movesClock reports whether the argument of :clock is a time, after which keys may have expired.
func movesClock(args [][]byte) bool {
	return !commands.Is(args[0], "PAUSE") && !commands.Is(args[0], "RESUME")
}

func clock(_ context.Context, c *shell.Call) error {
	clock := &c.Engine().Clock
	c.Engine().Begin()
	switch c.Keyword() {
	case "pause":
		clock.Pause()
		return c.Out.Done("The clock is paused.")
	case "resume":
		clock.Resume()
		return c.Out.Done("The clock is running.")
	}
	seconds, err := strconv.ParseFloat(c.Keyword(), 64)
	if err != nil || !(seconds >= 0) {
		return c.Usage()
	}
	const latest = 253402300800e3 // the year 10000, in milliseconds
	if float64(clock.Now())+seconds*1000 >= latest {
		return session.Mistake("the clock cannot go past the year 9999")
	}
	clock.Advance(int64(math.Round(seconds * 1000)))
	c.Engine().Begin()
	c.Engine().End()
	return c.Out.Done("The clock moved " + strings.TrimPrefix(c.Keyword(), "+") + " s forward.")
}

func setMark(_ context.Context, c *shell.Call) error {
	if !c.SetMark() {
		_ = c.Fail(nil, "OOM a mark is a copy of the data, and there is no room for one within 'maxmemory'")
		return session.ErrStopped // Later lines may destroy data that they expect to rewind to.
	}
	return c.Out.Done("Marked. :rewind returns here.")
}

func rewind(_ context.Context, c *shell.Call) error {
	if c.Mark == nil {
		return session.Mistake("there is no mark. Type :mark first, at the point to come back to")
	}
	c.Rewind()
	answer := prose.Screen{Text: "Back at the mark.\n", Data: "OK"}
	if w := c.Walks.Open(c.Backend.DB()); w != nil {
		answer.Text += c.Out.Painter.Unfinished(w)
	}
	return c.Out.Show(answer)
}
