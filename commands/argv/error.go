package argv

import (
	"bytes"
	"fmt"
)

// A Cause is what is wrong with a statement.
type Cause uint8

// The causes of a syntax error. Split reports only the first four.
const (
	OpenQuote       Cause = iota // a word's opening quote is not closed yet; more lines could mend it
	StrayQuote                   // a quote inside a word is not closed on its line
	TextAfterQuote               // "a"b
	LateQuote                    // TextAfterQuote on a later line, which suggests a forgotten quote
	CurlyQuote                   // a word opens with a typographic quote
	TrailingComment              // DEL a # old
	BadRepeat                    // 0 INCR x
	LoneReturn                   // a carriage return with more of the line after it
	StrayUTF16                   // UTF-16 that no byte-order mark announced at the start
	AmbiguousReply               // a command with no prompt, under one with a prompt
	TooLarge                     // for the memory that Reader.LimitMemory allows
	LongLine
	LongValue
	LongFrame
	BadFrame
	CutFrame
)

// A SyntaxError is a statement that cannot be read.
type SyntaxError struct {
	Line   int // counting from 1
	Offset int // of the character at fault, in the statement's text; 0 if no one character is
	Cause  Cause
	Char   rune // the quote at fault, if it is one
}

// Error gives the cause and leaves the place to the caller. It never repeats the statement, which
// may hold a password.
func (e *SyntaxError) Error() string {
	return "syntax error: " + e.explain()
}

func (e *SyntaxError) explain() string {
	switch e.Cause {
	case OpenQuote:
		return fmt.Sprintf("the open quote %c is never closed", e.Char)
	case StrayQuote:
		return fmt.Sprintf(`the quote %c inside a word is never closed; if it is data, quote the whole word, as in "it's" or '5"'`, e.Char)
	case TextAfterQuote:
		return fmt.Sprintf(`a closing quote %c must be followed by a space; if it is data, write \%[1]c`, e.Char)
	case LateQuote:
		return fmt.Sprintf("the open quote %c is not closed on this line, and the next %[1]c does not end a word", e.Char)
	case CurlyQuote:
		return fmt.Sprintf(`a word opens with the curly quote %c (%[1]U); write "text" to quote it, or "%[1]ctext" to keep it as data`, e.Char)
	case TrailingComment:
		return `a lone # has words after it; put a comment on a line of its own, or write "#" for data`
	case BadRepeat:
		return "a number before a command repeats it, and must be from 1 to 2^63-1"
	case LoneReturn:
		return `a carriage return (CR) stands inside the line; save the file with LF or CRLF line ends, or write "\r" for data`
	case StrayUTF16:
		return "the line looks like UTF-16, but the input does not start with its byte-order mark; save the file as UTF-8"
	case AmbiguousReply:
		return "this line is ambiguous: it is a command, but stands where the reply to a pasted prompt would; " +
			"put a blank line before it to run it, or delete it"
	case TooLarge:
		return "the command is past its limit, a quarter of --maxmemory; divide it, or raise that, which allows a line up to 512 MiB"
	case LongLine:
		return "the line is longer than the limit of 512 MiB"
	case LongValue:
		return "a value in the RESP frame is longer than the limit of 512 MiB"
	case LongFrame:
		return "the RESP frame is larger than the limit of 1 GiB"
	case BadFrame:
		return "a line that starts with * opens a RESP frame: *COUNT, then for each word $LENGTH and that many bytes, each on its own line"
	default:
		return "the input ends inside a RESP frame"
	}
}

// errorAt blames one character of text, which starts on line 1.
func errorAt(text []byte, offset int, cause Cause, char rune) *SyntaxError {
	return &SyntaxError{Line: 1 + countLines(text[:offset]), Offset: offset, Cause: cause, Char: char}
}

// refuse blames a whole statement, which starts on line 1.
func refuse(cause Cause) error { return &SyntaxError{Line: 1, Cause: cause} }

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
