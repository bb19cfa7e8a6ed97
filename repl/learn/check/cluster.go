package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/backend"
)

// The primaries of a cluster share one table, and each shows only the keys in its own slots. So each
// plays the scenario's pages. A cursor holds its node's number, so that no two nodes give the same one.
const (
	primaries = 3
	nodeShift = 24 // above any table's buckets, and within 32 bits
)

const (
	errCrossSlot = "CROSSSLOT Keys in request don't hash to the same slot"
	errNoCluster = "ERR This instance has cluster support disabled"
)

func ownerOf(slot int) int { return slot * primaries / backend.SlotCount }

func nodeOf(key []byte) int { return ownerOf(backend.SlotOf(key)) }

func firstSlot(node int) int { return (node*backend.SlotCount + primaries - 1) / primaries }

func lastSlot(node int) int { return firstSlot(node+1) - 1 }

func nodeID(node int) string { return strings.Repeat(fmt.Sprint(node+1), 40) }

// holds reports whether a name is in a node's share.
func (t *task) holds(node int, name []byte) bool {
	return t.shares() == 1 || nodeOf(name) == node
}

// misrouted returns the error for commands that this node cannot run as one, or "".
func (c *connection) misrouted(batch ...[][]byte) string {
	t := c.server.trial
	if !t.cluster {
		return ""
	}
	slot := -1
	for _, words := range batch {
		conduct, _ := commands.Describe(words)
		for _, key := range conduct.Keys {
			next := backend.SlotOf(words[key.At])
			if slot >= 0 && next != slot {
				t.noteFirst(&t.crossSlot, strings.ToUpper(string(words[0])))
				return errCrossSlot
			}
			slot = next
		}
	}
	if slot < 0 || ownerOf(slot) == c.node {
		t.redirected = t.redirected && slot < 0
		return ""
	}
	t.redirected = true
	return fmt.Sprintf("MOVED %d %s", slot, c.server.addresses[ownerOf(slot)])
}

// answerAsNode answers a command whose reply differs on a cluster, and reports whether it was one.
func (c *connection) answerAsNode(words [][]byte) bool {
	switch name := words[0]; {
	case commands.Is(name, "CLUSTER") && len(words) > 1:
		return c.describeCluster(words[1], words[2:])
	case commands.Is(name, "COMMAND") && len(words) == 1:
		listCommands(&c.out)
	case commands.Is(name, "SELECT") && len(words) == 2 && string(words[1]) != "0":
		c.out.Error("ERR SELECT is not allowed in cluster mode")
	case commands.Is(name, "DBSIZE") && len(words) == 1:
		c.out.Int(c.countKeys())
	case commands.Is(name, "INFO"):
		var info reply.Buffer
		c.session.Do(argv.Words("INFO", "server"), &info)
		text := strings.Replace(info.Reader().Text(), "standalone", "cluster", 1)
		c.out.Verbatim(text + "\r\n# Replication\r\nrole:master\r\n\r\n# Cluster\r\ncluster_enabled:1\r\n")
	case commands.Is(name, "READONLY"), commands.Is(name, "READWRITE"), commands.Is(name, "ASKING"):
		c.out.Status("OK")
	default:
		return false
	}
	return true
}

func (c *connection) countKeys() (n int64) {
	view := c.session.Engine.DB(0).View()
	for key := range view.All() {
		if nodeOf(key.Name) == c.node {
			n++
		}
	}
	return n
}

func (c *connection) describeCluster(subcommand []byte, args [][]byte) bool {
	switch {
	case commands.Is(subcommand, "SLOTS"):
		c.listNodes(writeSlots)
	case commands.Is(subcommand, "SHARDS"):
		c.listNodes(writeShard)
	case commands.Is(subcommand, "NODES"):
		c.out.Verbatim(c.nodeLines())
	case commands.Is(subcommand, "INFO"):
		c.out.Verbatim(fmt.Sprintf("cluster_state:ok\r\ncluster_slots_assigned:%d\r\ncluster_slots_ok:%[1]d\r\n"+
			"cluster_known_nodes:%d\r\ncluster_size:%[2]d\r\n", backend.SlotCount, primaries))
	case commands.Is(subcommand, "MYID"):
		c.out.BulkString(nodeID(c.node))
	case commands.Is(subcommand, "KEYSLOT") && len(args) == 1:
		c.out.Int(int64(backend.SlotOf(args[0])))
	default:
		return false
	}
	return true
}

func (c *connection) listNodes(write func(out *reply.Buffer, node int, address netip.AddrPort)) {
	c.out.Array(primaries)
	for node, address := range c.server.addresses {
		write(&c.out, node, address)
	}
}

func writeSlots(out *reply.Buffer, node int, address netip.AddrPort) {
	out.Array(3)
	out.Int(int64(firstSlot(node)))
	out.Int(int64(lastSlot(node)))
	out.Array(4)
	out.BulkString(address.Addr().String())
	out.Int(int64(address.Port()))
	out.BulkString(nodeID(node))
	out.Map(0)
}

func writeShard(out *reply.Buffer, node int, address netip.AddrPort) {
	out.Map(2)
	out.BulkString("slots")
	out.Array(2)
	out.Int(int64(firstSlot(node)))
	out.Int(int64(lastSlot(node)))
	out.BulkString("nodes")
	out.Array(1)
	out.Map(7)
	host := address.Addr().String()
	for _, text := range []string{"id", nodeID(node), "ip", host, "endpoint", host, "role", "master", "health", "online"} {
		out.BulkString(text)
	}
	out.BulkString("port")
	out.Int(int64(address.Port()))
	out.BulkString("replication-offset")
	out.Int(0)
}

func (c *connection) nodeLines() (lines string) {
	for node, address := range c.server.addresses {
		flags := "master"
		if node == c.node {
			flags = "myself,master"
		}
		lines += fmt.Sprintf("%s %s@0 %s - 0 0 %d connected %d-%d\n", nodeID(node), address, flags, node+1, firstSlot(node), lastSlot(node))
	}
	return lines
}

// listCommands answers COMMAND, from which cluster clients learn where each command has its keys.
func listCommands(out *reply.Buffer) {
	all := commands.TopLevel()
	out.Array(len(all))
	for _, command := range all {
		out.Array(10)
		out.BulkString(strings.ToLower(command.Name))
		out.Int(int64(command.Arity))
		out.Set(0) // flags
		for _, n := range keyPositions(command.Name) {
			out.Int(int64(n))
		}
		for range 4 { // categories, tips, key specifications and subcommands
			out.Set(0)
		}
	}
}

// keyPositions returns a command's first key, its last and the step, as seen in a long call of it.
func keyPositions(name string) [3]int {
	const arguments = 8
	conduct, _ := commands.Describe(argv.Words(append([]string{name}, slices.Repeat([]string{"1"}, arguments)...)...))
	keys := conduct.Keys
	if len(keys) == 0 {
		return [3]int{}
	}
	first, last, step := keys[0].At, keys[len(keys)-1].At, 1
	if len(keys) > 2 {
		step = keys[2].At - keys[1].At
	}
	if last+step > arguments {
		last = -1
	}
	return [3]int{first, last, step}
}
