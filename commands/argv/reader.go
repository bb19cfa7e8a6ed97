package argv

import (
	"errors"
	"io"
	"math"
	"slices"
	"time"
	"unsafe"

	"scansh/commands/spool"
)

// MaxLength is the most bytes in a line or a value, as in Redis.
const MaxLength = 512 << 20

// A Reader divides a script into statements.
type Reader struct {
	// Unsplit, if set, picks the shell commands whose argument is free text. Their Words hold only
	// the name, colon included, and their Text has the rest.
	Unsplit func(name []byte) bool

	// IsCommand, if set, reports whether words make a well-formed command. It may see only the first few.
	IsCommand func(words [][]byte) bool

	// SkipBad makes a line with a stray quote a Bad line and not an error, where that is safe.
	SkipBad bool

	// InTranscript says that a line without a prompt is the reply to one with. A pasted prompt sets it.
	InTranscript bool

	source
	strays
	limit     int           // on the bytes in a line or a value
	memory    int           // what one statement may take, with its list of words
	patience  time.Duration // with silent input, while looking for a closing quote
	held      spool.Spool   // input that was read during that search
	linesRead int
	failure   error
}

// A Batch is some statements and the memory that they point into. The zero Batch is ready for use.
type Batch struct {
	Lines []Line

	splitter
	window    []byte
	oversized bool
}

// NewReader returns a Reader for a script in UTF-8, or in UTF-16 with a byte-order mark.
func NewReader(in io.Reader) *Reader {
	return &Reader{source: source{in: in, window: windowSize}, held: spool.Spool{Limit: mostInMemory, Lenient: true}, limit: MaxLength, memory: math.MaxInt, patience: 2 * time.Second}
}

// Share returns how much of maxMemory one command, value or reply may take. The rest is for the
// commands that are read ahead, and for copies. A maxMemory of 0 is no limit.
func Share(maxMemory int64) int {
	const alwaysAllowed = 16 << 20
	if maxMemory == 0 {
		return math.MaxInt
	}
	return int(min(max(maxMemory/4, alwaysAllowed), math.MaxInt))
}

// LimitMemory refuses a statement that would take more than its Share of maxMemory.
func (r *Reader) LimitMemory(maxMemory int64) {
	r.memory = Share(maxMemory)
	r.limit = min(r.limit, r.memory)
}

// fits reports whether there is memory for a statement of so many bytes and words.
func (r *Reader) fits(bytes, words int) bool {
	const wordSize = int64(unsafe.Sizeof([]byte{}))
	return int64(bytes)+int64(words)*wordSize <= int64(r.memory)
}

func (r *Reader) isCommand(words [][]byte) bool { return r.IsCommand != nil && r.IsCommand(words) }

// Read replaces what b holds with the statements that have arrived whole, and waits only while
// there are none. It gives either statements or an error, never both. The error is io.EOF, a
// *SyntaxError or the input's own, and every later call returns it again.
func (r *Reader) Read(b *Batch) error {
	b.reset(r.window)
	r.moveTo(b.window)
	for r.failure == nil {
		r.mayWait = len(b.Lines) == 0
		rest, linesRead := r.rest, r.linesRead
		b.Lines = append(b.Lines, Line{Number: linesRead + 1, Repeat: 1})
		err := r.statement(&b.splitter, &b.Lines[len(b.Lines)-1])
		if err == nil {
			if len(b.Lines) == 1 {
				b.expect(len(r.rest))
			}
			continue
		}
		b.Lines = b.Lines[:len(b.Lines)-1]
		if errors.Is(err, errDry) {
			r.rest, r.linesRead = rest, linesRead
			break
		}
		if syntax, ok := errors.AsType[*SyntaxError](err); ok {
			syntax.Line += linesRead
			if r.limit == r.memory && (syntax.Cause == LongLine || syntax.Cause == LongValue || syntax.Cause == LongFrame) {
				syntax.Cause = TooLarge
			}
		}
		r.failure = err
		r.held.Close()
	}
	b.oversized = r.spilled
	if len(b.Lines) > 0 {
		return nil
	}
	return r.failure
}

// expect makes room for the statements in so many bytes, which spares growing to it in many steps.
func (b *Batch) expect(bytes int) {
	const typicalLine, typicalWord = 24, 8
	if cap(b.Lines) < bytes/typicalLine {
		b.Lines, b.words = slices.Grow(b.Lines, bytes/typicalLine), slices.Grow(b.words, bytes/typicalWord)
	}
}

func (b *Batch) reset(window int) {
	if b.window == nil {
		b.window = make([]byte, 0, window)
	}
	if b.oversized { // let go of the memory that one huge statement took
		*b = Batch{window: b.window}
	}
	// Another core has just read this memory. Clearing claims it back in one sweep, and not word by word.
	clear(b.Lines)
	clear(b.words)
	b.Lines, b.words, b.decoded = b.Lines[:0], b.words[:0], b.decoded[:0]
}

// statement fills in line. Its syntax errors count lines from the statement's first.
func (r *Reader) statement(s *splitter, line *Line) error {
	for len(r.rest) == 0 {
		if err := r.extend(); err != nil {
			return err
		}
	}
	if r.rest[0] == '*' && !r.InTranscript {
		return r.frame(s, line)
	}
	return r.inline(s, line)
}

// wordsSince returns the words from the first'th on, with no room to append over later ones.
func (s *splitter) wordsSince(first int) [][]byte {
	return s.words[first:len(s.words):len(s.words)]
}
