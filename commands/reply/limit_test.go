package reply

import (
	"strings"
	"testing"
)

func TestOnlyABoundBufferDropsValues(t *testing.T) {
	defer func(old int) { Limit = old }(Limit)
	Limit = 1 << 20
	for name, write := range map[string]func(*Buffer){
		"strings": func(b *Buffer) { b.BulkString("twelve bytes") },
		"numbers": func(b *Buffer) { b.Int(1234567890123456) },
		"doubles": func(b *Buffer) { b.Double(0.12345678901234) },
		"lines":   func(b *Buffer) { b.Status(strings.Repeat("s", 16)) },
	} {
		const size, values = 19, 100_000
		free, bound := Buffer{RESP3: true}, Buffer{RESP3: true}
		bound.Bound()
		for range values {
			write(&free)
			write(&bound)
		}
		if free.Len() != size*values || free.Unbound() {
			t.Errorf("%s: a free buffer holds %d bytes", name, free.Len())
		}
		if cap(bound.wire) > Limit || !bound.Unbound() {
			t.Errorf("%s: a bound buffer took %d bytes", name, cap(bound.wire))
		}
	}
}
