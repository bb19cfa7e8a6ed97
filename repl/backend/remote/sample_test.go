package remote

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"

	"scansh/commands/redistest"
	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
)

func TestEachNodeDrawsItsOwnPlaces(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"})
	cluster.Fill(30_000)
	const enough = 200
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var satisfied atomic.Int32
	places := make([]map[uint64]bool, 0, 3) // the first that each node is asked for, without their slots
	port, _ := strconv.Atoi(cluster.Front(func(*redistest.Node) redistest.Hook {
		own := map[uint64]bool{}
		places = append(places, own)
		return func(words []string) string {
			if words[0] == "SCAN" && len(own) < enough {
				cursor, _ := strconv.ParseUint(words[1], 10, 64)
				own[cursor>>stretch.SlotBits] = true
				if len(own) == enough && satisfied.Add(1) == 3 {
					stop()
				}
			}
			return ""
		}
	}))
	query := backend.Query{Words: split("SCAN 0"), CursorAt: 1, Purpose: backend.Bulk, Sample: stretch.Sample{Share: 0.01, Seed: 1}}
	for _, err := range dial(t, Options{Host: "127.0.0.1", Port: port}).Scan(ctx, query) {
		if err != nil && ctx.Err() == nil {
			t.Fatal(err)
		}
	}
	shared := 0
	for place := range places[0] {
		if places[1][place] || places[2][place] {
			shared++
		}
	}
	if len(places[0]) != enough || shared > enough/10 {
		t.Errorf("%d of %d places were another node's too", shared, len(places[0]))
	}
}

// In a table this large, the first cursors end in 14 zero bits, as those of slot 0 do on a newer cluster.
func TestAnOldClustersCursorsHoldNoSlot(t *testing.T) {
	t.Parallel()
	first := redistest.StartCluster(t, redistest.ClusterPlan{Program: redistest.Redis62}).Primaries[0]
	first.Must("DEBUG", "POPULATE", "530000")
	port, _ := strconv.Atoi(first.Port)
	s := dial(t, Options{Host: "127.0.0.1", Port: port})
	w := s.walkSplit("SCAN 0 COUNT 8 MATCH *00", 32, func() {})
	if len(w.times) != 5299 || w.restarts > 0 {
		t.Errorf("found %d keys, with %d restarts", len(w.times), w.restarts)
	}
}
