package remote

import "bytes"

// A verb sorts commands by what the client must do about them.
type verb uint8

const (
	ordinary verb = iota

	// These are pipelined to a single server, but run alone on a cluster.
	multi
	exec
	discard
	watch
	unwatch
	wait
	cursorCall

	// These always run alone: what follows depends on their outcome.
	selectDB
	auth
	hello
	reset
	changeRole
	shutdown
	stream      // answered without end
	unsubscribe // answered once for each channel
	unanswered  // would leave the client waiting for a reply that never comes
)

func (v verb) runsAlone() bool { return v >= selectDB }

func (v verb) isTransaction() bool { return v >= multi && v <= unwatch }

func (v verb) changesSession() bool { return v >= selectDB && v <= reset }

func (v verb) subscribes() bool { return v == stream || v == unsubscribe }

func classify(words [][]byte) verb {
	var room [len("punsubscribe")]byte
	if len(words[0]) > len(room) {
		return ordinary
	}
	switch string(appendLower(room[:0], words[0])) {
	case "multi":
		return multi
	case "exec":
		return exec
	case "discard":
		return discard
	case "watch":
		return watch
	case "unwatch":
		return unwatch
	case "wait", "waitaof":
		return wait
	case "scan", "hscan", "sscan", "zscan", "clusterscan":
		return cursorCall
	case "select":
		return selectDB
	case "auth":
		return auth
	case "hello":
		return hello
	case "reset":
		return reset
	case "replicaof", "slaveof":
		return changeRole
	case "shutdown":
		return shutdown
	case "subscribe", "psubscribe", "ssubscribe", "monitor":
		return stream
	case "unsubscribe", "punsubscribe", "sunsubscribe":
		return unsubscribe
	case "sync", "psync", "replconf":
		return unanswered
	case "client":
		return unansweredIf(words, "reply", "on")
	case "script":
		return unansweredIf(words, "debug", "no")
	}
	return ordinary
}

// unansweredIf classifies a subcommand that switches to a mode in which replies are out of step.
func unansweredIf(words [][]byte, subcommand, normalMode string) verb {
	if len(words) == 3 && is(words[1], subcommand) && !is(words[2], normalMode) {
		return unanswered
	}
	return ordinary
}

func is(word []byte, name string) bool { return bytes.EqualFold(word, []byte(name)) }

func appendLower(lower, word []byte) []byte {
	for _, c := range word {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower = append(lower, c)
	}
	return lower
}
