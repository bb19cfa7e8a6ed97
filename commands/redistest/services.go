package redistest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// StartNode runs Redis 8.8 on a loopback port, outside any cluster.
func StartNode(t testing.TB, options ...string) *Node {
	t.Helper()
	return StartProgramNode(t, "redis-server", append([]string{"--repl-diskless-sync-delay", "0"}, options...)...)
}

// StartProgramNode is StartNode for another server, such as Redis62 or Kvrocks.
func StartProgramNode(t testing.TB, program string, options ...string) *Node {
	t.Helper()
	port := FreePorts(t, 1)[0]
	server := StartProgram(t, program, append([]string{"--port", port}, options...)...)
	return &Node{Server: server, Client: server.Dial(t), Port: port}
}

// StartReplica runs a replica of a node, and returns once it has synced.
func StartReplica(t testing.TB, primary *Node) *Node {
	t.Helper()
	replica := StartNode(t, "--replicaof", "127.0.0.1", primary.Port)
	replica.Await("master_link_status:up", "INFO", "replication")
	return replica
}

// StartSentinel runs a Sentinel that watches a primary under a name.
func StartSentinel(t testing.TB, name string, primary *Node) *Node {
	t.Helper()
	port := FreePorts(t, 1)[0]
	config := writeFile(t, "sentinel.conf", fmt.Sprintf("sentinel monitor %s 127.0.0.1 %s 1\n", name, primary.Port))
	server := launch(t, exec.Command(Need(t, "redis-server"), config, "--sentinel"), []string{"--port", port})
	sentinel := &Node{Server: server, Client: server.Dial(t), Port: port}
	// By default a Sentinel takes ten seconds or more over each step of a failover.
	sentinel.Must("SENTINEL", "DEBUG", "INFO-PERIOD", "200", "PING-PERIOD", "100", "PUBLISH-PERIOD", "100")
	return sentinel
}

// StartTwemproxy runs twemproxy in front of some nodes, and returns its loopback port.
func StartTwemproxy(t testing.TB, nodes ...*Node) (port string) {
	t.Helper()
	program := Need(t, "nutcracker")
	ports := FreePorts(t, 2)
	config := fmt.Sprintf("pool:\n  listen: 127.0.0.1:%s\n  redis: true\n  servers:\n", ports[0])
	for _, node := range nodes {
		config += fmt.Sprintf("   - %s:1\n", node.Addr())
	}
	proxy := exec.Command(program, "-c", writeFile(t, "proxy.yml", config), "-a", "127.0.0.1", "-s", ports[1])
	must(t, proxy.Start())
	t.Cleanup(func() {
		_ = proxy.Process.Kill()
		_ = proxy.Wait()
	})
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+ports[0]); err == nil {
			_ = conn.Close()
			return ports[0]
		}
	}
	t.Fatal("twemproxy did not start")
	return ""
}

func writeFile(t testing.TB, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
