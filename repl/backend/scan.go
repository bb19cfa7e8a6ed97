package backend

import (
	"errors"
	"iter"
	"slices"
	"strconv"

	"scansh/commands"
	"scansh/commands/reply"
	"scansh/repl/backend/stretch"
)

// A Query asks for an iteration, or for the rest of one.
type Query struct {
	Words    [][]byte // the first call. Later calls differ only in their cursor
	CursorAt int      // the index of the cursor in Words
	InKey    bool     // the iteration is over one key, and not over the keyspace

	// From is the Place of an earlier page, to go on with its iteration. Without it, a cursor of 0
	// starts a new one, and any other cursor makes calls that nobody can vouch for.
	From *Place

	Purpose Purpose

	// Cursors is how many a Bulk scan may use on one server at once. For 0, the distance decides.
	// With 1, it also calls no further ahead than the next page or two.
	Cursors int

	// MostPages is how many may be under way at once, if they are large. For 0, they hold only names.
	MostPages int

	// Sample asks a Bulk scan of the keyspace for only some keys. If that cannot be done, it ends
	// with stretch.ErrTooFew or stretch.ErrUntrusted, and its pages must be forgotten.
	Sample stretch.Sample

	// Unattended says that nobody is there to read advice about which nodes a Bulk scan goes to.
	Unattended bool

	// Stalled is as in Batch.
	Stalled func()
}

// Count returns the COUNT of the query's calls.
func (q *Query) Count() int {
	scan, _ := commands.ParseScan(q.Words)
	return int(max(1, min(scan.Count, 1<<30)))
}

// Stride returns how many values a page has for each name.
func (q *Query) Stride() int {
	scan, _ := commands.ParseScan(q.Words)
	return scan.Stride()
}

// WordsFor returns the query's words for another cursor and COUNT.
func (q *Query) WordsFor(call stretch.Call) [][]byte {
	words := slices.Clone(q.Words)
	words[q.CursorAt] = []byte(call.Cursor)
	count := strconv.AppendInt(nil, int64(call.Count), 10)
	if at := q.CursorAt + 1; at+1 < len(words) && commands.Is(words[at], "COUNT") {
		words[at+1] = count
		return words
	}
	return append(words, []byte("COUNT"), count)
}

// A Purpose says how the pages will be used.
type Purpose uint8

// The purposes.
const (
	// Step makes each call only when its page is asked for, and walks one node after another.
	Step Purpose = iota
	// Bulk may call ahead, and walk all nodes at once. Such an iteration cannot be continued later.
	Bulk
	// Look is Step for a scan that the user did not ask for. It is to Scan what Peek is to Run.
	Look
)

// A Page is the reply to one call. It is valid until the next page is asked for, or the loop ends.
type Page struct {
	Reply  reply.Reader // the whole of it; nil if the call was one of a split scan or a sample
	Items  reply.Reader // the names, and any values, one after another
	Len    int          // how many values Items holds
	Cursor string       // as it came
	Node   int          // which of Place.Nodes answered

	// A scan with several cursors starts a node again with one, if it comes to doubt them.
	Tentative bool // that may yet happen, and then these names come again
	Restarted bool // it has happened, and this is the node's first page since

	Share  float64 // of the whole iteration that is done, from 0 to 1; 0 if that is unknown
	Place  Place
	InSlot *SlotPosition // for a Step, if the cursor holds a slot
	Last   bool          // the iteration is over
	Doubt  string        // why names may have been missed. Such a page is also the last
	Note   string        // as in Reply

	// Stale, on the last page, says why the data may be out of date: a replica that was walked was
	// cut off from its primary at the start or at the end, or would not tell.
	Stale string
}

// A Place is how far an iteration has come, apart from its cursor.
type Place struct {
	Nodes  []string    // the primaries, if the iteration is over a cluster's keyspace
	Done   int         // how many of them are finished
	Before []NodeState // of each server when the iteration began; nil if there is nothing to check
	Doubt  string      // known already, and kept for the last page
}

// A NodeState is all that must stay the same on a server for SCAN's guarantees to hold.
type NodeState struct {
	Addr      string
	Process   Process
	Replica   bool
	Unsynced  bool   // it is a replica that has never had its primary's data
	Stale     string // as in Page
	Promotion string // changes when it becomes a primary

	// The rest is for a node of a cluster.
	Epoch      string   // for a replica, the ID of its primary
	Slots      []string // ranges such as 0-5460, and [93->-ID] for a slot in migration
	Migrations string   // how often it has run the commands that move keys
}

// A Process identifies one run of a server. A cursor means nothing to any other, since each run
// hashes keys differently.
type Process struct {
	ID      string
	Guessed bool // the server would not say, so ID stands for the connection
}

// A RefusedError is Redis's error reply to a cursor command.
type RefusedError struct{ Message string }

func (e *RefusedError) Error() string { return e.Message }

// ErrNotAPage is the outcome of a cursor command whose reply has some other shape.
var ErrNotAPage = errors.New("the reply is not a cursor and a page")

// Read fills in the parts of a page that its reply holds.
func (p *Page) Read(r reply.Reader) error {
	if r.IsError() {
		return &RefusedError{r.Text()}
	}
	cursor, items, ok := r.Page()
	if !ok {
		return ErrNotAPage
	}
	p.Len = items.Next().Len
	p.Reply, p.Items, p.Cursor = r, items, string(cursor)
	return nil
}

// Names yields the names on a page, each of which comes in stride values.
func (p *Page) Names(stride int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, items := 0, p.Items; len(items) > 0; i++ {
			value := items.Value()
			if i%stride == 0 && !yield(value.Peek().Text) {
				return
			}
		}
	}
}

// Narrow leaves on a page the names that a plan passes on.
func (p *Page) Narrow(plan stretch.Plan, call stretch.Call) error {
	names, err := plan.Take(call, p.Cursor, p.Items)
	if err != nil {
		return err
	}
	p.Reply, p.Items, p.Len, p.Share = nil, names, 0, plan.Share()
	for ; len(names) > 0; names.Value() {
		p.Len++
	}
	return nil
}
