package redistest

import (
	"net"
	"slices"
	"strconv"
	"testing"
	"time"
)

// Distant returns a loopback port behind which an address seems to be a round trip away.
func Distant(t testing.TB, network, addr string, roundTrip time.Duration) (port string) {
	t.Helper()
	return strconv.Itoa(Listen(t, func(client net.Conn) {
		server, err := net.Dial(network, addr)
		if err != nil {
			return
		}
		go copyLate(server, client, roundTrip/2)
		copyLate(client, server, roundTrip/2)
	}))
}

// copyLate passes on each piece after a delay, and holds up no later piece meanwhile.
func copyLate(to, from net.Conn, delay time.Duration) {
	type piece struct {
		bytes []byte
		due   time.Time
	}
	pieces := make(chan piece, 4096)
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 64<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			pieces <- piece{slices.Clone(buffer[:n]), time.Now().Add(delay)}
		}
	}()
	for p := range pieces {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.bytes)
	}
	_ = to.Close()
}
