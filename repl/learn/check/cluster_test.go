package check

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"testing"

	"scansh/commands/reply"

	"github.com/mediocregopher/radix/v4"
)

// onCluster returns a check of a program that learns the nodes' addresses as a cluster client does.
func onCluster(t *testing.T, exercise Exercise, program func(c *client, nodes []string)) *Check {
	return with(t, Options{Cluster: true}, inProcess(exercise, func(c *client) {
		var topology radix.ClusterTopo
		must(c.try(&topology, "CLUSTER", "SLOTS"))
		var nodes []string
		for _, node := range topology {
			nodes = append(nodes, node.Addr)
		}
		program(c, nodes)
	}))
}

func (c *client) moveTo(address string) {
	c.address = address
	c.dial()
}

// overNodes walks each node in turn, with a loop that handles one name at a time.
func overNodes(exercise Exercise, change func(*loop)) func(*client, []string) {
	return func(c *client, nodes []string) {
		l := newLoop(c, exercise, 10)
		l.forEach(func(name string) { l.work(name) })
		change(l)
		for _, node := range nodes {
			c.moveTo(node)
			l.walk()
		}
		l.finish()
	}
}

func TestCorrectLoopsPassOnACluster(t *testing.T) {
	for _, exercise := range onKeys {
		wantPass(t, onCluster(t, exercise, overNodes(exercise, func(*loop) {})))
	}
	wantPass(t, onCluster(t, Fields, func(c *client, _ []string) {
		if err := c.try(nil, "HLEN", c.key); err != nil {
			_, address, _ := strings.Cut(err.Error(), " 127.")
			c.moveTo("127." + address)
		}
		newLoop(c, Fields, 10).walk()
	}))
}

func TestAClusterCatchesTheFaultsThatOneServerDoes(t *testing.T) {
	for _, fault := range faults {
		exercise := fault.exercises[0]
		if exercise == Fields {
			continue
		}
		report, text := run(t, only(t, onCluster(t, exercise, overNodes(exercise, fault.change)), fault.scenario))
		if report.Scenarios[0].Cause == "" {
			t.Errorf("%s:\n%s", fault.name, text)
		}
	}
}

func TestFaultsThatOnlyAClusterShows(t *testing.T) {
	for want, program := range map[Cause]func(*client, []string){
		MissedNode: func(c *client, nodes []string) { overNodes(Delete, func(*loop) {})(c, nodes[1:]) },
		CrossSlot:  overNodes(Delete, func(l *loop) { l.handle = func(p page) { l.work(p.names...) } }),
		ForeignCursor: func(c *client, nodes []string) {
			overNodes(Delete, func(l *loop) {
				l.next = func(p page) string { c.moveTo(nodes[p.call%len(nodes)]); return p.next }
			})(c, nodes)
		},
	} {
		wantCause(t, onCluster(t, Delete, program), "many pages", want)
	}
	wantEnding(t, with(t, Options{Cluster: true}, looping(Delete, 10, func(l *loop) { l.do("GET", "foo") })), "or leave out -c.")
}

// askNode plays lines to one node of a cluster with no sockets, and returns the replies.
func askNode(t *testing.T, exercise Exercise, scenario, node int, scripts ...string) string {
	var replies strings.Builder
	check := with(t, Options{Cluster: true}, New(exercise, func(_ context.Context, server *Server) (string, error) {
		var addresses []netip.AddrPort
		for i := range server.Nodes() {
			addresses = append(addresses, netip.MustParseAddrPort(fmt.Sprint("127.0.0.1:", 7000+i)))
		}
		server.SetAddresses(addresses)
		for i, script := range scripts {
			server.ServeNode((node+i)%primaries, struct {
				io.Reader
				io.Writer
			}{strings.NewReader(script), &replies})
		}
		return "", nil
	}))
	check.scenarios = check.scenarios[scenario%len(check.scenarios):][:1]
	run(t, check)
	return replies.String()
}

// The replies are those of a real cluster. It has foo in slot 12182, bar in 5061 and b in 3300.
func TestANodeRoutesAsRedisDoes(t *testing.T) {
	const moved, crossSlot = "-MOVED 12182 127.0.0.1:7002\r\n", "-CROSSSLOT Keys in request don't hash to the same slot\r\n"
	for request, want := range map[string]string{
		"GET foo\n":                     moved,
		"ASKING\nGET foo\n":             "+OK\r\n" + moved,
		"DEL bar b\n":                   crossSlot,
		"DEL foo bar\n":                 crossSlot,
		"DEL {bar}1 {bar}2\n":           ":0\r\n",
		"SELECT 1\nSELECT 0\n":          "-ERR SELECT is not allowed in cluster mode\r\n+OK\r\n",
		"CLUSTER KEYSLOT foo\n":         ":12182\r\n",
		"MULTI\nDEL bar\nDEL b\nEXEC\n": "+OK\r\n+QUEUED\r\n+QUEUED\r\n" + crossSlot,
		"MULTI\nDEL foo\nEXEC\n":        "+OK\r\n" + moved + "-EXECABORT Transaction discarded because of previous errors.\r\n",
	} {
		if got := askNode(t, List, 0, 0, request); got != want {
			t.Errorf("%q gave %q", request, got)
		}
	}
	for name, want := range map[string][3]int{"GET": {1, 1, 1}, "DEL": {1, -1, 1}, "MSET": {1, -1, 2}, "RENAME": {1, 2, 1}, "SCAN": {}} {
		if got := keyPositions(name); got != want {
			t.Errorf("%s has its keys at %v", name, got)
		}
	}
}

// FuzzCluster sends any lines to two nodes. There must be a verdict, and the replies must be whole.
func FuzzCluster(f *testing.F) {
	for i, script := range []string{
		"CLUSTER SLOTS\nCLUSTER SHARDS\nCLUSTER NODES\nCLUSTER INFO\nCLUSTER KEYSLOT a\nCOMMAND\nINFO\nDBSIZE\n",
		"HELLO 3 AUTH a b SETNAME c\nAUTH a\nCLIENT TRACKING ON\nREADONLY\nSELECT 1\n", "SCAN 0\nSCAN 16777240 MATCH @* TYPE hash\nSCAN x\n",
		"MULTI\nDEL @1\nDEL @2\nEXEC\nMULTI\nSCAN 0\nHELLO\nEXEC\n", "DEL @1 @2\nEVAL x 2 a b\nUNLINK x@1\nFLUSHALL\n", "HSCAN # 0\nSSCAN # 0\nSWAPDB 0 1\n",
		strings.Repeat("SCAN 0\n", 12),
	} {
		for exercise := range everyExercise {
			f.Add(script, "SCAN 0\n", uint8(exercise), uint8(i+2), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, first, second string, exercise, scenario, node uint8) {
		names := strings.NewReplacer("#", hashKey, "@", user)
		wire := askNode(t, everyExercise[int(exercise)%len(everyExercise)], int(scenario), int(node), names.Replace(first), names.Replace(second))
		for replies := reply.Reader(wire); len(replies) > 0; {
			if len(replies.Value()) == 0 {
				t.Fatalf("got %q", wire)
			}
		}
	})
}
