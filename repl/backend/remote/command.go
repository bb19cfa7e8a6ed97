package remote

import (
	"strconv"

	"scansh/commands/reply"
)

// A commandInfo is what COMMAND INFO says of a command.
type commandInfo struct {
	firstKey int // its index; 0 if there is none, or it varies
	blocks   bool
	readOnly bool
}

// key returns the first key of a command, if its place is known.
func (c commandInfo) key(words [][]byte) (key []byte, ok bool) {
	if c.firstKey <= 0 || c.firstKey >= len(words) {
		return nil, false
	}
	return words[c.firstKey], true
}

func parseCommandInfo(fields []reply.Reader) (info commandInfo) {
	const flags, firstKey = 2, 3
	if len(fields) <= firstKey {
		return info
	}
	info.firstKey, _ = strconv.Atoi(fields[firstKey].Text())
	for _, flag := range fields[flags].Values() {
		switch flag.Text() {
		case "blocking":
			info.blocks = true
		case "readonly":
			info.readOnly = true
		}
	}
	return info
}
