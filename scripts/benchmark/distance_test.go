package benchmark

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// A distanceJob is a shell line, in which $1 is scansh, $2 the port and $3 a file that does not exist.
// Each must print as many lines from afar as from nearby.
type distanceJob struct {
	name, line string
	changes    bool // the data must be loaded again afterwards
}

var distanceJobs = []distanceJob{
	{name: "count", line: `$1 -p $2 :count`},
	{name: "stats", line: `$1 -p $2 :stats`},
	{name: "show", line: `$1 -p $2 :show '*'`},
	{name: "whole", line: `$1 -p $2 --json :show --value whole '*'`},
	{name: "digest", line: `$1 -p $2 :show --value digest '*'`},
	{name: "contains", line: `$1 -p $2 --scan --contains 'user77@'`},
	{name: "save", line: `$1 -p $2 :save $3`},
	{name: "each-ttl", line: `$1 -p $2 :each '*' TTL {key}`},
	{name: "each-get", line: `$1 -p $2 :each --type string '*' GET {key}`},
	{name: "each-expire", line: `$1 -p $2 :each --yes '*' EXPIRE {key} 9999`, changes: true},
	{name: "each-no-ttl", line: `$1 -p $2 :each --yes --no-ttl '*' EXPIRE {key} 9999`, changes: true},
	{name: "each-rename", line: `$1 -p $2 :each --yes 'user:*' RENAME {key} old:{1}`, changes: true},
	{name: "each-backup", line: `$1 -p $2 :each --yes --backup $3 'user:*' UNLINK {key}`, changes: true},
	{name: "hash-count", line: `$1 -p $2 :count --in big:hash`},
	{name: "hash-show", line: `$1 -p $2 :show --in big:hash '*'`},
	{name: "hash-save", line: `$1 -p $2 :save $3 big:hash`},
	{name: "hash-each", line: `$1 -p $2 :each --yes --in big:hash '*' HDEL {key} {field}`, changes: true},
	{name: "list-save", line: `$1 -p $2 :save $3 big:list`},
	{name: "stream-save", line: `$1 -p $2 :save $3 big:stream`},
}

// BenchmarkDistance times each job through one link, with and without a delay.
func BenchmarkDistance(b *testing.B) {
	build(b)
	server := redistest.StartNode(b)
	data := mixedData(b)
	load := func() {
		server.Must("FLUSHALL")
		execute(b, scansh, step{[]string{"-p", server.Port, "--pipe"}, data})
	}
	load()
	near, far := redistest.Distant(b, "tcp", server.Addr(), 0), redistest.Distant(b, "tcp", server.Addr(), roundTrip)
	table := []string{
		"| Row | Nearby | Behind 20 ms | Times as slow (goal) | Another client's 99th percentile | Beside a local scan's (goal) |",
		"|---|--:|--:|--:|--:|--:|",
	}
	for _, j := range distanceJobs {
		b.Run("distance-"+j.name, func(b *testing.B) {
			var nearby, distant, waits, usualWaits []time.Duration
			for range *runs {
				var nearLines, farLines int
				usualWaits = append(usualWaits, bystander(b, server, func() { runLine(b, bulkJobs[0].theirs, "redis-cli", server.Port) }))
				nearby, nearLines = timeLine(b, nearby, j.line, near)
				if j.changes {
					load()
				}
				waits = append(waits, bystander(b, server, func() { distant, farLines = timeLine(b, distant, j.line, far) }))
				if j.changes {
					load()
				}
				if nearLines != farLines {
					b.Fatalf("%d lines from nearby, and %d from afar", nearLines, farLines)
				}
			}
			const leastNearby = 0.5 // seconds; a shorter job is mostly its greeting
			slower := median(distant).Seconds() / max(median(nearby).Seconds(), leastNearby)
			load := median(waits).Seconds() / median(usualWaits).Seconds()
			b.ReportMetric(slower, "x-slower")
			table = append(table, fmt.Sprintf("| %s | %.2f s | %.2f s | %.1fx (3)%s | %.2f ms | %.1fx (2)%s |", j.name,
				median(nearby).Seconds(), median(distant).Seconds(), slower, missed(slower > 3), median(waits).Seconds()*1000, load, missed(load > 2)))
		})
	}
	b.Run("distance-copy", func(b *testing.B) { table = append(table, "", measureCopy(b, far)) })
	fmt.Println("\n" + strings.Join(table, "\n") + "\n")
}

// measureCopy sets a copy through a pipe beside its save alone. Both servers are distant.
func measureCopy(b *testing.B, from string) string {
	target := redistest.StartNode(b)
	to := redistest.Distant(b, "tcp", target.Addr(), roundTrip)
	var saves, copies []time.Duration
	for range *runs {
		target.Must("FLUSHALL")
		saves, _ = timeLine(b, saves, `$1 -p $2 :save - '*' > $3`, from)
		copies, _ = timeLine(b, copies, `$1 -p $2 :save - '*' | $1 -p `+to+` --pipe`, from)
	}
	slower := median(copies).Seconds() / median(saves).Seconds()
	return fmt.Sprintf("A copy takes %.2f s, which is %.2fx (1.2)%s its save alone.", median(copies).Seconds(), slower, missed(slower > 1.2))
}

// timeLine adds the time of one run to times, and counts the lines that it printed.
func timeLine(b *testing.B, times []time.Duration, line, port string) (_ []time.Duration, lines int) {
	elapsed, printed := runLine(b, line, scansh, port)
	return append(times, elapsed), strings.Count(printed, "\n")
}

func runLine(b *testing.B, line, program, port string) (time.Duration, string) {
	file := filepath.Join(scratch, "saved.redis")
	must(b, os.RemoveAll(file))
	return execute(b, "sh", step{args: []string{"-c", line, "sh", program, port, file}})
}

// mixedData writes a script for 400,000 small keys of all types and three large ones, under the default -keys.
func mixedData(b *testing.B) (path string) {
	var script bytes.Buffer
	for i := range *keys * 4 / 10 {
		switch i % 10 {
		case 0, 1:
			fmt.Fprintf(&script, "HSET user:%d name User%[1]d mail user%[1]d@example.com plan free\n", i)
		case 2:
			fmt.Fprintf(&script, "SADD user:%d:tags a b c %[1]d\n", i)
		case 3:
			fmt.Fprintf(&script, "ZADD rank:%d 1 a 2 b %[1]d c\n", i)
		case 4:
			fmt.Fprintf(&script, "RPUSH queue:%d a b c d %[1]d\n", i)
		case 5, 6:
			fmt.Fprintf(&script, "SET session:%d %s EX 86400\n", i, strings.Repeat("s", i%300+1))
		default:
			fmt.Fprintf(&script, "SET page:%d value:%[1]d\n", i)
		}
	}
	for i := range *keys * 6 / 10 {
		fmt.Fprintf(&script, "HSET big:hash field:%d value:%[1]d\n", i)
	}
	for i := range *keys / 10 {
		fmt.Fprintf(&script, "RPUSH big:list job:%d\nXADD big:stream %d-0 event %[1]d\n", i, 1+i*7)
	}
	path = filepath.Join(scratch, "mixed.redis")
	must(b, os.WriteFile(path, script.Bytes(), 0o600))
	return path
}
