package benchmark

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// A bulkJob is done by scansh and by redis-cli on the same server. In each shell line, $1 is the
// program and $2 the port.
type bulkJob struct {
	name, ours, theirs string
	goal               float64 // behind the delay; with none it is 1
	near               string  // what redis-cli runs with no delay, if not theirs
}

var bulkJobs = []bulkJob{
	{name: "scan", goal: 10, ours: `$1 -p $2 --scan --count 1000`, theirs: `$1 -p $2 --scan --count 1000`},
	{name: "stats", goal: 10, ours: `$1 -p $2 --json :stats --count 1000`, theirs: `$1 -p $2 --memkeys --count 1000`, near: `$1 -p $2 --keystats --count 1000`},
	{
		name: "unlink", goal: 8, ours: `$1 -p $2 :each --yes --count 1000 'job:*' UNLINK {key}`,
		theirs: `$1 -p $2 --scan --count 1000 --pattern 'job:*' | xargs $1 -p $2 UNLINK`,
	},
}

const roundTrip = 20 * time.Millisecond

// BenchmarkJobs times the jobs behind a slow link and with none, and what they cost another client.
func BenchmarkJobs(b *testing.B) {
	build(b)
	table := []string{
		"| Row | scansh | redis-cli | Speed (goal) | Another client's 99th percentile | Beside a local scan's (goal) | With one cursor |",
		"|---|--:|--:|--:|--:|--:|--:|",
	}
	for _, j := range bulkJobs {
		b.Run("distant-"+j.name, func(b *testing.B) { table = append(table, j.measure(b, true)) })
		b.Run("near-"+j.name, func(b *testing.B) { table = append(table, j.measure(b, false)) })
	}
	fmt.Println("\n" + strings.Join(table, "\n") + "\n")
}

// measure lets the programs take turns at a job, and returns its line of the table.
func (j bulkJob) measure(b *testing.B, isDistant bool) string {
	server := redistest.StartNode(b)
	doomed := *keys * 3 / 10
	server.Must("DEBUG", "POPULATE", strconv.Itoa(*keys-doomed), "user")
	port := server.Port
	if isDistant {
		port = redistest.Distant(b, "tcp", server.Addr(), roundTrip)
	} else {
		j.goal = 1
		if j.near != "" {
			j.theirs = j.near
		}
	}
	run := func(line, program, port string) time.Duration {
		elapsed, printed := runLine(b, line, program, port)
		checkDone(b, server, line, printed)
		return elapsed
	}
	refill := func() { server.Must("DEBUG", "POPULATE", strconv.Itoa(doomed), "job") }

	var ours, theirs, withOne, waits, usualWaits []time.Duration
	for range *runs {
		refill()
		if isDistant {
			usualWaits = append(usualWaits, bystander(b, server, func() { run(bulkJobs[0].theirs, "redis-cli", server.Port) }))
			waits = append(waits, bystander(b, server, func() { ours = append(ours, run(j.ours, scansh, port)) }))
		} else {
			ours = append(ours, run(j.ours, scansh, port))
			refill()
			withOne = append(withOne, run(strings.Replace(j.ours, "--count", "--cursors 1 --count", 1), scansh, port))
		}
		refill()
		theirs = append(theirs, run(j.theirs, "redis-cli", port))
	}

	speed := median(theirs).Seconds() / median(ours).Seconds()
	b.ReportMetric(speed, "x-speed")
	_, name, _ := strings.Cut(b.Name(), "/")
	line := fmt.Sprintf("| %s | %.2f s | %.2f s | %.1fx (%g)%s |", name, median(ours).Seconds(), median(theirs).Seconds(), speed, j.goal, missed(speed < j.goal))
	if !isDistant {
		return line + fmt.Sprintf(" | | %.2f s |", median(withOne).Seconds())
	}
	load := median(waits).Seconds() / median(usualWaits).Seconds()
	return line + fmt.Sprintf(" %.2f ms | %.1fx (2)%s | |", median(waits).Seconds()*1000, load, missed(load > 2))
}

// checkDone fails if a line did not do its whole job.
func checkDone(b *testing.B, server *redistest.Node, line, printed string) {
	isDone := strings.Contains(printed, strconv.Itoa(*keys))
	switch {
	case strings.Contains(line, "UNLINK"):
		isDone = server.Text("DBSIZE") == strconv.Itoa(*keys-*keys*3/10)
	case strings.Contains(line, "--scan"):
		isDone = strings.Count(printed, "\n") == *keys
	}
	if !isDone {
		b.Fatalf("%s left its job undone, and printed %.300s", line, printed)
	}
}
