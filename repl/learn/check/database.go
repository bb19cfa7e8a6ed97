package check

import (
	"fmt"
	"strconv"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
	"scansh/engine/glob"
)

// A database is the made-up data of one run: the keyspace, or the one hash. Its methods act as the
// server's other clients, and note each change in the transcript.
type database struct {
	*commands.Session
	scope      engine.Scope
	entries    []*entry // in the order of their making, so that verdicts never vary
	byName     map[string]*entry
	walking    bool // the first call has been made
	restarted  bool
	transcript transcript
}

// An entry is one made-up name, and what became of it.
type entry struct {
	name      string
	matches   bool
	transient bool // another client added or removed it during the walk
	firstCall int  // that returned it; 0 if none did
}

func newDatabase(exercise Exercise, s *scenario) *database {
	e := engine.New(dict.DefaultSeed, time.Now) // the seed that lessons have
	e.MaxMemory = mostData
	d := &database{Session: commands.NewSession(e), byName: map[string]*entry{}}
	if exercise == Fields {
		d.scope = engine.Scope{Type: engine.Hash, Key: hashKey}
		if !s.compact {
			d.runAndNote("CONFIG", "SET", "hash-max-listpack-entries", "0")
		}
	}
	s.setUp(d)
	return d
}

// has reports whether a name is stored now.
func (d *database) has(name string) bool {
	view := d.Engine.View(d.scope)
	element, found := view.Find([]byte(name))
	return found && !element.Expired
}

func (d *database) add(names ...string) {
	d.runAndNote(d.adding(names...)...)
	for _, name := range names {
		d.enter(name)
	}
}

// addWith makes a key with any command.
func (d *database) addWith(command, name string, args ...string) {
	d.runAndNote(append([]string{command, name}, args...)...)
	d.enter(name)
}

func (d *database) addRange(stem string, first, last int) {
	for i := first; i <= last; i++ {
		name := stem + strconv.Itoa(i)
		d.run(d.adding(name)...)
		d.enter(name)
	}
	d.noteRange(first, last, d.adding(stem+"{i}"))
}

func (d *database) remove(names []string) {
	if len(names) > 0 {
		d.runAndNote(d.removing(names...)...)
	}
	for _, name := range names {
		d.byName[name].transient = true
	}
}

func (d *database) removeRange(stem string, first, last int) {
	for i := first; i <= last; i++ {
		name := stem + strconv.Itoa(i)
		d.run(d.removing(name)...)
		d.byName[name].transient = true
	}
	d.noteRange(first, last, d.removing(stem+"{i}"))
}

// restart does to the tables what loading them into a new process does.
func (d *database) restart(seed dict.Seed) {
	d.Engine.Reseed(seed)
	d.restarted = true
}

func (d *database) enter(name string) {
	e := &entry{name: name, matches: glob.Match([]byte(pattern), []byte(name)), transient: d.walking}
	d.entries = append(d.entries, e)
	d.byName[name] = e
}

// adding returns the command that adds names.
func (d *database) adding(names ...string) []string {
	words := []string{"HSET", hashKey}
	if d.scope.IsKeyspace() {
		words = []string{"MSET"}
	}
	for _, name := range names {
		words = append(words, name, value)
	}
	return words
}

// removing returns the command that removes names.
func (d *database) removing(names ...string) []string {
	if d.scope.IsKeyspace() {
		return append([]string{"DEL"}, names...)
	}
	return append([]string{"HDEL", hashKey}, names...)
}

func (d *database) run(words ...string) { d.Do(argv.Words(words...), new(reply.Buffer)) }

func (d *database) runAndNote(words ...string) {
	d.run(words...)
	d.transcript.change(spell(words), d.walking)
}

func (d *database) noteRange(first, last int, words []string) {
	if first <= last {
		d.transcript.change(fmt.Sprintf(":for %d..%d %s", first, last, spell(words)), d.walking)
	}
}
