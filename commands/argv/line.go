// Package argv turns the bytes of a script or a typed line into words, as redis-cli does.
package argv

// A Kind says what a line holds.
type Kind uint8

// The kinds of line.
const (
	Command Kind = iota // words for Redis
	Frame               // words for Redis that came as a RESP frame, and so are never a shell command
	Shell               // a command of the shell's own; its first word starts with a colon
	Comment
	Blank
	Reply // what a server answered to the pasted prompt above; it has no words
	Bad   // skipped for a stray quote, which Fault describes; it has no words
)

// A Line is one statement of a script. It spans several lines of text if a quoted value does.
type Line struct {
	Words  [][]byte
	Text   []byte // as written, less any pasted prompt and the line end; empty for a Frame
	Number int    // where it starts, counting from 1
	Repeat int    // how many times to run it: 3 for "3 INCR x", and otherwise 1
	Kind   Kind

	Unended      bool // the input stopped before its line end
	InTranscript bool // as Reader.InTranscript is after it
}

// Fault returns what is wrong with a Bad line.
func (l *Line) Fault() *SyntaxError {
	_, syntax := leadingWords(l.Text)
	syntax.Line = l.Number
	return syntax
}
