// Package benchmark times scansh beside Redis and Valkey. Run it with scripts/bench.
package benchmark

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	keys    = flag.Int("keys", 1_000_000, "how many keys or elements a row uses; printed scripts have a tenth as many lines")
	runs    = flag.Int("runs", 5, "how many times each program does each row")
	shape   = flag.String("shape", "counter", "what names look like: counter, uuid or path")
	against = flag.String("against", "", "the path of another scansh, to take the place of the peers")

	scratch, scansh string
)

// A row is one line of the table. speed and memory are its goals, as ratios to the better peer.
type row struct {
	name          string
	speed, memory float64 // memory is 0 if it is not compared
	load, stdin   input
	args          []string
	probe         input // untimed reads that must agree afterwards
	times         int
	connected     bool // scansh is a client of the same server as redis-cli
}

// A job is a row whose inputs have been written.
type job struct {
	step
	load, probe string
	times       int
	memory      float64
	connected   bool
}

func rows() []row {
	pipe := []string{"--pipe"}
	gets := sample(func(key string) []string { return []string{"GET", key} }, *keys)
	all := []row{
		{name: "set-inline", speed: 4, memory: 1, stdin: sets(), args: pipe, probe: gets},
		{name: "set-resp", speed: 4, memory: 1, stdin: asFrames(sets()), args: pipe, probe: gets},
		{name: "set-then-get", speed: 4, memory: 1, stdin: thenEach(sets(), "GET"), args: pipe, probe: gets},
	}
	for _, count := range []string{"10", "1000"} {
		scan := []string{"--scan", "--count", count}
		all = append(all,
			row{name: "scan-" + count, speed: 3, memory: 1, load: sets(), args: scan},
			row{name: "scan-" + count + "-pattern", speed: 3, memory: 1, load: sets(), args: append(scan, "--pattern", "user:*7")})
	}
	all = append(all,
		row{name: "expiring", speed: 4, memory: 1, stdin: sets("EX", "3600"), args: pipe, probe: gets},
		row{name: "expiring-then-del", speed: 4, memory: 1, stdin: thenEach(sets("EX", "3600"), "DEL"), args: pipe, probe: gets})
	for _, t := range collectionTypes {
		all = append(all, row{name: "large-" + t.name, speed: 3, memory: 1, load: t.oneLarge, args: t.readAll("large")})
	}
	all = append(all, row{name: "large-zset-tied", speed: 3, memory: 1, load: tiedScores.oneLarge, args: tiedScores.readAll("large")})
	for _, t := range collectionTypes {
		all = append(all, row{name: "small-" + t.name, speed: 3, memory: 1, stdin: t.manySmall, args: pipe, probe: sample(t.readAll, *keys/10)})
	}
	all = append(all, row{name: "mixed", speed: 3, memory: 1, stdin: mixed(*keys), args: pipe, probe: mixed(2000)})
	all = append(all, familyRows()...)
	for _, format := range []string{"raw", "no-raw", "csv", "json", "quoted-json"} {
		all = append(all, row{name: "print-" + format, speed: 30, stdin: mixed(*keys / 10), args: []string{"--" + format}})
	}
	return append(all,
		row{name: "ping", speed: 0.5, args: []string{"PING"}, times: 100},
		row{name: "connected-script", speed: 10, stdin: mixed(*keys / 10), connected: true},
		row{name: "connected-pipe", speed: 1, stdin: asFrames(sets()), args: pipe, probe: gets, connected: true},
		row{name: "connected-scan", speed: 1, load: sets(), args: []string{"--scan"}, connected: true},
		row{name: "connected-scan-10", speed: 1, load: sets(), args: []string{"--scan", "--count", "10"}, connected: true},
		row{name: "connected-scan-1000", speed: 1, load: sets(), args: []string{"--scan", "--count", "1000"}, connected: true})
}

func build(b *testing.B) {
	scratch = b.TempDir()
	scansh = filepath.Join(scratch, "scansh")
	if output, err := exec.Command("go", "build", "-o", scansh, "scansh").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
}

func BenchmarkPeers(b *testing.B) {
	build(b)
	table := []string{
		"| Row | scansh | Redis | Valkey | Speed (goal) | Peak memory | Memory (goal) |",
		"|---|--:|--:|--:|--:|--:|--:|",
	}
	for _, r := range rows() {
		b.Run(r.name, func(b *testing.B) { table = append(table, r.measure(b)) })
	}
	fmt.Println("\n" + strings.Join(table, "\n") + "\n")
}

// measure lets the programs take turns at a row, and returns its line of the table.
func (r *row) measure(b *testing.B) string {
	path := func(in input) string {
		if in == nil {
			return ""
		}
		return in.write(b)
	}
	j := &job{step{r.args, path(r.stdin)}, path(r.load), path(r.probe), max(1, r.times), r.memory, r.connected}
	ours := func(program string) func() result {
		if r.connected {
			return func() result { return j.onServer(b, "redis-server", program) }
		}
		return func() result { return j.onEngine(b, program) }
	}
	programs := []func() result{
		ours(scansh),
		func() result { return j.onServer(b, "redis-server", "redis-cli") },
		func() result { return j.onServer(b, "valkey-server", "valkey-cli") },
	}
	switch {
	case *against != "":
		programs = []func() result{programs[0], ours(*against)}
		r.speed = 1
	case r.connected:
		programs = programs[:2]
	}
	times, peaks := make([][]time.Duration, len(programs)), make([][]int, len(programs))
	var answer string
	for run := range *runs {
		for i, program := range programs {
			got := program()
			if run+i == 0 {
				answer = got.answer
			} else if got.answer != answer {
				b.Fatalf("program %d printed %s, but scansh printed %s", i, got.answer, answer)
			}
			times[i], peaks[i] = append(times[i], got.elapsed/time.Duration(j.times)), append(peaks[i], got.peakKiB)
		}
	}
	return r.line(b, medians(times), medians(peaks))
}

func (r *row) line(b *testing.B, times []time.Duration, peaks []int) string {
	cells := []string{r.name, "", "", "", "", "", ""}
	for i, elapsed := range times {
		if cells[1+i] = fmt.Sprintf("%.0f ms", elapsed.Seconds()*1000); elapsed < 20*time.Millisecond {
			cells[1+i] = fmt.Sprintf("%.1f ms", elapsed.Seconds()*1000)
		}
	}
	speed := slices.Min(times[1:]).Seconds() / times[0].Seconds()
	cells[4] = fmt.Sprintf("%.1fx (%g)%s", speed, r.speed, missed(speed < r.speed))
	b.ReportMetric(float64(times[0]), "ns/op")
	b.ReportMetric(speed, "x-speed")
	if r.memory > 0 {
		memory := float64(peaks[0]) / float64(slices.Min(peaks[1:]))
		cells[5] = fmt.Sprintf("%d MiB", peaks[0]/1024)
		cells[6] = fmt.Sprintf("%.2fx (%g)%s", memory, r.memory, missed(memory > r.memory))
		b.ReportMetric(memory, "x-memory")
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

func missed(is bool) string {
	if is {
		return " **missed**"
	}
	return ""
}

func medians[T time.Duration | int](series [][]T) []T {
	middle := make([]T, len(series))
	for i, values := range series {
		middle[i] = median(values)
	}
	return middle
}

func median[T time.Duration | int](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
