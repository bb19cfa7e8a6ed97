package remote

import (
	"errors"
	"fmt"
	"hash/maphash"

	"scansh/repl/backend"
)

// maxRepeats is how many calls running may bring the same cursor and nothing new.
const maxRepeats = 100

var errStuck = errors.New("the walk is stuck")

// A repeatGuard ends a walk that would go on for ever. The same cursor alone proves nothing, since
// on some servers a cursor is a handle that stays the same throughout.
type repeatGuard struct {
	cursor  string
	seen    map[uint64]bool // hashes of what has come again with this cursor
	repeats int
}

var repeatSeed = maphash.MakeSeed()

// check is given each page of one node's walk.
func (g *repeatGuard) check(page *backend.Page) error {
	if page.Cursor != g.cursor || page.Cursor == "0" {
		*g = repeatGuard{cursor: page.Cursor}
		return nil
	}
	if g.seen == nil {
		g.seen = map[uint64]bool{}
	}
	known := len(g.seen)
	for items := page.Items; len(items) > 0; {
		g.seen[maphash.Bytes(repeatSeed, items.Value())] = true
	}
	if len(g.seen) > known {
		g.repeats = 0
		return nil
	}
	g.repeats++
	if g.repeats < maxRepeats {
		return nil
	}
	return fmt.Errorf("%w: the server returned the same cursor, %.40q, and nothing new %d times running", errStuck, page.Cursor, maxRepeats)
}
