package argv

import (
	"bytes"
	"fmt"
	"testing"
)

// endless repeats a script for ever.
type endless struct{ script, rest []byte }

func (e *endless) Read(p []byte) (int, error) {
	if len(e.rest) == 0 {
		e.rest = e.script
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

var spellings = []struct{ name, format string }{
	{"inline", "SET user:%d value:%[1]d\n"},
	{"quoted", "SET \"user:%d\" \"value\\t%[1]d\"\n"},
	{"frame", "*3\r\n$3\r\nSET\r\n$11\r\nuser:%d\r\n$12\r\nvalue:%[1]d\r\n"},
}

func endlessSets(format string) *Reader {
	var script bytes.Buffer
	for i := range 50_000 {
		fmt.Fprintf(&script, format, 100_000+i)
	}
	return NewReader(&endless{script: script.Bytes()})
}

func TestReadDoesNotAllocate(t *testing.T) {
	for _, spelling := range spellings {
		reader, batch := endlessSets(spelling.format), new(Batch)
		read := func() {
			for range 50 {
				if err := reader.Read(batch); err != nil {
					t.Fatal(err)
				}
			}
		}
		if n := testing.AllocsPerRun(3, read); n != 0 {
			t.Errorf("%s: %v allocations", spelling.name, n)
		}
	}
}

// BenchmarkRead gives the time for one statement.
func BenchmarkRead(b *testing.B) {
	for _, spelling := range spellings {
		b.Run(spelling.name, func(b *testing.B) {
			reader, batch := endlessSets(spelling.format), new(Batch)
			b.ResetTimer()
			for n := 0; n < b.N; n += len(batch.Lines) {
				if err := reader.Read(batch); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
