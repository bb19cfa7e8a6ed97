package job

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"scansh/commands/reply"
	"scansh/engine"
)

// A fieldList is some fields of a hash that have been written, and whose TTLs are still to be read.
type fieldList struct {
	key    *copying
	fields [][]byte
	inquiry
}

// findFieldDeadlines learns how the server tells when fields expire, once a hash needs that.
func (e *exporter) findFieldDeadlines(ctx context.Context, v *value) (err error) {
	if v.kind != engine.Hash || e.fieldDeadlines != nil {
		return nil
	}
	e.fieldDeadlines = new(source)
	if !e.WithoutTTLs {
		e.fieldDeadlines.ways, err = fieldWays(ctx, e.finder.asker, v.name, deadlineWays)
	}
	return err
}

// noteField remembers a field that has been written, if it may have a TTL to save.
func (e *exporter) noteField(c *copying, field []byte) {
	if c.kind != engine.Hash || len(e.fieldDeadlines.ways) == 0 {
		return
	}
	last := len(e.fieldLists) - 1
	if last < 0 || e.fieldLists[last].key != c || len(e.fieldLists[last].fields) == bulkCount {
		e.fieldLists = append(e.fieldLists, &fieldList{key: c})
		last++
	}
	e.fieldLists[last].fields = append(e.fieldLists[last].fields, bytes.Clone(field))
	e.fieldBytes += len(field) + deadlineBytes
}

// saveFieldTTLsIfMany lets many pieces share a round trip, in bounded memory.
func (e *exporter) saveFieldTTLsIfMany(ctx context.Context) error {
	if e.fieldBytes < pieceBytes {
		return nil
	}
	return e.saveFieldTTLs(ctx)
}

func (e *exporter) saveFieldTTLs(ctx context.Context) error {
	lists := e.fieldLists
	e.fieldLists, e.fieldBytes = nil, 0
	cost := func(l *fieldList) int64 { return int64(len(l.fields)) * deadlineBytes }
	for {
		lists = slices.DeleteFunc(lists, func(l *fieldList) bool { return l.fields == nil || l.key.gone })
		if len(lists) == 0 {
			return nil
		}
		if err := askWithinBudget(ctx, e.finder.asker, lists, cost, lookup[*fieldList]{e.fieldTTLWords, e.takeFieldTTLs}); err != nil {
			return err
		}
	}
}

func (e *exporter) fieldTTLWords(dst [][]byte, l *fieldList) [][]byte {
	way := e.fieldDeadlines.next(&l.inquiry)
	dst = append(dst, way.words[0], l.key.name, []byte("FIELDS"), []byte(strconv.Itoa(len(l.fields))))
	return append(dst, l.fields...)
}

func (e *exporter) takeFieldTTLs(l *fieldList, r reply.Reader) {
	if l.key.gone {
		return
	}
	if !areIntegers(r, len(l.fields)) {
		reason := e.fieldDeadlines.failed(&l.inquiry, r)
		if e.fieldDeadlines.next(&l.inquiry) == nil {
			e.drop(l.key, "the TTLs of its fields are unknown: "+reason)
		}
		return
	}
	way := e.fieldDeadlines.worked(&l.inquiry)
	r.Next()
	for _, field := range l.fields {
		switch n, _ := integer(r.Value()); n {
		case noTTL:
		case missing: // It may have expired just now, and must not be kept for ever.
			e.script.Command("HDEL", l.key.name, field)
		default:
			deadline := e.realTime(way.deadline(n), engine.LatestFieldDeadline)
			e.script.Command("HPEXPIREAT", l.key.name, deadline, []byte("FIELDS"), []byte("1"), field)
		}
	}
	l.fields = nil
}

// areIntegers reports whether a reply is an array of so many numbers.
func areIntegers(r reply.Reader, count int) bool {
	if r.Next().Len != count {
		return false
	}
	for len(r) > 0 {
		if r.Next().Kind != reply.Int {
			return false
		}
	}
	return true
}
