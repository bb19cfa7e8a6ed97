package assist

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"scansh/engine"
	"scansh/repl/screen"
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
	cursor string
	calls  int
}

// Forget has the next Tab start afresh. Call it when the data may have changed.
func (a *Assistant) Forget() { a.search = search{} }

// find returns the names that a query asks for, sorted, and a note if there may be more. If it
// stopped without finding any, asking again goes on from there.
func (a *Assistant) find(q query) (names []string, partial string) {
	s := a.search
	if s.query != q || s.cursor == "" {
		s = search{query: q, cursor: "0"}
	}
	a.Forget()
	deadline := time.Now().Add(timePerTab)
	for range callsPerTab {
		page, ok := a.nextPage(&s)
		if names = append(names, page...); !ok && s.calls == 0 {
			return nil, ""
		}
		if !ok || s.cursor == "0" || len(names) >= enoughNames || time.Now().After(deadline) {
			break
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	looked := screen.Count(s.calls*namesPerCall, "name")
	switch {
	case s.cursor == "0":
		return names, ""
	case len(names) == 0:
		a.search = s
		return nil, "partial search: none in about " + looked + "; Tab looks further"
	}
	return names, "partial list, from about " + looked
}

func (a *Assistant) nextPage(s *search) (names []string, ok bool) {
	escape := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	call := []string{s.cursor, "MATCH", escape.Replace(s.prefix) + "*", "COUNT", strconv.Itoa(namesPerCall)}
	stride := 1
	switch {
	case !s.inKey && s.holds == engine.None:
		call = slices.Concat([]string{"SCAN"}, call)
	case !s.inKey:
		call = slices.Concat([]string{"SCAN"}, call, []string{"TYPE", s.holds.String()})
	case s.holds == engine.Set:
		call = slices.Concat([]string{"SSCAN", s.key}, call)
	case s.holds == engine.SortedSet:
		call, stride = slices.Concat([]string{"ZSCAN", s.key}, call), 2
	case s.holds == engine.Hash:
		call = slices.Concat([]string{"HSCAN", s.key}, call, []string{"NOVALUES"})
	default:
		return nil, false
	}
	r, ok := a.shell.Peek(call...)
	if !ok && s.inKey && s.holds == engine.Hash { // Redis has NOVALUES only since 7.4
		r, ok = a.shell.Peek(call[:len(call)-1]...)
		stride = 2
	}
	cursor, items, isPage := r.Page()
	if !ok || !isPage {
		return nil, false
	}
	s.cursor = string(cursor)
	s.calls++
	for element := range slices.Chunk(items.Values(), stride) {
		names = append(names, element[0].Text())
	}
	return names, true
}
