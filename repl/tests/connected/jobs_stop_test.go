//go:build unix

package connected_test

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

func TestAJobThatStopsAmongItsLookupsSaysHowFarItCame(t *testing.T) {
	t.Parallel()
	asked := make(chan bool, 10)
	flags := keysMock(t, []string{"a", "b", "c"}, func([]string) string {
		asked <- true
		return ""
	})
	c := converse(t, append(flags, ":stats")...)
	<-asked
	_ = c.cmd.Process.Signal(os.Interrupt)
	c.end("").want(t, 130, "the scan is NOT COMPLETE: interrupted, after 3 keys\n")

	server := redistest.Start(t)
	server.Dial(t).Text("DEBUG", "POPULATE", "10")
	proxy := server.Proxy(t)
	proxy.Drop(":-1")
	got := run(t, ":count --no-ttl *", "-p", strconv.Itoa(proxy.Port)).want(t, 1, "NOT COMPLETE: lost the connection", "), after 10 keys\n")
	if strings.Contains(got.stderr, "unknown") {
		t.Errorf("a read's outcome is no matter: %s", got.stderr)
	}
}

func TestCtrlCWaitsForTheRepliesToAWindow(t *testing.T) {
	t.Parallel()
	var keys []string
	for i := range 100_000 {
		keys = append(keys, strconv.Itoa(i))
	}
	reached, interrupted := make(chan bool), make(chan bool)
	flags := keysMock(t, keys, func(words []string) string {
		if words[1] == "7" {
			close(reached)
			<-interrupted
			time.Sleep(200 * time.Millisecond) // The server is slow, and still within the grace.
		}
		return ":1\r\n"
	})
	c := converse(t, append(flags, ":each", "--yes", "*", "UNLINK", "{key}")...)
	<-reached
	_ = c.cmd.Process.Signal(os.Interrupt)
	close(interrupted)
	if got := c.end("").want(t, 130, "stopped after "); strings.Contains(got.stderr, "unknown") {
		t.Errorf("it did not wait: %s", got.stderr)
	}
}
