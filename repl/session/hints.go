package session

import (
	"bytes"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
)

// hintAtEach helps a person who typed DEL with a pattern, and deleted nothing.
func (s *Session) hintAtEach(words [][]byte, r reply.Reader) {
	if string(r) != ":0\r\n" || len(words) != 2 || !bytes.ContainsAny(words[1], "*?[") {
		return
	}
	if commands.Is(words[0], "DEL") || commands.Is(words[0], "UNLINK") {
		name := string(bytes.ToUpper(words[0]))
		s.Out.Tip(name + " takes names, not patterns. For every key that matches, type :each " + argv.Spell(words[1:]) + " " + name + " {key}")
	}
}
