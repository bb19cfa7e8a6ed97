package commands

import "slices"

// An Effect is what a command does to one of its keys.
type Effect uint8

// The effects. Expires and Trims do nothing to a missing key.
const (
	Reads      Effect = iota
	Expires           // changes only when the key or its fields expire, as EXPIRE does
	Changes           // edits it in place, or makes it if it is missing, as SADD and SET NX do
	Trims             // removes some of it, as HDEL does
	Removes           // removes the whole key, as DEL does
	Overwrites        // replaces the whole key, as SET does
	Unknown           // may do anything to it, as EVAL may
)

// A KeyUse is one key among a command's words.
type KeyUse struct {
	At     int // its index in the words
	Effect Effect
}

// Conduct is what a command does when it is given certain words.
type Conduct struct {
	OnlyReads bool // it reads keys, and changes nothing
	Harmless  bool // it changes no data and no setting, apart from its own connection's
	InScript  bool // it is in our table, and Redis lets a Lua script call it
	Elsewhere bool // it writes to another database or server, where Keys do not reach
	Keys      []KeyUse
}

// Describe says what words do on any server, if the table knows their command. They may be malformed.
func Describe(words [][]byte) (conduct Conduct, known bool) {
	f := factsOf(words)
	if f == nil {
		return Conduct{}, false
	}
	conduct = Conduct{OnlyReads: f.onlyReads(), Harmless: f.isHarmless(), InScript: !f.has(noScript)}
	conduct.Elsewhere = f.has(elsewhere) || f.has(elsewhereIfDB) && findOption(words, 3, "DB") < len(words)
	for _, group := range f.keys {
		keys, effect := group.find(words), group.effect
		if group.condition != nil && keys.exists() && group.condition(words, keys) {
			effect = group.instead
		}
		for at := keys.first; at < keys.end; at += keys.step {
			conduct.Keys = append(conduct.Keys, KeyUse{At: at, Effect: effect})
		}
	}
	return conduct, true
}

// RoutingWord returns the index of the word that picks a command's node in a cluster, or 0 if none
// does. It allocates nothing.
func RoutingWord(words [][]byte) (at int, known bool) {
	f := factsOf(words)
	if f == nil {
		return 0, false
	}
	if f.has(routed) && len(words) > 1 {
		return 1, true
	}
	for _, group := range f.keys {
		if keys := group.find(words); keys.exists() {
			return keys.first, true
		}
	}
	return 0, true
}

// IsHarmless reports whether a command is known to change no data and no setting, on any server.
func IsHarmless(words [][]byte) bool {
	f := factsOf(words)
	return f != nil && f.isHarmless()
}

// AsksFirst reports whether a command can do such harm that a person may have to confirm it.
func AsksFirst(words [][]byte) bool { return factsOf(words).has(asks) }

// MustSucceed reports whether later lines would reach the wrong data if this command failed.
func MustSucceed(words [][]byte) bool {
	f := factsOf(words)
	return f.has(mustSucceed) || f.has(logsIn) && len(words) > 2
}

// SecretTakers returns the names of the commands that can hold a credential, without subcommands.
func SecretTakers() []string { return slices.Clone(theFacts().secretTakers) }

// CarriesData reports whether a command is known to take keys, and so a user's own text, and no credential.
func CarriesData(words [][]byte) bool {
	f := factsOf(words)
	return f != nil && len(f.keys) > 0 && !f.has(secret)
}
