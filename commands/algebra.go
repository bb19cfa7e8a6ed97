package commands

import (
	"cmp"
	"slices"

	"scansh/engine"
)

var setAlgebraCommands = []Command{
	{
		Name: "SDIFF", Arity: -2, Syntax: "key [key ...]", run: difference.replySet,
		Summary: "List the members of the first set that no other has.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSDIFF a b",
	},
	{
		Name: "SDIFFSTORE", Arity: -3, Syntax: "destination key [key ...]", Flags: grow, run: difference.storeSet,
		Summary: "Store what SDIFF would return as a set.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSDIFFSTORE only-a a b",
	},
	{
		Name: "SINTER", Arity: -2, Syntax: "key [key ...]", run: sinter,
		Summary: "List the members that all the sets have.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSINTER a b",
	},
	{
		Name: "SINTERCARD", Arity: -3, Syntax: "numkeys key [key ...] [LIMIT limit]", run: sinterCard,
		Summary: "Count the members that all the sets have.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSINTERCARD 2 a b",
	},
	{
		Name: "SINTERSTORE", Arity: -3, Syntax: "destination key [key ...]", Flags: grow, run: intersection.storeSet,
		Summary: "Store what SINTER would return as a set.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSINTERSTORE both a b",
	},
	{
		Name: "SUNION", Arity: -2, Syntax: "key [key ...]", run: union.replySet,
		Summary: "List the members that any of the sets has.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSUNION a b",
	},
	{
		Name: "SUNIONSTORE", Arity: -3, Syntax: "destination key [key ...]", Flags: grow, run: union.storeSet,
		Summary: "Store what SUNION would return as a set.",
		Example: "SADD a 1 2 3\nSADD b 3 4\nSUNIONSTORE either a b",
	},
}

// An operation combines sets, or sorted sets.
type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// An operand is one input of an operation.
type operand struct {
	engine.Collection
	weight float64
}

type operands []operand

// operands looks up the keys in arguments from up to but not including to. A sorted-set command also takes sets.
func (c *call) operands(from, to int) operands {
	all := make(operands, 0, to-from)
	for _, name := range c.args[from:to] {
		k := c.db.Key(name)
		if k.Exists() && k.Type() != engine.Set && k.Type() != c.command.Type {
			fail(errWrongType)
		}
		all = append(all, operand{*k.Collection(k.Type()), 1})
	}
	return all
}

// sortBySize puts the smallest first, which bounds the work of an intersection.
func (all operands) sortBySize() {
	slices.SortStableFunc(all, func(a, b operand) int { return cmp.Compare(a.Len(), b.Len()) })
}

func (all operands) index() {
	for i := range all {
		all[i].Index()
	}
}

// eachShared visits the members that all have, until visit returns false.
func (all operands) eachShared(visit func(member []byte) bool) {
	all.sortBySize()
	all[1:].index()
	for member := range all[0].All() {
		if all[1:].agree(member, true) && !visit(member) {
			return
		}
	}
}

// agree reports whether every operand has a member or, if has is false, lacks it.
func (all operands) agree(member []byte, has bool) bool {
	for i := range all {
		if all[i].Has(member) != has {
			return false
		}
	}
	return true
}

// cheaperToProbe reports whether a difference is best found by looking for each member of the first
// operand in the others, rather than by striking all of theirs from a copy of it.
func (all operands) cheaperToProbe() bool {
	probes, strikes := 0, 0
	for i := range all {
		if all[i].Exists() {
			probes, strikes = probes+all[0].Len(), strikes+all[i].Len()
		}
	}
	return probes/2 <= strikes
}

// addTo fills an empty result.
func (all operands) addTo(result *engine.Collection) {
	for i := range all {
		for member := range all[i].All() {
			if i == 0 {
				result.Append(member, nil)
			} else {
				result.Put(member, nil)
			}
		}
	}
}

func (all operands) subtractInto(result *engine.Collection) {
	if all.cheaperToProbe() {
		all[1:].index()
		for member := range all[0].All() {
			if all[1:].agree(member, false) {
				result.Append(member, nil)
			}
		}
		return
	}
	all[:1].addTo(result)
	for i := 1; i < len(all) && result.Len() > 0; i++ {
		for member := range all[i].All() {
			result.Remove(member)
		}
	}
}

func (all operands) intersectInto(result *engine.Collection) {
	members := make([][]byte, 0, 64)
	integers := true
	all.eachShared(func(member []byte) bool {
		_, isInt := engine.ParseInt(member)
		members, integers = append(members, member), integers && isInt
		return true
	})
	if !integers {
		result.StartPacked()
	}
	if all[0].Encoding() != "intset" { // From an intset, Redis never makes a listpack.
		result.Expect(len(members))
	}
	for _, member := range members {
		result.Append(member, nil)
	}
}

// combineSets returns a draft with the result for the keys from argument i on.
func (op operation) combineSets(c *call, i int) engine.Collection {
	all, result := c.operands(i, len(c.args)), c.draft(engine.Set)
	// A reply's encoding shows only in that integers come sorted; any other is quickest in a table.
	notIntegers := func(o operand) bool { return o.Exists() && o.Encoding() != "intset" }
	if op == union && c.command.Flags&Write == 0 && slices.ContainsFunc(all, notIntegers) {
		result.StartTable(all[0].Len())
	}
	switch op {
	case union:
		all.addTo(&result)
	case intersection:
		all.intersectInto(&result)
	case difference:
		all.subtractInto(&result)
	}
	return result
}

func (op operation) replySet(c *call) {
	result := op.combineSets(c, 1)
	replyMembers(c, &result)
	result.Delete()
}

func (op operation) storeSet(c *call) {
	result := op.combineSets(c, 2)
	c.store(&result)
}

func sinter(c *call) {
	start, found := c.out.Len(), 0
	c.operands(1, len(c.args)).eachShared(func(member []byte) bool {
		c.out.Bulk(member)
		found++
		return true
	})
	c.out.InsertSet(start, found)
}

func sinterCard(c *call) {
	keys := numKeys(c)
	if keys > int64(len(c.args)-2) {
		fail("ERR Number of keys can't be greater than number of args")
	}
	limit := parseLimit(c.args[2+keys:])
	countShared(c, c.operands(2, 2+int(keys)), limit)
}

func parseLimit(rest options) (limit int64) {
	for rest.take("LIMIT", 1) {
		limit = atLeast(0, rest.next(), "ERR LIMIT can't be negative")
	}
	rest.end()
	return limit
}

// countShared replies with the size of an intersection. It stops at limit, unless that is 0.
func countShared(c *call, all operands, limit int64) {
	var count int64
	all.eachShared(func([]byte) bool {
		count++
		return count != limit
	})
	c.out.Int(count)
}
