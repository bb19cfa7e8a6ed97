package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
)

// A database is the made-up data of one run: the keyspace, or the one collection. Its methods act as
// the server's other clients, and note each change in the transcript.
type database struct {
	*commands.Session
	*task
	*naming
	entries    []*entry // in the order of their making, so that verdicts never vary
	byName     map[string]*entry
	walking    bool // the first call has been made
	restarted  bool
	transcript transcript
}

// An entry is one made-up name, and what became of it.
type entry struct {
	name      string
	db        int
	matches   bool
	transient bool // another client added or removed it during the walk
	hidden    bool // it fills the table, but like an expired key it is never returned
	firstCall int  // that returned it; 0 if none did
}

func newDatabase(t *task, s *scenario) *database {
	e := engine.New(dict.DefaultSeed, time.Now) // the seed that lessons have
	e.MaxMemory = mostData
	d := &database{Session: commands.NewSession(e), task: t, naming: cmp.Or(t.own, s.naming, namingAfter(user)), byName: map[string]*entry{}}
	if t.scope.DB != 0 {
		d.fillOtherDatabases()
		d.runAndNote("SELECT", strconv.Itoa(t.scope.DB))
	}
	if t.exercise == Fields && !s.compact {
		d.runAndNote("CONFIG", "SET", t.scope.Type.String()+"-max-listpack-entries", "0")
	}
	s.setUp(d)
	return d
}

// fillOtherDatabases gives each a name that would match, had it been in the right one.
func (d *database) fillOtherDatabases() {
	for db := range engine.Databases {
		if db != d.scope.DB {
			e := &entry{name: d.user("0"), db: db}
			d.run("SELECT", strconv.Itoa(db))
			d.run(d.adding(e.name)...)
			d.entries = append(d.entries, e)
		}
	}
}

// has reports whether an entry is stored now.
func (d *database) has(e *entry) bool {
	scope := d.scope
	scope.DB = e.db
	view := d.Engine.View(scope)
	element, found := view.Find([]byte(e.name))
	return found && !element.Expired
}

// add makes names of the task's type. Strings take one command, to keep a lesson short.
func (d *database) add(names ...string) {
	pairs := []string{"MSET"}
	for _, name := range names {
		if words := d.adding(name); words[0] == "SET" {
			pairs = append(pairs, words[1:]...)
		} else {
			d.runAndNote(words...)
		}
		d.enter(name)
	}
	if len(pairs) > 1 {
		d.runAndNote(pairs...)
	}
}

// addUsers makes names that match.
func (d *database) addUsers(ids ...string) {
	var names []string
	for _, id := range ids {
		names = append(names, d.user(id))
	}
	d.add(names...)
}

// addLateUsers makes so many names that match, and fall near the end of the walk.
func (d *database) addLateUsers(n int) {
	var names []string
	for id := 1; len(names) < n; id++ {
		if name := d.user(strconv.Itoa(id)); dict.Mirrored(dict.DefaultSeed.Sum([]byte(name))) > 0.95 {
			names = append(names, name)
		}
	}
	d.add(names...)
}

// addTyped makes a key whose name matches, whatever the task's type.
func (d *database) addTyped(id string, t engine.Type) {
	d.runAndNote(making(t, d.user(id))...)
	d.enter(d.user(id)).matches = d.keyType == engine.None || d.keyType == t
}

func orderName(id string) string { return order + id }

// addOrders makes names that the program must pass over. A pattern such as * matches them too, so then they are hidden.
func (d *database) addOrders(n int) {
	start := len(d.entries)
	d.addRange(orderName, 1, n)
	for _, e := range d.entries[start:] {
		e.hidden, e.transient = e.matches, e.matches
	}
}

func (d *database) addRange(name func(id string) string, first, last int) {
	if first == last {
		d.add(name(strconv.Itoa(first)))
		return
	}
	for i := first; i <= last; i++ {
		name := name(strconv.Itoa(i))
		d.run(d.adding(name)...)
		d.enter(name)
	}
	d.noteRange(first, last, d.adding(name("{i}")))
}

func (d *database) remove(names []string) {
	if len(names) > 0 {
		d.runAndNote(d.removing(names...)...)
	}
	for _, name := range names {
		d.byName[name].transient = true
	}
}

func (d *database) removeOrders(n int) {
	for i := 1; i <= n; i++ {
		name := orderName(strconv.Itoa(i))
		d.run(d.removing(name)...)
		d.byName[name].transient = true
	}
	d.noteRange(1, n, d.removing(orderName("{i}")))
}

// restart does to the tables what loading them into a new process does.
func (d *database) restart(seed dict.Seed) {
	d.Engine.Reseed(seed)
	d.restarted = true
}

func (d *database) enter(name string) *entry {
	if d.byName[name] == nil {
		d.byName[name] = &entry{name: name, db: d.scope.DB, matches: d.matches(name), transient: d.walking}
		d.entries = append(d.entries, d.byName[name])
	}
	return d.byName[name]
}

// canReplay reports whether a lesson, which has one node and hides nothing, would give the same pages.
func (d *database) canReplay() bool {
	return !d.cluster && !slices.ContainsFunc(d.entries, func(e *entry) bool { return e.hidden })
}

// adding returns the command that adds a name.
func (d *database) adding(name string) []string {
	if d.scope.IsKeyspace() {
		return making(d.keyType, name)
	}
	return inserting(d.scope.Type, d.scope.Key, name)
}

// making returns the command that makes a key. With no type it is a string.
func making(t engine.Type, key string) []string {
	if t == engine.None || t == engine.String {
		return []string{"SET", key, value}
	}
	return inserting(t, key, "name")
}

// inserting returns the command that puts an element in a key.
func inserting(t engine.Type, key, element string) []string {
	words := []string{t.Facts().Add, key}
	switch t {
	case engine.Hash:
		return append(words, element, value)
	case engine.SortedSet:
		return append(words, score, element)
	case engine.Stream:
		return append(words, "1-1", element, value)
	default:
		return append(words, element)
	}
}

var removers = map[engine.Type]string{engine.Hash: "HDEL", engine.Set: "SREM", engine.SortedSet: "ZREM"}

// removing returns the command that removes names.
func (d *database) removing(names ...string) []string {
	if d.scope.IsKeyspace() {
		return append([]string{"DEL"}, names...)
	}
	return append([]string{removers[d.scope.Type], d.scope.Key}, names...)
}

// run holds only the program to the limit on data.
func (d *database) run(words ...string) {
	d.Engine.MaxMemory = 0
	d.Do(argv.Words(words...), new(reply.Buffer))
	d.Engine.MaxMemory = mostData
}

func (d *database) runAndNote(words ...string) {
	d.run(words...)
	d.transcript.change(spell(words), d.walking)
}

func (d *database) noteRange(first, last int, words []string) {
	if first <= last {
		d.transcript.change(fmt.Sprintf(":for %d..%d %s", first, last, spell(words)), d.walking)
	}
}
