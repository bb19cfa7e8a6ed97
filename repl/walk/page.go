package walk

import (
	"iter"
	"strconv"

	"scansh/commands"
	"scansh/commands/reply"
	"scansh/engine"
)

// A Page is one call and its reply. It is valid until the next command.
type Page struct {
	Scan  commands.Scan
	Scope engine.Scope
	Next  uint64
	Len   int

	// Known only on the embedded engine.
	Table             Table
	Examined, Expired int

	Leg // known only on a real server

	Walk     *Walk  // nil if the call's cursor continues no walk
	Before   int    // how many names the walk had returned before
	Previous *Phase // the phase that this call ended, if it began another
	Repeat   []byte // the first name on the page that had come before

	values reply.Reader
}

// A Leg is how a call to a real server stands in its walk.
type Leg struct {
	Nodes   []string // for SCAN on a cluster: the primaries, in the order that they are walked
	Addr    string   // the one of them that answered
	Resumes bool     // a cursor of 0 begins the next node, not a new walk
	Doubt   string   // why the walk can no longer be trusted, if that has just come to light
}

// An Item is a name on a page, with its value if the command returns values.
type Item struct{ Name, Value []byte }

// ReadPage takes apart the reply to a cursor command. It returns false for an error, or any other reply.
func ReadPage(scan commands.Scan, db int, r reply.Reader) (_ Page, ok bool) {
	cursor, items, ok := r.Page()
	if !ok {
		return Page{}, false
	}
	next, err := strconv.ParseUint(string(cursor), 10, 64)
	if values := items.Next().Len; err != nil || scan.HasValues() && values%2 != 0 {
		return Page{}, false
	}
	return Page{Scan: scan, Scope: ScopeOf(&scan, db), Next: next, values: items}, true
}

// Items yields what the page holds.
func (p *Page) Items() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for r := p.values; len(r) > 0; {
			item := Item{Name: r.Next().Text}
			if p.Scan.HasValues() && len(r) > 0 {
				item.Value = r.Next().Text
			}
			if !yield(item) {
				return
			}
		}
	}
}

// CameBefore returns the call that first returned a name, if that was an earlier one, or else 0.
func (p *Page) CameBefore(name []byte) int {
	if p.Repeat == nil {
		return 0
	}
	if first := p.Walk.ledger.find(name).firstCall(); first < p.Walk.Calls {
		return first
	}
	return 0
}
