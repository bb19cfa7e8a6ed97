package assist

import (
	"context"
	"slices"
	"strconv"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine"
	"scansh/engine/glob"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
)

// One Tab stops at whichever of these it reaches first, however large the keyspace.
const (
	namesPerCall = 1000
	callsPerTab  = 50
	enoughNames  = 200
	timePerTab   = 300 * time.Millisecond // for a distant server
)

// A query asks for the keys that start with a prefix, or for such fields or members of one key.
type query struct {
	holds  engine.Type // None for keys of any type
	inKey  bool
	key    string
	prefix string
}

// A search is a query and how far the scan for it has come.
type search struct {
	query
	cursor     string
	place      *backend.Place // nil before the first page
	calls      int
	finished   bool
	withValues bool // for a server that does not know NOVALUES
}

// Forget has the next Tab start afresh. Call it when the data may have changed.
func (a *Assistant) Forget() { a.search = search{} }

// find returns the names that a query asks for, sorted, and a note if there may be more. If it
// stopped without finding any, asking again goes on from there.
func (a *Assistant) find(q query) (names []string, partial string) {
	s := a.search
	if s.query != q || s.calls == 0 {
		s = search{query: q, cursor: "0"}
	}
	a.Forget()
	names = s.advance(a.shell.Backend())
	if s.calls == 0 && q.inKey && q.holds == engine.Hash { // Redis has NOVALUES only since 7.4.
		s.withValues = true
		names = s.advance(a.shell.Backend())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	looked := prose.Count(s.calls*namesPerCall, "name")
	switch {
	case s.finished || s.calls == 0:
		return names, ""
	case len(names) == 0:
		a.search = s
		return nil, "partial search: none in about " + looked + "; Tab looks further"
	}
	return names, "partial list, from about " + looked
}

// advance goes on with the scan for as long as one Tab may take.
func (s *search) advance(b backend.Backend) (names []string) {
	command, options, stride := s.call()
	if command == nil {
		return nil
	}
	words := argv.Words(slices.Concat(command, []string{s.cursor}, options)...)
	query := backend.Query{Words: words, CursorAt: len(command), InKey: s.inKey, From: s.place, Purpose: backend.Look}
	deadline, lastCall := time.Now().Add(timePerTab), s.calls+callsPerTab
	for page, err := range b.Scan(context.Background(), query) {
		if err != nil {
			break
		}
		for name := range page.Names(stride) {
			names = append(names, string(name))
		}
		s.cursor, s.place, s.finished = page.Cursor, new(page.Place), page.Last
		s.calls++
		if s.calls == lastCall || len(names) >= enoughNames || time.Now().After(deadline) {
			break
		}
	}
	return names
}

// call returns the words before and after the search's cursor, and how many values each name comes in.
func (s *search) call() (command, options []string, stride int) {
	options = []string{"MATCH", glob.Escape(s.prefix) + "*", "COUNT", strconv.Itoa(namesPerCall)}
	if !s.inKey && s.holds != engine.None {
		options = append(options, "TYPE", s.holds.String())
	}
	if !s.inKey {
		return []string{"SCAN"}, options, 1
	}
	scan := commands.Scan{Type: s.holds, NoValues: s.holds == engine.Hash && !s.withValues}
	if scan.NoValues {
		options = append(options, "NOVALUES")
	}
	if s.holds == engine.None || s.holds.Facts().Scan == "" {
		return nil, nil, 0
	}
	return []string{s.holds.Facts().Scan, s.key}, options, scan.Stride()
}
