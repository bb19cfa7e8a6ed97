package check

import (
	"bytes"
	"context"
)

// An outcome is how one run of a program went.
type outcome struct {
	output      string
	errorOutput string // its start and its end
	failure     string // such as "exit status 1"; empty for status 0
	endedBy     error  // why scansh ended it, if it did
}

// A boundedOutput keeps all that is written to it, and ends the run if that is too much.
type boundedOutput struct {
	text bytes.Buffer
	end  context.CancelCauseFunc
}

func (b *boundedOutput) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > mostOutput {
		err := limitf("printed more than %d MiB", mostOutput>>20)
		b.end(err)
		return 0, err
	}
	return b.text.Write(data)
}

// An excerpt keeps the start and the end of what is written to it. Some languages put the cause of a
// crash first, and others last.
type excerpt struct {
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(data []byte) (int, error) {
	const kept = 4 << 10
	n := min(len(data), kept-len(e.head))
	e.head = append(e.head, data[:n]...)
	e.tail = append(e.tail, data[n:]...)
	if len(e.tail) > kept {
		e.tail, e.cut = e.tail[len(e.tail)-kept:], true
	}
	return len(data), nil
}

func (e *excerpt) String() string {
	if e.cut {
		return string(e.head) + "\n…\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}
