package job

import (
	"context"

	"scansh/engine"
	"scansh/repl/output/prose"
)

// longestKeys finds the key of each type that has the most elements.
type longestKeys struct {
	*asker
	byType map[string]*contest

	values []value // room for one group
}

// A contest is among the keys of one type.
type contest struct {
	kind    engine.Type
	leader  *prose.LongKey
	largest int64 // the most bytes that any key has taken
	partial bool  // a key that might have won was not counted
}

// add counts the elements of the items that might have the most. Where counting would reset idle
// times, which a cache evicts by, it counts only an item that is the largest so far.
func (l *longestKeys) add(ctx context.Context, items []*item) error {
	touches := l.session.Backend.About().ReadsTouch
	l.values = l.values[:0]
	for _, it := range items {
		c := l.byType[it.typeName]
		if c == nil {
			c = &contest{kind: engine.TypeNamed(it.typeName)}
			l.byType[it.typeName] = c
		}
		switch {
		case c.kind == engine.String && c.leader != nil && it.size() != unknownSize && it.size() < c.leader.Elements:
		case touches && it.size() <= c.largest:
			c.partial = true
		default:
			l.values = append(l.values, value{item: it, kind: c.kind, length: unknownSize})
		}
		c.largest = max(c.largest, it.size())
	}
	values := make([]*value, len(l.values))
	for i := range values {
		values[i] = &l.values[i]
	}
	err := measure(ctx, l.asker, values)
	for _, v := range values {
		l.byType[v.typeName].enter(v)
	}
	return err
}

// enter settles a tie by name, so that the order of the scan does not.
func (c *contest) enter(v *value) {
	switch {
	case v.length == unknownSize:
		c.partial = true
	case c.leader == nil, v.length > c.leader.Elements, v.length == c.leader.Elements && string(v.name) < string(c.leader.Key):
		c.leader = &prose.LongKey{Key: prose.Name(v.name), Elements: v.length}
	}
}

func (l *longestKeys) addTo(stats *prose.Stats) {
	for i, t := range stats.Types {
		if c := l.byType[t.Type]; c != nil && c.leader != nil {
			c.leader.OfAll = !c.partial
			stats.Types[i].Longest = c.leader
		}
	}
}
