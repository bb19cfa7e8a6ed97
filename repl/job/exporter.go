package job

import (
	"context"
	"fmt"
	"slices"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/save"
)

// An exporter copies keys into a script. It works in rounds: each reads the next piece of every key
// that is not finished, so many small keys cost one round trip, and a large one never a large call.
type exporter struct {
	Exported
	script      *save.Script
	finder      *finder
	withoutTTLs bool
	clockOffset int64 // how far the engine's clock is ahead of real time

	noExpiryTimes bool // the server tells only how long a key has left, as before Redis 7
	noFieldExpiry bool
}

// A copying is one key on its way into the script.
type copying struct {
	*value
	count   int64    // elements to ask for in one call
	written bool     // the script has a line for it
	fields  [][]byte // of a hash, those whose expiry is still to be read
	settled bool     // its own expiry is written, or it has been given up

	// A string or a list that takes several calls is read twice, since a change would shift its pieces.
	sum      uint32  // a checksum of the pieces so far
	firstSum *uint32 // of the first reading; nil until that is over

	asksTimeLeft bool // its expiry was asked for with PTTL
}

func (c *copying) isDone() bool { return c.settled && len(c.fields) == 0 }

func (e *exporter) export(ctx context.Context, f *finder) error {
	e.finder, e.Noun = f, f.noun()
	f.byPage = !f.session.Backend.About().RoundTrips // With no round trips to save, what counts is staying in the cache.
	if f.selection.In != nil {
		return e.exportElements(ctx)
	}
	return f.find(ctx, typeFact|sizeFact, func(items []*item) error {
		copies, err := e.prepare(ctx, items)
		if err != nil {
			return err
		}
		e.Count += len(copies)
		cost := func(c *copying) int64 { return min(c.count, c.length) * c.elementBytes() }
		for len(copies) > 0 {
			if err := askWithinBudget(ctx, f.asker, copies, cost, e.round()...); err != nil {
				return err
			}
			copies = slices.DeleteFunc(copies, (*copying).isDone)
		}
		return e.script.Err()
	})
}

// prepare measures the keys, and leaves out those of a type that no plain command can rebuild.
func (e *exporter) prepare(ctx context.Context, items []*item) (copies []*copying, err error) {
	var values, unmeasured []*value
	for _, it := range items {
		v := newValue(it)
		if v.kind == engine.None {
			e.lose(it.name, "no plain command rebuilds a "+it.typeName)
			continue
		}
		values = append(values, v)
		if v.kind == engine.String && v.bytes != unknownSize { // That is close enough to plan by.
			v.length = v.bytes
		} else {
			unmeasured = append(unmeasured, v)
		}
	}
	err = measure(ctx, e.finder.asker, unmeasured)
	for _, v := range values {
		count := max(1, pieceBytes/v.elementBytes())
		if v.kind != engine.String {
			count = min(count, bulkCount)
		}
		copies = append(copies, &copying{value: v, count: count})
	}
	return copies, err
}

// round returns the lookups of one round. Each is made only for the keys that need it.
func (e *exporter) round() []lookup[*copying] {
	when := func(needs func(*copying) bool, words func([][]byte, *copying) [][]byte, take func(*copying, reply.Reader)) lookup[*copying] {
		return lookup[*copying]{
			words: func(dst [][]byte, c *copying) [][]byte {
				if !needs(c) {
					return dst
				}
				return words(dst, c)
			},
			take: func(c *copying, r reply.Reader) error {
				if !c.gone {
					take(c, r)
				}
				return nil
			},
		}
	}
	hasFields := func(c *copying) bool { return len(c.fields) > 0 }
	isUnread := func(c *copying) bool { return !c.complete }
	isStream := func(c *copying) bool { return c.kind == engine.Stream && !c.settled }
	isUnsettled := func(c *copying) bool { return !c.settled }
	return []lookup[*copying]{
		when(hasFields, fieldExpiryWords, e.takeFieldExpiry),
		when(isUnread, func(dst [][]byte, c *copying) [][]byte { return c.pieceWords(dst, c.count) }, e.takePiece),
		when(isStream, streamInfoWords, e.takeStreamInfo),
		when(isUnsettled, e.expiryWords, e.takeExpiry),
	}
}

// lose names a key of which something is not in the script.
func (e *exporter) lose(name []byte, reason string) {
	e.Lost++
	e.finder.session.Out.Log(fmt.Sprintf("could not keep %s: %s", argv.Quote(name), reason))
}

// drop takes a key out of the script again. With a reason, it counts as lost.
func (e *exporter) drop(c *copying, reason string) {
	if c.written {
		e.script.Command("DEL", c.name)
	}
	if reason != "" {
		e.lose(c.name, reason)
	}
	e.Count--
	c.gone, c.settled, c.fields = true, true, nil
}
