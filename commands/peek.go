package commands

import "scansh/commands/reply"

// Peek runs a read that the user did not ask for. It is never queued, lets no time pass and
// removes no expired key.
func (s *Session) Peek(words [][]byte, out *reply.Buffer) {
	command, refusal := s.resolve(words)
	if refusal != "" {
		out.Error(string(refusal))
		return
	}
	s.Engine.Looking = true
	defer func() { s.Engine.Looking = false }()
	s.run(command, words, out)
}
