package redistest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A Node is a test server on a loopback port, alone or in a cluster.
type Node struct {
	*Server
	*Client // an administrator's connection, on the unix socket
	Port    string
	ID      string
	busPort string
}

// Addr returns the address that the node announces.
func (n *Node) Addr() string { return "127.0.0.1:" + n.Port }

// A Cluster is three primaries, and perhaps a replica of each, all on loopback.
type Cluster struct {
	Primaries, Replicas []*Node
	t                   testing.TB
}

// A ClusterPlan says which cluster to start.
type ClusterPlan struct {
	Program     string // redis-server, valkey-server, Redis62 or Redis74
	Replicas    bool
	Certificate *Certificate // if set, the nodes speak only TLS
	Options     []string     // more options for each node
}

// StartCluster returns once the cluster is ready for commands, which takes two or three seconds.
func StartCluster(t testing.TB, plan ClusterPlan) *Cluster {
	t.Helper()
	c := &Cluster{t: t}
	for i, slots := range [][2]int{{0, 5460}, {5461, 10922}, {10923, 16383}} {
		primary := c.startNode(plan)
		c.Primaries = append(c.Primaries, primary)
		primary.addSlots(slots[0], slots[1])
		primary.Must("CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+4))
		if plan.Replicas {
			replica := c.startNode(plan)
			c.Replicas = append(c.Replicas, replica)
			replica.Must("CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+1))
		}
	}
	c.introduce()
	for i, replica := range c.Replicas {
		replica.Must("CLUSTER", "REPLICATE", c.Primaries[i].ID)
	}
	c.settle()
	return c
}

// addSlots names each slot, since Redis 6.2 has no command for a range.
func (n *Node) addSlots(first, last int) {
	words := []string{"CLUSTER", "ADDSLOTS"}
	for slot := first; slot <= last; slot++ {
		words = append(words, strconv.Itoa(slot))
	}
	n.Must(words...)
}

func (c *Cluster) startNode(plan ClusterPlan) *Node {
	ports := FreePorts(c.t, 2)
	options := []string{"--port", ports[0]}
	if plan.Certificate != nil {
		options = append(plan.Certificate.ServerOptions(ports[0]), "--tls-cluster", "yes", "--tls-replication", "yes")
	}
	if plan.Program == Redis62 { // Its bus is always 10,000 above its port, and it pings at its own pace.
		port, _ := strconv.Atoi(ports[0])
		ports[1] = strconv.Itoa(port + 10_000)
	} else {
		options = append(options, "--cluster-port", ports[1], "--cluster-ping-interval", "100")
	}
	options = append(options, plan.Options...)
	server := StartProgram(c.t, plan.Program, append(options, "--cluster-enabled", "yes",
		"--cluster-node-timeout", "60000", "--repl-diskless-sync-delay", "0",
		"--cluster-allow-replica-migration", "no")...)
	node := &Node{Server: server, Client: server.Dial(c.t), Port: ports[0], busPort: ports[1]}
	node.ID = node.Must("CLUSTER", "MYID")
	return node
}

// Nodes returns the primaries, then the replicas.
func (c *Cluster) Nodes() []*Node { return slices.Concat(c.Primaries, c.Replicas) }

func (c *Cluster) introduce() {
	nodes := c.Nodes()
	for i, node := range nodes {
		for _, other := range nodes[:i] {
			node.Must("CLUSTER", "MEET", "127.0.0.1", other.Port, other.busPort)
		}
	}
	for _, node := range nodes {
		for _, other := range nodes {
			node.Await(other.ID, "CLUSTER", "NODES")
		}
	}
}

// settle waits until every node serves, replicates, and knows the role of every other.
func (c *Cluster) settle() {
	for _, node := range c.Nodes() {
		node.Await("cluster_state:ok", "CLUSTER", "INFO")
		for i := range c.Replicas {
			node.Await("slave "+c.Primaries[i].ID, "CLUSTER", "NODES")
		}
	}
	for _, replica := range c.Replicas {
		replica.Await("master_link_status:up", "INFO", "replication")
	}
}

// Must is Text for a command that must succeed.
func (n *Node) Must(words ...string) string {
	n.t.Helper()
	answer := n.Do(words...)
	if answer.IsError() {
		n.t.Fatalf("%v: %s", words, answer)
	}
	return string(answer.Peek().Text)
}

// Await repeats a command until its reply holds the wanted text.
func (n *Node) Await(wanted string, words ...string) {
	n.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(string(n.Do(words...)), wanted); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			n.t.Fatalf("%v never showed %q:\n%s", words, wanted, n.Text(words...))
		}
	}
}

// Owner returns the primary that serves a key.
func (c *Cluster) Owner(key string) *Node {
	return c.Primaries[slices.IndexFunc(c.Primaries, func(n *Node) bool {
		return !strings.HasPrefix(n.Text("EXISTS", key), "MOVED")
	})]
}

// Other returns a primary that is not this one.
func (c *Cluster) Other(n *Node) *Node {
	return c.Primaries[(slices.Index(c.Primaries, n)+1)%len(c.Primaries)]
}

// Fill replaces all data with the keys key:0 to key:n-1, and returns their names.
func (c *Cluster) Fill(n int) []string {
	// A script that declares no flags may use any slot of its node.
	const setOwnKeys = `for i = 0, ARGV[1] - 1 do redis.pcall('SET', 'key:' .. i, i) end`
	for _, primary := range c.Primaries {
		primary.Must("FLUSHALL")
		primary.Must("EVAL", setOwnKeys, "0", strconv.Itoa(n))
	}
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("key:", i)
	}
	return names
}

// FailOver swaps the primary with this index and its replica. Redis holds only one election for
// each node within two node timeouts, so a pair can be swapped at most twice.
func (c *Cluster) FailOver(i int) {
	c.Replicas[i].Must("CLUSTER", "FAILOVER")
	c.Primaries[i], c.Replicas[i] = c.Replicas[i], c.Primaries[i]
	c.settle()
}

// A Migration is one slot on its way to another primary.
type Migration struct {
	From, To *Node
	slot     string
	cluster  *Cluster
}

// BeginMigration marks the slot of a key as moving to a node. No key moves yet.
func (c *Cluster) BeginMigration(key string, to *Node) Migration {
	m := Migration{From: c.Owner(key), To: to, slot: to.Must("CLUSTER", "KEYSLOT", key), cluster: c}
	m.To.Must("CLUSTER", "SETSLOT", m.slot, "IMPORTING", m.From.ID)
	m.From.Must("CLUSTER", "SETSLOT", m.slot, "MIGRATING", m.To.ID)
	return m
}

// Move takes these keys across.
func (m Migration) Move(keys ...string) {
	if len(keys) > 0 {
		m.From.Must(append([]string{"MIGRATE", "127.0.0.1", m.To.Port, "", "0", "30000", "KEYS"}, keys...)...)
	}
}

// Finish moves the remaining keys and hands the slot over.
func (m Migration) Finish() {
	m.Move(Strings(m.From.Do("CLUSTER", "GETKEYSINSLOT", m.slot, "1000000"))...)
	for _, node := range append([]*Node{m.To, m.From}, m.cluster.Primaries...) {
		node.Must("CLUSTER", "SETSLOT", m.slot, "NODE", m.To.ID)
	}
	// Two quick migrations can leave rival claims in flight, unless everyone has heard of the first.
	_, epoch, _ := strings.Cut(m.To.Text("CLUSTER", "INFO"), "cluster_my_epoch:")
	for _, node := range m.cluster.Nodes() {
		node.Await(" "+strings.Fields(epoch)[0]+" connected", "CLUSTER", "NODES")
	}
}

// CallOff ends a migration in which no key has moved.
func (m Migration) CallOff() {
	m.To.Must("CLUSTER", "SETSLOT", m.slot, "STABLE")
	m.From.Must("CLUSTER", "SETSLOT", m.slot, "STABLE")
}
