package job

import (
	"context"
	"slices"

	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/job/save"
)

// An exporter copies keys into a script. It works in rounds: each reads the next piece of every key
// that is not finished, so many small keys cost one round trip, and a large one never a large call.
type exporter struct {
	Exported
	ExportOptions
	script      *save.Script
	finder      *finder
	throttle    *throttle
	clockOffset int64 // how far the engine's clock is ahead of real time

	deadlines      source
	fieldDeadlines *source    // nil until a hash is met; it has no ways if no field's TTL is to be saved
	grouped        []*copying // streams that may have consumer groups
}

// A copying is one key on its way into the script.
type copying struct {
	*value
	written bool     // the script has a line for it
	fields  [][]byte // of a hash, those whose expiry is still to be read
	settled bool     // its own expiry is written, or it has been given up
	rereads int      // of a stream

	expiry, fieldExpiry inquiry
}

func (c *copying) isDone() bool { return c.settled && len(c.fields) == 0 }

func (e *exporter) export(ctx context.Context, f *finder) error {
	e.finder, e.Noun = f, f.noun()
	f.failureLead = "could not keep"
	f.byPage = !f.session.Backend.About().Remote // With no round trips to save, what counts is staying in the cache.
	if f.selection.In != nil {
		return e.exportElements(ctx)
	}
	return e.find(ctx, []fact{typeFact, sizeFact}, func(items []*item) error { return e.copyKeys(ctx, items) })
}

// copyKeys writes keys whose types have been looked up.
func (e *exporter) copyKeys(ctx context.Context, items []*item) error {
	copies, err := e.prepare(ctx, items)
	if err != nil {
		return err
	}
	e.Count += len(copies)
	return e.complete(ctx, copies)
}

// find is finder.find at the export's rate.
func (e *exporter) find(ctx context.Context, wanted []fact, visit func([]*item) error) error {
	return e.finder.find(ctx, wanted, func(items []*item) error {
		for len(items) > 0 && e.script.Err() == nil {
			n, err := e.throttle.take(ctx, e.finder.session.Out, len(items))
			if err == nil {
				err = visit(items[:n])
			}
			if err != nil {
				return err
			}
			items = items[n:]
		}
		return e.script.Err()
	})
}

// prepare measures the keys, and leaves out those of a type that no plain command can rebuild.
func (e *exporter) prepare(ctx context.Context, items []*item) (copies []*copying, err error) {
	var values []*value
	for _, it := range items {
		v := newValue(it)
		if v.kind == engine.None {
			e.finder.failFor(it.name, "no plain command rebuilds a "+it.typeName)
			continue
		}
		if err := e.findFieldDeadlines(ctx, v); err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	err = measure(ctx, e.finder.asker, values)
	budget := e.finder.replyBudget()
	for _, v := range values {
		v.choosePiece(budget)
		copies = append(copies, &copying{value: v})
	}
	return copies, err
}

// complete makes rounds until nothing is left to read.
func (e *exporter) complete(ctx context.Context, copies []*copying) error {
	round := e.round()
	for len(copies) > 0 {
		if err := askWithinBudget(ctx, e.finder.asker, copies, (*copying).cost, round...); err != nil {
			return err
		}
		copies = slices.DeleteFunc(copies, (*copying).isDone)
	}
	return e.nameGroupedStreams(ctx)
}

// cost estimates the bytes of the next round's replies.
func (c *copying) cost() int64 {
	const deadlineBytes = 16
	cost := int64(1+len(c.fields)) * deadlineBytes
	if !c.complete {
		cost += c.value.cost()
	}
	return cost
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
			take: func(c *copying, r reply.Reader) {
				if !c.gone {
					take(c, r)
				}
			},
		}
	}
	hasFields := func(c *copying) bool { return len(c.fields) > 0 }
	isUnread := func(c *copying) bool { return !c.complete }
	isStream := func(c *copying) bool { return c.kind == engine.Stream && !c.settled }
	isUnsettled := func(c *copying) bool { return !c.settled }
	return []lookup[*copying]{
		when(hasFields, e.fieldExpiryWords, e.takeFieldExpiry),
		when(isUnread, func(dst [][]byte, c *copying) [][]byte { return c.pieceWords(dst) }, e.takePiece),
		when(isStream, streamInfoWords("STREAM"), e.takeStreamInfo),
		when(isUnsettled, e.expiryWords, e.takeExpiry),
	}
}

// drop takes a key out of the script again. With a reason, it is named as lost.
func (e *exporter) drop(c *copying, reason string) {
	if c.written {
		e.script.Command("DEL", c.name)
	}
	if reason != "" {
		e.finder.failFor(c.name, reason)
	}
	e.Count--
	c.gone, c.settled, c.fields = true, true, nil
}
