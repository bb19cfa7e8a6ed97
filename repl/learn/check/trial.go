package check

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"scansh/commands"
	"scansh/commands/reply"
	"scansh/engine"
)

// A trial plays one scenario, and records what the program does in it.
type trial struct {
	exercise Exercise
	scenario *scenario
	data     *database
	effort   int

	connected bool
	calls     []call
	given     map[uint64]bool // the cursors that the program may send
	uses      map[uint64]int  // how often it has sent each of them
	madeUp    int             // and how often any other
	shortcut  *action         // the first command that fetched everything at once
	harm      *action         // the first that removed what had to stay
	running   *commands.Command
}

// A call is one cursor command on what the exercise walks over.
type call struct {
	number  int
	cursor  string // as it was sent
	madeUp  bool
	refusal string // the error that it got; if there is one, the fields below are empty

	commands.Scan
	next    uint64 // as it was given
	size    int    // of the page
	strays  int    // names on the page that do not match
	repeats int    // names on it that match, and had come before
}

// isLast reports whether the call ended a walk.
func (c *call) isLast() bool { return c.refusal == "" && c.next == 0 }

// continues reports whether the call takes the walk on from where another left it.
func (c *call) continues(before *call) bool {
	return c.refusal == "" && before.next != 0 && c.Cursor == before.next
}

// An action is any other command that a verdict may name.
type action struct {
	command   string
	name      string // that it removed
	afterCall int
}

func newTrial(exercise Exercise, s *scenario) *trial {
	t := &trial{
		exercise: exercise, scenario: s, data: newDatabase(exercise, s), effort: s.effort,
		given: map[uint64]bool{0: true}, uses: map[uint64]int{},
	}
	t.data.Engine.Observe(&engine.Observer{Scope: t.data.scope, Notify: t.noteChange})
	return t
}

// forbidden are the commands that would lift a limit, or make much data from few words.
var forbidden = []string{"CONFIG SET", "DEBUG POPULATE", "SETRANGE", "SETBIT", "HRANDFIELD", "SRANDMEMBER", "ZRANDMEMBER"}

const notAvailable = " is not available during a check"

// do runs one of the program's commands. Its error ends the run.
func (t *trial) do(ctx context.Context, session *commands.Session, words [][]byte, out *reply.Buffer) error {
	command := commands.Find(words)
	switch {
	case command == nil:
	case slices.Contains(forbidden, command.Name):
		out.Error("ERR " + command.Name + notAvailable)
		return nil
	case command.Name == t.exercise.command() && session.DB() == 0 && t.isTarget(words[1:]):
		return t.scan(session, words, out)
	case t.shortcut == nil && (command.Name == "KEYS" || t.fetchesWholeHash(command, words)):
		t.shortcut = &action{command: command.Name, afterCall: len(t.calls)}
		t.data.transcript.shortcut(words)
	}
	t.running = command
	defer func() { t.running = nil }()
	return session.DoContext(ctx, words, out)
}

// isTarget reports whether the arguments of a cursor command go as far as a cursor, and name the right key.
func (t *trial) isTarget(args [][]byte) bool {
	if t.exercise == Fields {
		return len(args) >= 2 && string(args[0]) == hashKey
	}
	return len(args) >= 1
}

func (t *trial) fetchesWholeHash(command *commands.Command, words [][]byte) bool {
	return t.exercise == Fields && (command.Name == "HGETALL" || command.Name == "HKEYS") &&
		len(words) == 2 && string(words[1]) == hashKey
}

// noteChange hears from the engine what the program's own commands remove.
func (t *trial) noteChange(event engine.Event, name []byte) {
	e := t.data.byName[string(name)]
	if event != engine.Removed || t.running == nil || e == nil {
		return
	}
	t.data.transcript.removal(e.name)
	if t.harm == nil && (t.exercise != Delete || !e.matches) {
		t.harm = &action{command: t.running.Name, name: e.name, afterCall: len(t.calls)}
	}
}

// scan answers a cursor command as the scenario has it, and records it.
func (t *trial) scan(session *commands.Session, words [][]byte, out *reply.Buffer) error {
	cursor := words[(&commands.Scan{Type: t.data.scope.Type}).CursorAt()]
	uses, madeUp := t.countUse(cursor)
	if uses > mostRepeats {
		return errEndless
	}
	c := call{number: len(t.calls) + 1, cursor: string(cursor), madeUp: madeUp}
	var page []string
	if scan, _ := commands.ParseScan(words); scan.IsValid {
		c.Scan = scan
		t.prepare(&c)
		page = t.answer(session, words, &c, out)
	} else {
		start := out.Len()
		session.Do(words, out)
		c.refusal = cmp.Or(out.Reader()[start:].Text(), "ERR syntax error") // HSCAN of a missing key reads no options.
	}
	t.calls = append(t.calls, c)
	t.data.transcript.call(&c, t.effort, t.scenario.highBits)
	if c.refusal == "" && !t.data.walking {
		t.data.walking = true
		if t.scenario.afterFirst != nil {
			t.scenario.afterFirst(t.data, page)
		}
	}
	return nil
}

// countUse returns how often a cursor has now been sent. All that were never given count as one.
func (t *trial) countUse(word []byte) (uses int, madeUp bool) {
	cursor, isNumber := commands.ParseCursor(word)
	if !isNumber || !t.given[cursor] {
		t.madeUp++
		return t.madeUp, true
	}
	t.uses[cursor]++
	return t.uses[cursor], false
}

// prepare adds what depends on COUNT. It comes just before the walk, so it is there throughout.
func (t *trial) prepare(c *call) {
	if t.scenario.outdoesCount && !t.data.walking {
		count, existing := int(min(c.Count, longestPage)), len(t.data.entries)
		t.data.addRange(user, existing+1, existing+count)
		t.effort += count
	}
}

// answer makes a valid call with the scenario's effort. It returns the made-up names on the page.
func (t *trial) answer(session *commands.Session, words [][]byte, c *call, out *reply.Buffer) (page []string) {
	served := reply.Buffer{RESP3: out.RESP3}
	session.Do(append(slices.Clip(words), []byte("COUNT"), []byte(strconv.Itoa(t.effort))), &served) // The last COUNT wins.
	cursor, items, ok := served.Reader().Page()
	if !ok {
		c.refusal = served.Reader().Text()
		out.Raw(served.Reader())
		return nil
	}
	c.next, _ = commands.ParseCursor(cursor)
	if c.next != 0 {
		c.next |= t.scenario.highBits // The table ignores them when they come back.
	}
	t.given[c.next] = true
	out.Array(2)
	out.BulkString(strconv.FormatUint(c.next, 10))
	out.Raw(items)

	for i, item := range items.Values() {
		if c.HasValues() && i%2 == 1 {
			continue
		}
		c.size++
		if e := t.data.byName[item.Text()]; e != nil {
			page = append(page, e.name)
			c.note(e)
		}
	}
	return page
}

// note records that the call returned a name.
func (c *call) note(e *entry) {
	if e.firstCall == 0 {
		e.firstCall = c.number
	} else if e.matches {
		c.repeats++
	}
	if !e.matches {
		c.strays++
	}
}

// findCall returns the first call of a kind, or nil.
func (t *trial) findCall(is func(*call) bool) *call {
	for i := range t.calls {
		if is(&t.calls[i]) {
			return &t.calls[i]
		}
	}
	return nil
}

func (t *trial) lastCall() *call {
	if len(t.calls) == 0 {
		return nil
	}
	return &t.calls[len(t.calls)-1]
}
