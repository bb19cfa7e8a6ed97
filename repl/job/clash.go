package job

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"

	"scansh/commands/argv"
)

// A clashFinder looks for a key that two different commands remove or overwrite, in bounded memory.
// Different names may give the very same command, and that loses nothing by running twice.
type clashFinder struct {
	claims *distinct // each is a command's fingerprint and then a key; it passes the key on to keys
	keys   *distinct
	room   []byte
}

const fingerprintSize = 16

// A clashError names a key that two commands would remove or overwrite.
type clashError struct{ key []byte }

func (e *clashError) Error() string { return "two commands clash at " + argv.Quote(e.key) }

func newClashFinder() *clashFinder {
	keys := newDistinct(distinctMemory/2, 0, func([]byte) error { return nil })
	keys.repeated = func(key []byte) error { return &clashError{bytes.Clone(key)} }
	claims := newDistinct(distinctMemory/2, 0, func(claim []byte) error { return keys.add(claim[fingerprintSize:]) })
	return &clashFinder{claims: claims, keys: keys}
}

// add notes the keys that a command destroys. It or finish returns any *clashError.
func (c *clashFinder) add(command, destroyed [][]byte) error {
	c.room = c.room[:0]
	for _, word := range command {
		c.room = binary.AppendUvarint(c.room, uint64(len(word)))
		c.room = append(c.room, word...)
	}
	sum := sha256.Sum256(c.room)
	for _, key := range destroyed {
		c.room = append(c.room[:0], sum[:fingerprintSize]...)
		c.room = append(c.room, key...)
		if err := c.claims.add(c.room); err != nil {
			return err
		}
	}
	return nil
}

func (c *clashFinder) finish() error {
	if err := c.claims.finish(); err != nil {
		return err
	}
	return c.keys.finish()
}

func (c *clashFinder) close() {
	c.claims.close()
	c.keys.close()
}
