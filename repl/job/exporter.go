package job

import (
	"cmp"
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
	fieldDeadlines *source      // nil until a hash is met; it has no ways if no field's TTL is to be saved
	fieldLists     []*fieldList // whose TTLs are still to be read
	fieldBytes     int          // that those take
	grouped        []*copying   // streams that may have consumer groups
}

// A copying is one key on its way into the script.
type copying struct {
	*value
	written bool // the script has a line for it
	settled bool // its own expiry is written, or it has been given up
	rereads int  // of a stream

	expiry inquiry
}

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
	values, err := e.finder.planValues(ctx, items)
	if err != nil {
		return err
	}
	copies := make([]*copying, len(values))
	for i, v := range values {
		copies[i] = &copying{value: v}
		if err := e.findFieldDeadlines(ctx, v); err != nil {
			return err
		}
	}
	e.Count += len(copies)
	for _, v := range e.finder.longCollections(values) {
		if err := e.copyLong(ctx, copies[slices.Index(values, v)]); err != nil {
			return err
		}
	}
	return e.complete(ctx, copies)
}

// copyLong writes the elements of a long collection.
func (e *exporter) copyLong(ctx context.Context, c *copying) error {
	var failure error
	trouble, err := e.finder.scanCollection(ctx, c.value, func(piece reply.Reader) bool {
		e.writePiece(c, piece)
		failure = cmp.Or(e.saveFieldTTLsIfMany(ctx), e.script.Err())
		return failure == nil && !c.settled
	})
	if !c.settled && (trouble != "" || c.gone) {
		e.drop(c, trouble)
	}
	return cmp.Or(err, failure)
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

// complete makes rounds until nothing is left to read.
func (e *exporter) complete(ctx context.Context, copies []*copying) error {
	round := e.round()
	for {
		copies = slices.DeleteFunc(copies, func(c *copying) bool { return c.settled })
		if len(copies) == 0 {
			return cmp.Or(e.saveFieldTTLs(ctx), e.nameGroupedStreams(ctx))
		}
		if err := askWithinBudget(ctx, e.finder.asker, copies, (*copying).cost, round...); err != nil {
			return err
		}
		if err := e.saveFieldTTLsIfMany(ctx); err != nil {
			return err
		}
	}
}

// cost estimates the bytes of the next round's replies.
func (c *copying) cost() int64 {
	if c.complete {
		return deadlineBytes
	}
	return deadlineBytes + c.value.cost()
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
	isUnread := func(c *copying) bool { return !c.complete }
	isStream := func(c *copying) bool { return c.kind == engine.Stream && !c.settled }
	isUnsettled := func(c *copying) bool { return !c.settled }
	return []lookup[*copying]{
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
	c.gone, c.settled = true, true
}
