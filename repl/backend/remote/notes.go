package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// This file words what a user should know besides a reply.

const reconnectedNote = "Reconnected, with the same user, database and protocol."

func joinNotes(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}

// protocolNote is for a connection that could not be given the protocol that was asked for.
func protocolNote(p *pool) string {
	if !p.options.RESP3 || !p.isUnlocked() || p.conns[p.home].protocol != "" {
		return ""
	}
	return p.home + " refuses HELLO, so replies have RESP2's shapes."
}

// scanNote says how the server that was dialled bears on a scan.
func scanNote(p *pool) string {
	switch server := p.server; {
	case server.mode == "sentinel":
		return sentinelAdvice(p.home, server) + "."
	case p.routes() && server.replica && !p.options.Replicas:
		return p.home + " is a replica, but scans go to the primaries. --replicas scans a replica of each, and --one-node only this one."
	case !p.routes() && server.replica && server.link != "up" && !server.unsynced: // which is a doubt, and no mere note
		return staleness(p.home, server) + ", so its keys may be out of date."
	}
	return ""
}

// staleness says why a server's data may be out of date, if it may.
func staleness(addr string, server identity) string {
	switch {
	case !server.replica || server.link == "up":
		return ""
	case server.link == "":
		return addr + " is a replica that does not tell whether its link to its primary is up"
	}
	return addr + " is a replica whose link to its primary is down"
}

// advice is what a person should know about the server before typing.
func advice(p *pool) string {
	note := scanNote(p)
	if p.server.unsynced && !p.routes() {
		note = joinNotes(note, doubtUnsynced(p.home, p.server.process)+".")
	}
	if p.isUnlocked() && p.server.process.Guessed {
		note = joinNotes(note, uncheckedNote(p.home))
	}
	return note
}

// uncheckedNote is for a walk on a server that does not tell which process it is.
func uncheckedNote(addr string) string {
	return addr + " gives no run_id in INFO, so a failover behind a proxy cannot be checked for."
}

// oneNodeNote is for commands whose replies could be taken for the whole cluster's: those without a key.
func oneNodeNote(ctx context.Context, s *session, commands [][][]byte) string {
	var names []string
	for _, words := range commands {
		if isSameOnEveryNode(words) {
			continue
		}
		info, err := s.router.describe(ctx, words) // Only a transaction's have not been described yet.
		if err != nil {
			s.close() // The reply in hand is still good.
			return ""
		}
		if name := string(words[0]); !info.hasKeys(words) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("%s reached only %s, one node of the cluster. :nodes runs a command on every primary.",
		strings.Join(names, " and "), s.reached)
}

// isSameOnEveryNode reports whether a command is about the connection, or is passed on by the cluster.
func isSameOnEveryNode(words [][]byte) bool {
	switch v := classify(words); {
	case v.changesSession(), v.isTransaction(), v == wait, v == unsubscribe:
		return true
	case v == stream:
		return !is(words[0], "monitor")
	}
	return is(words[0], "ping") || is(words[0], "echo") || is(words[0], "publish")
}
