package check

import (
	"slices"

	"scansh/engine/dict"
)

// Every name holds the prefix, and so does each half of one with a space in it. A program that
// sends them to its owner's server by mistake finds nothing there.
const (
	prefix  = "scansh-check:"
	user    = prefix + "user:"
	order   = prefix + "order:"
	pattern = user + "*"
	hashKey = prefix + "hash"
	value   = "x"
)

// A scenario is something that a server may do to a loop.
//
// COUNT is only a hint, so each call does the work that the scenario sets, on the real table. The
// program then meets the same pages whatever COUNT it sends, as it would among more keys or fewer.
type scenario struct {
	name       string
	effort     int // the COUNT that each call really has; for outdoesCount, how much it adds
	setUp      func(d *database)
	afterFirst func(d *database, page []string) // what happens between the first call and its reply

	outdoesCount bool   // add as many keys as COUNT asks for, and return them on one page
	highBits     uint64 // set in every cursor but 0
	compact      bool   // leave the hash in its compact form
	oddNames     bool
	keysOnly     bool
	onlyWarns    bool

	advice advice // for a loop that fails here in no more telling way
}

// isPlain reports whether the scenario has nothing to it but the size and order of its pages.
func (s *scenario) isPlain() bool {
	return s.afterFirst == nil && s.highBits == 0 && !s.oddNames && !s.keysOnly
}

func scenariosFor(exercise Exercise) []*scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario) bool { return s.keysOnly && exercise == Fields })
}

// usersAndOrders makes so many names that match, and so many that do not.
func usersAndOrders(users, orders int) func(*database) {
	return func(d *database) {
		d.addRange(user, 1, users)
		d.addRange(order, 1, orders)
	}
}

// Some numbers here suit where the names fall under the default seed. TestScenariosBite holds
// each scenario to its name.
var scenarios = []*scenario{
	{
		name: "an empty database", effort: 10,
		setUp:  func(*database) {},
		advice: advice{"A walk may find nothing", 1},
	},
	{
		name: "one page", effort: 100, compact: true,
		setUp: func(d *database) {
			d.addRange(user, 1, 4)
			d.add(order+"1", prefix+"user", prefix+"users:1", prefix+"USER:1", prefix+"old:"+user+"1")
		},
		advice: adviceOnLastPage,
	},
	{
		name: "many pages", effort: 20,
		setUp:  usersAndOrders(100, 40),
		advice: advice{"Every page counts", 1},
	},
	{
		name: "empty pages", effort: 1,
		setUp: func(d *database) {
			d.addRange(order, 1, 1600)             // enough to outlast a loop that allows itself 1,000 calls
			d.add(user+"11", user+"22", user+"46") // All three fall near the end of the walk.
		},
		advice: adviceOnEmptyPage,
	},
	{
		name: "pages shorter than COUNT", effort: 2,
		setUp:  usersAndOrders(12, 24),
		advice: adviceOnShortPage,
	},
	{
		name: "a page longer than COUNT", effort: 10, outdoesCount: true,
		setUp:  usersAndOrders(30, 0),
		advice: adviceOnLongPage,
	},
	{
		name: "keys on the last page", effort: 20,
		setUp:  usersAndOrders(20, 15),
		advice: adviceOnLastPage,
	},
	{
		name: "cursors that go down", effort: 6,
		setUp:  usersAndOrders(24, 10),
		advice: adviceOnLowerCursor,
	},
	{
		name: "the table grows", effort: 10,
		setUp:      usersAndOrders(20, 0),
		afterFirst: func(d *database, _ []string) { d.addRange(user, 21, 100) },
		advice:     advice{"A walk may return more than there was at its start", 7},
	},
	{
		name: "the table shrinks", effort: 88,
		setUp:      usersAndOrders(50, 300),
		afterFirst: func(d *database, _ []string) { d.removeRange(order, 1, 300) },
		advice:     adviceOnRepeats,
	},
	{
		name: "a key vanishes", effort: 10,
		setUp:      usersAndOrders(24, 10),
		afterFirst: (*database).remove,
		advice:     advice{"What a call returned may be gone before you use it", 7},
	},
	{
		name: "cursors above 2^53", effort: 10, highBits: 1 << 62,
		setUp:  usersAndOrders(24, 10),
		advice: advice{"A cursor may not fit in a float, so keep it as text", 5},
	},
	{
		name: "cursors above 2^63", effort: 10, highBits: 3 << 62,
		setUp:  usersAndOrders(24, 10),
		advice: advice{"A cursor may not fit in a signed integer, so keep it as text", 5},
	},
	{
		name: "spaces and glob characters", effort: 100, oddNames: true,
		setUp: func(d *database) {
			d.add(user+"1", user+"2 "+order+"1", user+"3  "+order+"2", user+"4 ", order+"1", order+"2")
			d.add(user+"*", user+"5?", user+"[67]", user+`8\9`)
		},
		advice: advice{"Pass each name on whole, and never as a pattern", 9},
	},
	{
		name: "keys of other types", effort: 100, keysOnly: true,
		setUp: func(d *database) {
			d.add(user+"1", order+"1")
			d.addWith("HSET", user+"2", "name", "x")
			d.addWith("SADD", user+"3", "x")
			d.addWith("ZADD", user+"4", "1", "x")
			d.addWith("RPUSH", user+"5", "x")
		},
		advice: advice{"A pattern matches keys of every type", 4},
	},
	{
		name: "a restart", effort: 20, onlyWarns: true,
		setUp:      usersAndOrders(30, 10),
		afterFirst: func(d *database, _ []string) { d.restart(dict.Seed{15: 1}) },
		advice:     advice{"After a restart, start again from 0, or fail", 10},
	},
	{
		name: "names that are not UTF-8", effort: 100, oddNames: true, onlyWarns: true,
		setUp:  func(d *database) { d.add(user+"1", user+"caf\xe9", user+"\xfe", user+"\xff", order+"1") },
		advice: advice{"A name is any bytes, so do not decode it", 9},
	},
}
