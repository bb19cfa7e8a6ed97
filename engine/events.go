package engine

import "slices"

// An Event is a change to the names in a scope.
type Event uint8

// The events. When a whole value or database is replaced in one step, a name on both sides of the
// change was never absent, and is neither removed nor added.
const (
	Added Event = iota
	Removed
	Retyped // a key now holds another type
	Lost    // more has changed at once than the observer is told of; it has no name
)

// An Observer hears of every change in one scope. The name is valid only during the call.
type Observer struct {
	Scope  Scope
	Notify func(event Event, name []byte)

	arrived int // elements that came into the scope with a whole value or database
	lost    bool
}

// mostArrivals bounds the work of telling an observer of whole values and databases. RENAME and SWAPDB
// move one in a step, however large it is, and comparing it with the last takes a step an element.
// An element leaves only once for each arrival, so departures need no bound.
const mostArrivals = 100_000

// Observe starts telling o of changes.
func (e *Engine) Observe(o *Observer) { e.observers = append(e.observers, o) }

// Forget stops telling o of changes.
func (e *Engine) Forget(o *Observer) {
	e.observers = slices.DeleteFunc(e.observers, func(other *Observer) bool { return other == o })
}

// report tells of a change to the keyspace.
func (db *DB) report(event Event, name []byte) {
	for _, o := range db.engine.observers {
		if o.Scope.IsKeyspace() && o.Scope.DB == db.index {
			o.Notify(event, name)
		}
	}
}

// report tells of a change to the collection.
func (c *Collection) report(event Event, name []byte) {
	for _, o := range c.db.engine.observers {
		if o.Scope.Type == c.kind && o.Scope.isAt(&c.Key) {
			o.Notify(event, name)
		}
	}
}

// reportReplaced tells those who observe k's elements that successor's are about to take their place.
func (e *Engine) reportReplaced(k, successor *Key) {
	for _, o := range e.observers {
		if o.Scope.isAt(k) {
			o.reportDifference(k.view(o.Scope.Type), successor.view(o.Scope.Type))
		}
	}
}

// reportReplacedDB is reportReplaced for everything in a database.
func (e *Engine) reportReplacedDB(db, successor *DB) {
	e.touchReplaced(db, successor)
	for _, o := range e.observers {
		if o.Scope.DB == db.index {
			o.reportDifference(db.view(o.Scope), successor.view(o.Scope))
		}
	}
}

func (o *Observer) reportDifference(before, after View) {
	arriving := after.Len()
	// The first arrival is followed whatever its size.
	if o.lost || o.arrived > 0 && arriving > 0 && o.arrived+arriving > mostArrivals {
		o.lost = true
		o.Notify(Lost, nil)
		return
	}
	o.arrived += arriving
	for element := range before.All() {
		switch successor, found := after.Find(element.Name); {
		case !found:
			o.Notify(Removed, element.Name)
		case successor.Type != element.Type:
			o.Notify(Retyped, element.Name)
		}
	}
	for element := range after.All() {
		// A name whose key had expired was as good as absent, though it was still stored.
		if predecessor, found := before.Find(element.Name); !found || predecessor.Expired {
			o.Notify(Added, element.Name)
		}
	}
}
