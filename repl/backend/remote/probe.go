package remote

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// This file finds out whether a server that has not said so is one node of a cluster.

// clusterProbes are commands whose replies tell a node of a cluster from a server on its own.
// ACL rules and proxies may refuse any of them.
var clusterProbes = []struct {
	command string
	sign    string // is in the reply, in wire form, only on a cluster
}{
	{"CLUSTER SLOTS", "\r\n:"},
	{"CLUSTER NODES", "myself"},
	{"CLUSTER INFO", "cluster_state:"},
	{"CLUSTER MYID", "$40\r\n"},
	{"EXISTS {a}scansh {b}scansh", "-CROSSSLOT"},
	{"ASKING", "+OK"},
}

// probeMode is the quick way, for the greeting.
func (c *conn) probeMode(ctx context.Context) error {
	for _, probe := range clusterProbes {
		if c.server.mode != "" {
			break
		}
		words := strings.Fields(probe.command)
		answer, err := c.ask(ctx, words...)
		if err != nil {
			return err
		}
		switch wire := string(answer); {
		case strings.Contains(wire, probe.sign), showsCluster(answer):
			c.server.mode = "cluster"
		case words[0] == "EXISTS" && wire == ":0\r\n", strings.Contains(wire, "cluster support disabled"):
			c.server.mode = "standalone"
		}
		if probe.command == "ASKING" { // It holds for the next command, which must not be the user's.
			_, err := c.ask(ctx, "PING")
			return err
		}
	}
	return nil
}

// showsCluster reports whether a reply is an error that only a node of a cluster gives.
func showsCluster(answer reply.Reader) bool {
	code, _, _ := strings.Cut(string(answer), " ")
	return isRedirect(answer) || code == "-CROSSSLOT" || code == "-CLUSTERDOWN"
}

// A keyedRead is a command with KEY in place of each key.
type keyedRead string

// keyedReads has those of two keys first, since one reply to them settles the matter.
var keyedReads = []keyedRead{
	"EXISTS KEY KEY", "MGET KEY KEY", "SUNION KEY KEY",
	"TYPE KEY", "TTL KEY", "PTTL KEY", "STRLEN KEY", "HLEN KEY", "LLEN KEY", "SCARD KEY", "ZCARD KEY", "XLEN KEY",
	"GET KEY", "GETRANGE KEY 0 0", "HGET KEY f", "HGETALL KEY", "LRANGE KEY 0 0", "SMEMBERS KEY", "ZRANGE KEY 0 0",
	"XRANGE KEY - +", "HSCAN KEY 0", "SSCAN KEY 0", "ZSCAN KEY 0", "DUMP KEY",
}

// of returns the read of made-up keys. They start with prefix, and are in different slots.
func (r keyedRead) of(prefix string, number int) [][]byte {
	words := strings.Fields(string(r))
	for i, word := range words {
		if word == "KEY" {
			words[i] = madeUpKey(prefix, number)
			number++
		}
	}
	return argv.Words(words...)
}

func madeUpKey(prefix string, number int) string { return prefix + "scansh:" + strconv.Itoa(number) }

// ofEverySlot returns one read for each slot.
func (r keyedRead) ofEverySlot(prefix string) (reads [][][]byte) {
	var isCovered [backend.SlotCount]bool
	for number := 0; len(reads) < backend.SlotCount; number++ {
		if slot := backend.SlotOf([]byte(madeUpKey(prefix, number))); !isCovered[slot] {
			isCovered[slot] = true
			reads = append(reads, r.of(prefix, number))
		}
	}
	return reads
}

// probeWithReads is the thorough way, for before a walk over the keyspace. It tries each keyed read
// until one is allowed. The mode stays unknown if none is.
func probeWithReads(ctx context.Context, p *pool, query backend.Query) error {
	if p.server.mode != "" || p.options.Cluster || p.options.OneNode {
		return nil
	}
	own := p.sibling() // A proxy may hang up on any of them.
	defer own.close()
	prefixes, err := likelyPrefixes(ctx, own, query)
	if err != nil {
		return err
	}
	for _, read := range keyedReads {
		c, err := own.connect(ctx, own.home)
		if err != nil {
			return err
		}
		p.server.mode, err = c.probeWith(ctx, read, prefixes)
		switch {
		case isHangUp(err):
			own.close()
		case err != nil, p.server.mode != "":
			return err
		}
	}
	return nil
}

// likelyPrefixes returns starts of names that ACL rules may allow: none, the pattern's, and some real keys.
func likelyPrefixes(ctx context.Context, p *pool, query backend.Query) ([]string, error) {
	c, err := p.connect(ctx, p.home)
	if err != nil {
		return nil, err
	}
	answer, err := c.ask(ctx, "SCAN", "0", "COUNT", "100")
	if err != nil {
		return nil, err
	}
	scan, _ := commands.ParseScan(query.Words)
	prefixes := []string{"", cutAtAny(string(scan.Filter.Pattern), `*?[\{`)}
	if _, names, ok := answer.Page(); ok {
		for _, name := range names.Values() {
			prefixes = append(prefixes, cutAtAny(name.Text(), "{")) // A hash tag would fix the slot.
		}
	}
	return prefixes, nil
}

func cutAtAny(text, chars string) string {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i]
	}
	return text
}

// probeWith returns the mode that one read shows, if it shows any.
func (c *conn) probeWith(ctx context.Context, read keyedRead, prefixes []string) (mode string, _ error) {
	var tries [][][]byte
	for _, prefix := range prefixes {
		tries = append(tries, read.of(prefix, 0))
	}
	answers, err := c.askAll(ctx, tries)
	if err != nil {
		return "", err
	}
	allowed := slices.IndexFunc(answers, func(answer reply.Reader) bool { return !answer.IsError() })
	switch {
	case slices.ContainsFunc(answers, showsCluster):
		return "cluster", nil
	case allowed < 0:
		return "", nil
	}
	// A server refuses the command without its key. A proxy that gives it a fixed answer does not.
	bare, err := c.ask(ctx, string(tries[0][0]))
	switch {
	case err != nil || !bare.IsError():
		return "", err
	case strings.Count(string(read), "KEY") > 1:
		return "standalone", nil
	}
	return c.probeEverySlot(ctx, read.ofEverySlot(prefixes[allowed]))
}

// probeEverySlot leaves none out, since another node may serve a single slot.
func (c *conn) probeEverySlot(ctx context.Context, reads [][][]byte) (mode string, _ error) {
	for some := range slices.Chunk(reads, 512) {
		answers, err := c.askAll(ctx, some)
		switch {
		case slices.ContainsFunc(answers, showsCluster):
			return "cluster", nil
		case err != nil, slices.ContainsFunc(answers, reply.Reader.IsError):
			return "", err
		}
	}
	return "standalone", nil
}

// askAll is ask for several commands in one round trip.
func (c *conn) askAll(ctx context.Context, all [][][]byte) ([]reply.Reader, error) {
	for _, words := range all {
		c.out.Queued.Words(words)
	}
	c.out.Flush(false)
	var answers []reply.Reader
	for _, words := range all {
		var out reply.Buffer
		if err := c.receive(ctx, words, &out); err != nil {
			return nil, err
		}
		answers = append(answers, out.Reader())
	}
	return answers, nil
}
