package check

import (
	"cmp"
	"slices"
	"strconv"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
)

// A call is one cursor command on what the exercise walks over.
type call struct {
	number  int
	node    int
	cursor  string // as it was sent
	madeUp  bool
	refusal string // the error that it got; if there is one, the fields below are empty

	commands.Scan
	next    uint64 // as it was given
	size    int    // of the page
	strays  int    // names on the page that do not match
	repeats int    // names on it that match, and had been returned before
}

// isLast reports whether the call ended a walk.
func (c *call) isLast() bool { return c.refusal == "" && c.next == 0 }

// continues reports whether the call takes the walk on from where another left it.
func (c *call) continues(before *call) bool {
	return c.refusal == "" && before.next != 0 && c.Cursor == before.next
}

// scan answers a cursor command as the scenario has it, and records it.
func (t *trial) scan(session *commands.Session, node int, words [][]byte, out *reply.Buffer) error {
	cursor := words[(&commands.Scan{Type: t.data.scope.Type}).CursorAt()]
	uses, madeUp := t.countUse(node, cursor)
	if uses > mostRepeats {
		return errEndless
	}
	c := call{number: len(t.calls) + 1, node: node, cursor: string(cursor), madeUp: madeUp}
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
func (t *trial) countUse(node int, word []byte) (uses int, madeUp bool) {
	cursor, isNumber := commands.ParseCursor(word)
	at := place{node, cursor}
	if !isNumber || !t.given[at] && cursor != 0 {
		t.madeUp++
		return t.madeUp, true
	}
	t.uses[at]++
	return t.uses[at], false
}

// prepare does what depends on the first call. What it adds is there throughout the walk.
func (t *trial) prepare(c *call) {
	if t.data.walking {
		return
	}
	if t.scenario.outdoesCount {
		count, existing := min(int(min(c.Count, longestPage))*t.shares(), longestPage), len(t.data.byName)
		t.data.addRange(t.data.user, existing+1, existing+count)
		t.effort += count
	}
	if t.scenario.repeats {
		t.effort = t.effortThatRepeats(c.node)
	}
}

// effortThatRepeats rehearses two calls, since a name is repeated only if call 1 ends just after it.
func (t *trial) effortThatRepeats(node int) int {
	usual := t.scenario.effort
	for more := range 3 * usual {
		effort := (usual-1+more)%(3*usual) + 1 // from the usual one, and round
		rehearsal, c := newTrial(t.task, t.scenario), call{node: node}
		rehearsal.effort = effort
		for c.number = 1; c.number <= 2; c.number++ {
			c.Scan = commands.Scan{Type: t.scope.Type, Key: []byte(t.scope.Key)}
			page := rehearsal.answer(rehearsal.data.Session, argv.Words(replayOf(&c, c.next, effort)...), &c, new(reply.Buffer))
			if c.number == 1 {
				t.scenario.afterFirst(rehearsal.data, page)
			}
		}
		if c.repeats > 0 {
			return effort
		}
	}
	return usual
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
		c.next |= t.scenario.highBits | uint64(c.node%t.shares())<<nodeShift // The table ignores them when they come back.
	}
	t.given[place{c.node, c.next}] = true
	out.Array(2)
	out.BulkString(strconv.FormatUint(c.next, 10))

	start := out.Len()
	for item := range slices.Chunk(items.Values(), c.Stride()) {
		name := item[0].Peek().Text
		e := t.data.byName[string(name)]
		if !t.holds(c.node, name) || e != nil && e.hidden {
			continue
		}
		for _, part := range item {
			out.Raw(part)
		}
		c.size++
		if e != nil {
			page = append(page, e.name)
			c.note(e)
		}
	}
	out.InsertArray(start, c.size*c.Stride())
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

// callBefore returns the last call on a node before the one with a number, or nil.
func (t *trial) callBefore(number, node int) *call {
	for i := number - 2; i >= 0; i-- {
		if t.calls[i].node == node {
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
