package remote

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
)

func TestAScanSparesAFullCache(t *testing.T) {
	t.Parallel()
	const keys = 20_000
	cache := redistest.StartNode(t, "--maxmemory-policy", "allkeys-lru", "--latency-tracking", "no")
	cache.Must("DEBUG", "POPULATE", strconv.Itoa(keys), strings.Repeat("k", 60), "5000")
	port, _ := strconv.Atoi(redistest.Distant(t, "unix", cache.Socket, 5*time.Millisecond))
	number := func(field string) int {
		n, _ := strconv.Atoi(infoField(cache.Must("INFO"), field))
		return n
	}
	for name, query := range map[string]backend.Query{
		"several cursors": {Words: split("SCAN 0 COUNT 100"), Cursors: 64},
		"a sample":        {Words: split("SCAN 0 COUNT 1000"), Sample: stretch.Sample{Share: 0.5, Seed: 1}},
	} {
		cache.Must("CONFIG", "SET", "maxmemory", strconv.Itoa(number("used_memory")))
		before := number("evicted_keys")
		query.CursorAt, query.Purpose = 1, backend.Bulk
		pages := 0
		for _, err := range dial(t, Options{Host: "127.0.0.1", Port: port}).Scan(t.Context(), query) {
			if err != nil {
				t.Fatal(err)
			}
			if pages++; pages%5 == 0 { // Calls pile up at a busy server, which then answers them all at once.
				cache.Must("DEBUG", "SLEEP", "0.01")
			}
		}
		if evicted := number("evicted_keys") - before; evicted > keys/1000 {
			t.Errorf("%s evicted %d keys", name, evicted)
		}
	}
}
