package walk

import (
	"iter"
	"strconv"

	"scansh/commands"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/backend"
)

// A Page is one call and its reply. It is valid until the next command.
type Page struct {
	Scan        commands.Scan
	Scope       engine.Scope
	Given, Next Cursor // the call's cursor, and the reply's
	Len         int
	Reply       reply.Reader

	// Known only on the embedded engine.
	Table             Table
	Examined, Expired int

	Place  backend.Place
	InSlot *backend.SlotPosition
	Addr   string // the node that answered, if the walk is over a cluster's keyspace
	Doubt  string // why the walk can no longer be trusted, if that has just come to light

	Walk     *Walk  // nil if the call's cursor continues no walk
	Before   int    // how many names the walk had returned before
	Previous *Phase // the phase that this call ended, if it began another
	Repeat   []byte // the first name on the page that had come before

	values reply.Reader
	last   bool
}

// An Item is a name on a page, with its value if the command returns values.
type Item struct{ Name, Value []byte }

// NewPage returns the page that a call in database db was given. It returns false if the reply does
// not have the shape that the call asks for.
func NewPage(scan commands.Scan, given Cursor, db int, from *backend.Page) (*Page, bool) {
	if scan.HasValues() && from.Len%2 != 0 {
		return nil, false
	}
	page := &Page{
		Scan: scan, Scope: ScopeOf(&scan, db), Given: given, Next: Cursor(from.Cursor), Reply: from.Reply,
		Place: from.Place, InSlot: from.InSlot, Doubt: from.Doubt, values: from.Items, last: from.Last,
	}
	if from.Place.Nodes != nil {
		page.Addr = from.Place.Nodes[from.Node]
	}
	return page, true
}

// Share returns how much of the walk is done, from 0 to 1, if the cursor shows that.
func (p *Page) Share() (share float64, known bool) {
	switch {
	case p.InSlot != nil && p.InSlot.Share != nil:
		return *p.InSlot.Share, true
	case p.InSlot != nil, p.Addr != "", p.Doubt != "", !p.Next.IsNumber():
		return 0, false
	case p.Next == Zero:
		return 1, true
	}
	return p.Table.Share(p.Next.Number()), true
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

// A Cursor is opaque text. It goes back to the server as it came, and is read as a number only to explain it.
type Cursor string

// Zero starts a walk, and ends it.
const Zero Cursor = "0"

// Number returns the cursor's value, or 0 if it is not a number as Redis writes one.
func (c Cursor) Number() uint64 {
	n, err := strconv.ParseUint(string(c), 10, 64)
	if err != nil || c[0] == '0' {
		return 0
	}
	return n
}

// IsNumber reports whether the cursor is a number as Redis writes one.
func (c Cursor) IsNumber() bool { return c == Zero || c.Number() != 0 }
