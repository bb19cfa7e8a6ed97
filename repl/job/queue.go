package job

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"scansh/commands/spool"
)

// A queue of records is filled first, and then read once. Close it when done.
type queue struct {
	spool.Spool
	records int    // not yet read
	newest  []byte // not yet in the spool
	reader  *bufio.Reader
	record  []byte
}

// newQueue returns a queue for a job's list of names.
func newQueue() queue { return queue{Spool: spool.Spool{Limit: 8 << 20}} }

func (q *queue) add(record []byte) error {
	const pieceSize = 32 << 10
	q.records++
	q.newest = binary.AppendUvarint(q.newest, uint64(len(record)))
	q.newest = append(q.newest, record...)
	if len(q.newest) < pieceSize {
		return nil
	}
	_, err := q.Write(q.newest)
	q.newest = q.newest[:0]
	return err
}

// next takes the oldest record, which is valid until the next call. There must be one.
func (q *queue) next() ([]byte, error) {
	if q.reader == nil {
		q.reader = bufio.NewReaderSize(io.MultiReader(q.Reader(), bytes.NewReader(q.newest)), 64<<10)
	}
	q.records--
	length, err := binary.ReadUvarint(q.reader)
	if err == nil {
		q.record = slices.Grow(q.record[:0], int(length))[:length]
		_, err = io.ReadFull(q.reader, q.record)
	}
	return q.record, err
}

// each shows visit the unread records.
func (q *queue) each(visit func(record []byte) error) error {
	for q.records > 0 {
		record, err := q.next()
		if err == nil {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inGroups shows visit the unread records as the names of items, which are valid until it returns.
func (q *queue) inGroups(visit func([]*item) error) error {
	var pending group
	return q.each(func(name []byte) error {
		pending.add(name)
		if pending.isFull() || q.records == 0 {
			return visit(pending.take())
		}
		return nil
	})
}
