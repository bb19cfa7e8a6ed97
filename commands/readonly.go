package commands

import (
	"bytes"
	"strings"

	"scansh/engine"
)

// ReadsKeys reports whether words are one of the engine's commands that read keys, and change nothing.
func ReadsKeys(words [][]byte) bool {
	command := Find(words)
	if command == nil || command.Flags&Write != 0 || command.Name == "WATCH" {
		return false
	}
	return command.Type != engine.None || strings.Contains(command.Syntax, "key")
}

// harmless are the other commands that change no data and no setting, apart from their own connection's.
var harmless = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.SplitSeq(
		"PING,ECHO,TIME,INFO,ROLE,LASTSAVE,DBSIZE,KEYS,RANDOMKEY,SCAN,CLUSTERSCAN,COMMAND,"+
			"SELECT,AUTH,HELLO,RESET,READONLY,READWRITE,MULTI,EXEC,DISCARD,WATCH,UNWATCH,"+
			"SUBSCRIBE,PSUBSCRIBE,SSUBSCRIBE,UNSUBSCRIBE,PUNSUBSCRIBE,SUNSUBSCRIBE,PUBSUB,"+
			"CONFIG GET,ACL WHOAMI,ACL CAT,SLOWLOG GET,SLOWLOG LEN,LATENCY LATEST,LATENCY HISTORY,MEMORY STATS,MODULE LIST,"+
			"CLIENT ID,CLIENT INFO,CLIENT LIST,CLIENT GETNAME,CLIENT SETNAME,CLIENT NO-TOUCH,"+
			"CLUSTER INFO,CLUSTER MYID,CLUSTER NODES,CLUSTER SLOTS,CLUSTER SHARDS,CLUSTER KEYSLOT,CLUSTER COUNTKEYSINSLOT,CLUSTER GETKEYSINSLOT", ",") {
		names[name] = true
	}
	return names
}()

// IsHarmless reports whether a command is known to change no data and no setting, on any server.
func IsHarmless(words [][]byte) bool {
	name := string(bytes.ToUpper(words[0]))
	return ReadsKeys(words) || harmless[name] || len(words) > 1 && harmless[name+" "+string(bytes.ToUpper(words[1]))]
}
