package commands

import (
	"scansh/commands/hyperloglog"
	"scansh/engine"
)

var hyperLogLogCommands = []Command{
	{
		Name: "PFADD", Arity: -2, Syntax: "key [element ...]", Flags: grow, run: pfadd,
		Summary: "Add elements to a HyperLogLog, a string that counts them roughly.",
		Example: "PFADD visitors Ada Lin Ada",
	},
	{
		Name: "PFCOUNT", Arity: -2, Syntax: "key [key ...]", run: pfcount,
		Summary: "Estimate how many different elements some HyperLogLogs have seen.",
		Example: "PFADD visitors Ada Lin Ada\nPFCOUNT visitors",
	},
	{
		Name: "PFMERGE", Arity: -2, Syntax: "destination [key ...]", Flags: grow, run: pfmerge,
		Summary: "Add all that some HyperLogLogs have seen to another.",
		Example: "PFADD monday Ada Lin\nPFADD tuesday Ada Bo\nPFMERGE week monday tuesday\nPFCOUNT week",
	},
}

// sketchKey looks up the key named by argument i, which must be missing or a HyperLogLog.
func sketchKey(c *call, i int) engine.Key {
	k := c.key(i, engine.String)
	if k.Exists() && !hyperloglog.Sketch(k.Str().Text()).IsValid() {
		fail("WRONGTYPE Key is not a valid HyperLogLog string value.")
	}
	return k
}

// editSketch returns a key's sketch to be changed, or a new one. It must end in storeSketch.
func editSketch(c *call, k *engine.Key) hyperloglog.Sketch {
	if !k.Exists() {
		return hyperloglog.New()
	}
	sketch := hyperloglog.Sketch(k.Str().Edit())
	if !sketch.IsSparse() {
		return sketch
	}
	if c.sketchRoom == nil {
		c.sketchRoom = make([]byte, hyperloglog.LargestSparse)
	}
	return append(c.sketchRoom[:0], sketch...) // Its length may change, which it cannot where it is stored.
}

func storeSketch(k *engine.Key, sketch hyperloglog.Sketch) {
	if len(sketch) != len(k.Str().Text()) {
		k.Str().SetText(sketch, k.Deadline())
	}
	copy(k.Str().Edit(), sketch)
	k.Touch()
}

func needIntact(err error) {
	if err != nil {
		fail("INVALIDOBJ Corrupted HLL object detected")
	}
}

func pfadd(c *call) {
	k := sketchKey(c, 1)
	sketch, changed := editSketch(c, &k), !k.Exists()
	var err error
	for rest := options(c.args[2:]); rest.more() && err == nil; {
		var raised bool
		raised, err = sketch.Add(rest.next())
		changed = changed || raised
	}
	if changed { // As in Redis, what was added before a corrupt part came to light stays.
		sketch.MarkStale()
		storeSketch(&k, sketch)
	}
	needIntact(err)
	c.yesNo(changed)
}

func pfcount(c *call) {
	if len(c.args) > 2 {
		var all hyperloglog.Union
		includeSketches(c, &all)
		c.out.Int(all.Count())
		return
	}
	k := sketchKey(c, 1)
	sketch := editSketch(c, &k)
	wasStale := sketch.IsStale()
	count, err := sketch.Count()
	needIntact(err)
	if wasStale {
		storeSketch(&k, sketch)
	}
	c.out.Int(count)
}

func pfmerge(c *call) {
	var all hyperloglog.Union
	includeSketches(c, &all)
	k := sketchKey(c, 1)
	sketch := editSketch(c, &k)
	needIntact(all.StoreIn(&sketch))
	storeSketch(&k, sketch)
	c.ok()
}

// includeSketches adds the sketch of every key that the call names to a union.
func includeSketches(c *call, all *hyperloglog.Union) {
	for i := 1; i < len(c.args); i++ {
		if k := sketchKey(c, i); k.Exists() {
			needIntact(all.Include(k.Str().Text()))
		}
	}
}
