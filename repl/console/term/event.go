package term

import "time"

// An Event is something that happened at the terminal.
type Event struct {
	Key  Key
	Text []byte // of KeyText and KeyPaste

	at time.Time // when it was queued
}

// A Key says what kind of event it was.
type Key string

// What may happen besides a key with a name.
const (
	KeyText   Key = "text" // printable characters
	KeyPaste  Key = "paste"
	KeyResize Key = "resize"

	keyLine   Key = "line" // a whole line, from a terminal whose driver does the editing
	keyClosed Key = "closed"
)

// The keys that terminals spell as escape sequences.
const (
	KeyUp       Key = "up"
	KeyDown     Key = "down"
	KeyLeft     Key = "left"
	KeyRight    Key = "right"
	KeyHome     Key = "home"
	KeyEnd      Key = "end"
	KeyPageUp   Key = "page up"
	KeyPageDown Key = "page down"
	KeyBackTab  Key = "back tab"

	keyDelete       Key = "delete"
	keyWordLeft     Key = "word left"
	keyWordRight    Key = "word right"
	keyKillWord     Key = "kill word"
	keyKillNextWord Key = "kill next word"
	keyUnknown      Key = "unknown"
)

// A control character is its own Key.
const (
	KeyInterrupt Key = "\x03" // Ctrl-C
	KeyCtrlD     Key = "\x04"
	KeyBackspace Key = "\x08"
	KeyTab       Key = "\t"
	KeyEnter     Key = "\r"
	KeyEscape    Key = "\x1b"

	keyCancel       Key = "\x07" // Ctrl-G
	keyClear        Key = "\x0c" // Ctrl-L
	keySearch       Key = "\x12" // Ctrl-R
	keyKillToStart  Key = "\x15" // Ctrl-U
	keyKillArgument Key = "\x17" // Ctrl-W
	keySuspend      Key = "\x1a" // Ctrl-Z
)
