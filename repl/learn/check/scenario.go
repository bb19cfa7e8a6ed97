package check

import (
	"strconv"

	"scansh/engine"
	"scansh/engine/dict"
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

	outdoesCount bool    // add as many keys as COUNT asks for, and return them on one page
	repeats      bool    // do as much more work as it takes for call 2 to repeat a name
	naming       *naming // in place of the default
	highBits     uint64  // set in every cursor but 0
	compact      bool    // leave the collection in its compact form
	oddNames     bool
	keysOnly     bool
	onlyWarns    bool

	advice advice // for a loop that fails here in no more telling way
}

// isPlain reports whether the scenario has nothing to it but the size and order of its pages.
func (s *scenario) isPlain() bool {
	return s.afterFirst == nil && s.highBits == 0 && !s.oddNames && !s.keysOnly && s.naming == nil
}

// usersAndOrders makes so many names that match, and so many that do not.
func usersAndOrders(users, orders int) func(*database) {
	return func(d *database) {
		d.addRange(d.user, 1, users)
		d.addOrders(orders)
	}
}

// NotUTF8 names the scenario that a client which gives names as text cannot pass.
const NotUTF8 = "names that are not UTF-8"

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
			d.addRange(d.user, 1, 4)
			d.addOrders(1)
			if d.own != nil {
				d.add(d.nearMisses()...)
			} else {
				d.add(prefix+"user", prefix+"users:1", prefix+"USER:1", prefix+"old:"+user+"1")
			}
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
			d.addOrders(1600) // enough to outlast a loop that allows itself 1,000 calls
			d.addLateUsers(3)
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
		afterFirst: func(d *database, _ []string) { d.addRange(d.user, 21, 100) },
		advice:     advice{"A walk may return more than there was at its start", 7},
	},
	{
		name: "the table shrinks", effort: 88, repeats: true,
		setUp:      usersAndOrders(50, 300),
		afterFirst: func(d *database, _ []string) { d.removeOrders(300) },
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
			d.addUsers("1", "2 "+order+"1", "3  "+order+"2", "4 ", "*", "5?", "[67]", `8\9`)
			d.addOrders(2)
		},
		advice: advice{"Pass each name on whole, and never as a pattern", 9},
	},
	{
		name: "glob characters in the prefix", effort: 100, naming: namingAfter(prefix + "t[1]*?:"),
		setUp: func(d *database) {
			d.addUsers("1", "2", "3")
			// These match if the prefix has all, or one, of its three characters unescaped.
			d.add(prefix+"t1ab:1", prefix+"t1*?:1", prefix+"t[1]a?:1", prefix+"t[1]*b:1")
		},
		advice: adviceOnPrefix,
	},
	{
		name: "keys of other types", effort: 100, keysOnly: true,
		setUp: func(d *database) {
			d.addUsers("1")
			d.addOrders(1)
			for _, t := range []engine.Type{engine.Hash, engine.Set, engine.SortedSet, engine.List, engine.String} {
				d.addTyped(strconv.Itoa(int(t)+1), t)
			}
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
		name: NotUTF8, effort: 100, oddNames: true, onlyWarns: true,
		setUp: func(d *database) {
			d.addUsers("1", "caf\xe9", "\xfe", "\xff")
			d.addOrders(1)
		},
		advice: advice{"A name is any bytes, so do not decode it", 9},
	},
}
