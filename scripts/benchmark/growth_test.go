package benchmark

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
)

// BenchmarkGrowth shows what a key costs in a load ten times the usual size.
func BenchmarkGrowth(b *testing.B) {
	build(b)
	usual := *keys
	defer func() { *keys = usual }()
	for _, *keys = range []int{usual, 10 * usual} {
		j := &job{step: step{[]string{"--pipe"}, sets().write(b)}, times: 1, memory: 1}
		var times []time.Duration
		var peaks []int
		for range *runs {
			r := j.onEngine(b, scansh)
			times, peaks = append(times, r.elapsed), append(peaks, r.peakKiB)
		}
		fmt.Printf("%d keys: %d ns and %d bytes a key\n", *keys, int(median(times)) / *keys, median(peaks)*1024 / *keys)
	}
}

// BenchmarkCommands runs each command's example in a small and in a huge keyspace, beside Redis in
// the huge one. Redis's figure is its own count, which leaves out parsing and the socket.
func BenchmarkCommands(b *testing.B) {
	small, huge := strconv.Itoa(*keys/10), strconv.Itoa(*keys*10)
	inSmall, inHuge, redis := populated(small), populated(huge), redistest.Start(b).Dial(b)
	redis.Do("DEBUG", "POPULATE", huge)
	fmt.Printf("| Example of | %s keys | %s keys | Redis |\n|---|--:|--:|--:|\n", small, huge)
	for _, command := range commands.All() {
		rounds := 2000
		switch command.Name {
		case "FLUSHALL", "FLUSHDB", "SWAPDB", "SELECT", "QUIT", "CONFIG SET", "DEBUG POPULATE", "DEBUG SET-ACTIVE-EXPIRE":
			continue // They would change what the others meet.
		case "KEYS":
			rounds = 1
		}
		lines := exampleOf(b, command)
		fmt.Printf("| %s | %v | %v | %v |\n", command.Name,
			timeOnEngine(inSmall, lines, rounds), timeOnEngine(inHuge, lines, rounds), timeOnRedis(redis, lines, rounds))
	}
}

func populated(keys string) *commands.Session {
	session := commands.NewSession(engine.New(dict.DefaultSeed, time.Now))
	session.Do([][]byte{[]byte("DEBUG"), []byte("POPULATE"), []byte(keys)}, new(reply.Buffer))
	return session
}

// exampleOf returns a command's example, and then a DEL of all the keys that it makes.
func exampleOf(b *testing.B, command *commands.Command) (lines [][][]byte) {
	var batch argv.Batch
	must(b, argv.NewReader(strings.NewReader(command.Example+"\n")).Read(&batch))
	trial := populated("0")
	for _, line := range batch.Lines {
		trial.Do(line.Words, new(reply.Buffer))
		lines = append(lines, line.Words)
	}
	cleanUp := [][]byte{[]byte("DEL"), []byte("nothing")}
	for k := range trial.Engine.DB(0).Keys() {
		cleanUp = append(cleanUp, slices.Clone(k.Name()))
	}
	return append(lines, cleanUp)
}

func timeOnEngine(session *commands.Session, lines [][][]byte, rounds int) time.Duration {
	var out reply.Buffer
	start := time.Now()
	for range rounds {
		for _, words := range lines {
			out.Reset()
			session.Do(words, &out)
		}
	}
	return time.Since(start) / time.Duration(rounds)
}

func timeOnRedis(redis *redistest.Client, lines [][][]byte, rounds int) time.Duration {
	redis.Do("CONFIG", "RESETSTAT")
	for range rounds {
		for _, words := range lines {
			var texts []string
			for _, word := range words {
				texts = append(texts, string(word))
			}
			redis.Do(texts...)
		}
	}
	total := 0
	for line := range strings.Lines(redis.Text("INFO", "commandstats")) {
		var calls, microseconds int
		if _, counts, _ := strings.Cut(line, ":"); !strings.Contains(line, "resetstat") {
			_, _ = fmt.Sscanf(counts, "calls=%d,usec=%d", &calls, &microseconds) // A heading leaves them 0.
		}
		total += microseconds
	}
	return time.Duration(total) * time.Microsecond / time.Duration(rounds)
}
