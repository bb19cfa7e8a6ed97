package conformance

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/engine"
)

func TestMemoryUsageIsWhatDeletingGivesBack(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(12) {
		g, ours := newGenerator(seed), newEmbedded(func() time.Time { return time.Unix(2e9, 0) })
		g.climate = bulky
		for range 1000 {
			if words := g.next(); g.command.Type != engine.None && !isCostly(words) {
				ours.Do(words...)
			}
		}
		ours.Do("DEBUG", "POPULATE", "1000") // or the keyspace's own table would shrink
		for _, key := range redistest.Strings(ours.Do("KEYS", "[ahszlx]*")) {
			seen[ours.Do("TYPE", key).Text()] = true
			usage, before := ours.Do("MEMORY", "USAGE", key).Text(), ours.Engine.UsedMemory()
			ours.Do("DEL", key)
			if freed := before - ours.Engine.UsedMemory(); usage != strconv.FormatInt(freed, 10) {
				t.Errorf("seed %d: %s uses %s bytes, and gave back %d", seed, key, usage, freed)
			}
		}
	}
	if len(seen) != len(engine.Types()) {
		t.Errorf("only these types came up: %v", seen)
	}
}

func TestATableCostsTheSameWhicheverElementCalledForIt(t *testing.T) {
	ours, long := newEmbedded(time.Now), strings.Repeat("x", 900)
	ours.Do("HSET", "a", "f", long, "g", "1")
	ours.Do("HSET", "b", "g", "1", "f", long)
	ours.expect(t, "MEMORY USAGE a", string(ours.Do("MEMORY", "USAGE", "b")))
}
