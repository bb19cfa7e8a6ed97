package benchmark

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// A bystander is another client of the server. It is this test program again, in a process of its own.
const bystanderVariable = "SCANSH_BYSTANDER"

func TestMain(m *testing.M) {
	if addr := os.Getenv(bystanderVariable); addr != "" {
		standBy(addr)
		return
	}
	m.Run()
}

// standBy sends PING every millisecond until its input ends, and prints the 99th percentile of its waits.
func standBy(addr string) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = conn.Close()
	}()
	var waits []time.Duration
	for pong := make([]byte, len("+PONG\r\n")); ; time.Sleep(time.Millisecond) {
		start := time.Now()
		_, _ = io.WriteString(conn, "PING\r\n")
		if _, err := io.ReadFull(conn, pong); err != nil {
			break
		}
		waits = append(waits, time.Since(start))
	}
	slices.Sort(waits)
	fmt.Println(int64(waits[len(waits)*99/100]))
}

// bystander returns the 99th percentile of another client's waits during some work.
//
// That client and the server get real-time priority, for which the benchmark must be root. The work would
// otherwise take their cores, which it could not do from another machine.
func bystander(b *testing.B, server *redistest.Node, work func()) (wait time.Duration) {
	execute(b, "chrt", step{args: []string{"--fifo", "--pid", "1", strconv.Itoa(server.Process.Pid)}})
	defer execute(b, "chrt", step{args: []string{"--other", "--pid", "0", strconv.Itoa(server.Process.Pid)}})
	var printed strings.Builder
	client := exec.Command("chrt", "--fifo", "2", os.Args[0])
	client.Env, client.Stdout = append(os.Environ(), bystanderVariable+"="+server.Addr(), "GOMAXPROCS=1"), &printed
	input, err := client.StdinPipe()
	must(b, err)
	must(b, client.Start())
	work()
	must(b, errors.Join(input.Close(), client.Wait()))
	_, err = fmt.Sscan(printed.String(), &wait)
	must(b, err)
	return wait
}
