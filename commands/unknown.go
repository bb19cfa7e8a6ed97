package commands

import "fmt"

// IsRedis reports whether a real Redis has a command of this name.
func IsRedis(name []byte) bool { return Lookup(name) != nil }

func unknownCommand(words [][]byte) failure {
	return failure(fmt.Sprintf("ERR unknown command '%s'", words[0]))
}
