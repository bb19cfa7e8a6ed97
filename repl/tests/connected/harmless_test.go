package connected_test

import (
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// look runs a job that only reads, and throws away what it prints.
func look(t *testing.T, node *redistest.Node, job string) {
	t.Helper()
	var stderr strings.Builder
	cmd := scansh(t, at(node.Port, "--read-only")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.ReplaceAll(job, "FILE", newSaveFile(t))), &stderr
	if err := cmd.Run(); err != nil {
		t.Errorf("%v: %.500s", err, &stderr)
	}
}

var lookingJobs = []string{":save FILE", ":show *", ":stats", ":each * GET {key}"}

func TestLookingEvictsNextToNothingFromAFullCache(t *testing.T) {
	t.Parallel()
	const keys = 20_000
	node := redistest.StartNode(t, "--maxmemory-policy", "allkeys-lru", "--latency-tracking", "no")
	for _, job := range lookingJobs {
		t.Run(job, func(t *testing.T) {
			send(node, "CONFIG SET maxmemory 0", "DEBUG POPULATE "+strconv.Itoa(keys)+" key 5000", "CONFIG RESETSTAT")
			node.Must("CONFIG", "SET", "maxmemory", strconv.Itoa(infoNumber(node, "used_memory")))
			look(t, node, job)
			evicted := infoNumber(node, "evicted_keys")
			t.Logf("evicted %d of %d keys", evicted, keys)
			if evicted > keys*2/1000 {
				t.Error("that is over 0.2%")
			}
		})
	}
}

func TestLookingSurvivesALimitOnTheOutputBuffer(t *testing.T) {
	t.Parallel()
	for name, data := range map[string][]string{
		"values of one size":    {"DEBUG POPULATE 5000 key 5000"},
		"a few large among all": {"DEBUG POPULATE 8000 small 10", "DEBUG POPULATE 20 large 1000000"},
	} {
		t.Run(name, func(t *testing.T) {
			node := redistest.StartNode(t)
			send(node, data...)
			node.Must("CONFIG", "SET", "client-output-buffer-limit", "normal 8mb 0 0")
			for _, job := range lookingJobs {
				t.Run(job, func(t *testing.T) {
					send(node, "CONFIG RESETSTAT")
					look(t, node, job)
					if cut := infoNumber(node, "client_output_buffer_limit_disconnections"); cut > 0 {
						t.Errorf("the server hung up %d times", cut)
					}
				})
			}
		})
	}
}
