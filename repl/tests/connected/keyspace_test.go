package connected_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// A held is what a key holds. It is read from a real server by a client that is not scansh's.
type held struct {
	kind, value string
	expires     bool
	timedFields string // the fields of a hash that have a TTL
}

// A keyspace is one database, or the fields of one hash.
type keyspace map[string]held

// send runs commands whose words hold no spaces.
func send(node *redistest.Node, lines ...string) {
	for _, line := range lines {
		node.Must(strings.Fields(line)...)
	}
}

func keyspaceOf(nodes ...*redistest.Node) keyspace {
	all := keyspace{}
	for _, node := range nodes {
		for _, name := range redistest.Strings(node.Do("KEYS", "*")) {
			all[name] = heldBy(node, name)
		}
	}
	return all
}

func heldBy(node *redistest.Node, name string) held {
	h := held{kind: node.Must("TYPE", name), expires: node.Must("PTTL", name) != "-1"}
	var parts []string
	switch h.kind {
	case "string":
		parts = []string{node.Must("GET", name)}
	case "list":
		parts = redistest.Strings(node.Do("LRANGE", name, "0", "-1"))
	case "set":
		parts = slices.Sorted(slices.Values(redistest.Strings(node.Do("SMEMBERS", name))))
	case "zset":
		for pair := range slices.Chunk(redistest.Strings(node.Do("ZRANGE", name, "0", "-1", "WITHSCORES")), 2) {
			parts = append(parts, pair[1], pair[0])
		}
	case "stream":
		parts = redistest.Strings(node.Do("XRANGE", name, "-", "+"))
	case "hash":
		fields := fieldsOf(node, name)
		for _, field := range fields.names() {
			parts = append(parts, field, fields[field].value)
		}
		h.timedFields = strings.Join(fields.where(func(_ string, f held) bool { return f.expires }).names(), " ")
	}
	h.value = strings.Join(parts, " ")
	return h
}

// fieldsOf takes no field to expire on a server without HTTL.
func fieldsOf(node *redistest.Node, key string) keyspace {
	fields := keyspace{}
	for pair := range slices.Chunk(redistest.Strings(node.Do("HGETALL", key)), 2) {
		ttl := node.Do("HTTL", key, "FIELDS", "1", pair[0])
		fields[pair[0]] = held{kind: "field", value: pair[1], expires: !ttl.IsError() && redistest.Strings(ttl)[0] != "-1"}
	}
	return fields
}

// put makes a key hold this, in place of whatever it held.
func (h held) put(node *redistest.Node, name string) {
	write := map[string]string{"string": "SET", "list": "RPUSH", "set": "SADD", "zset": "ZADD", "stream": "XADD", "hash": "HSET"}[h.kind]
	send(node, "DEL "+name, write+" "+name+" "+h.value)
	for field := range strings.FieldsSeq(h.timedFields) {
		node.Must("HEXPIRE", name, "9000", "FIELDS", "1", field)
	}
	if h.expires {
		node.Must("EXPIRE", name, "9000")
	}
}

func (k keyspace) names() []string { return slices.Sorted(maps.Keys(k)) }

func (k keyspace) where(keep func(name string, h held) bool) keyspace {
	kept := maps.Clone(k)
	maps.DeleteFunc(kept, func(name string, h held) bool { return !keep(name, h) })
	return kept
}

// differences returns the names for which two keyspaces do not hold the same.
func (k keyspace) differences(other keyspace) []string {
	both := keyspace{}
	maps.Copy(both, k)
	maps.Copy(both, other)
	return both.where(func(name string, _ held) bool { return k[name] != other[name] }).names()
}

func (k keyspace) want(t *testing.T, want keyspace) {
	t.Helper()
	for _, name := range k.differences(want) {
		t.Errorf("%s holds %.60v, want %.60v", name, k[name], want[name])
	}
}

// wantOnly checks which keys a server has.
func wantOnly(t *testing.T, node *redistest.Node, names ...string) {
	t.Helper()
	got := redistest.Strings(node.Do("KEYS", "*"))
	slices.Sort(got)
	slices.Sort(names)
	if !slices.Equal(got, names) {
		t.Errorf("the server has %q, want %q", got, names)
	}
}

func newSaveFile(t *testing.T) string { return filepath.Join(t.TempDir(), "saved.redis") }

// restored empties a server, gives it a saved file through redis-cli, and returns what it then holds.
// A file that was never written holds nothing.
func restored(t *testing.T, spare *redistest.Node, file string) keyspace {
	t.Helper()
	spare.Must("FLUSHALL")
	if script, err := os.ReadFile(file); err == nil {
		giveToRedisCLI(t, spare, string(script))
	}
	return keyspaceOf(spare)
}

func giveToRedisCLI(t *testing.T, node *redistest.Node, script string) {
	t.Helper()
	cli := exec.Command(redistest.Need(t, "redis-cli"), "-s", node.Socket, "--no-raw")
	cli.Stdin = strings.NewReader(script)
	if output, err := cli.CombinedOutput(); err != nil || strings.Contains(string(output), "(error)") {
		t.Errorf("redis-cli: %v\n%s", err, output)
	}
}

// asUser makes a user with these ACL rules on each node, and returns the flags that log in as that user.
func asUser(rules string, nodes ...*redistest.Node) []string {
	for _, node := range nodes {
		send(node, "ACL SETUSER worker reset on >secret "+rules)
	}
	return []string{"--user", "worker", "-a", "secret", "--no-auth-warning"}
}

// at returns the flags for a loopback port, and then these.
func at(port string, flags ...string) []string { return append([]string{"-p", port}, flags...) }

// wantNamed checks that a run failed, and that its messages hold these names.
func (r result) wantNamed(t *testing.T, names ...string) result {
	t.Helper()
	result{stderr: r.stderr, status: r.status}.want(t, 1, names...)
	return r
}
