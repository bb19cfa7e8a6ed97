package connected_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// Each seed draws a job and its data, and runs it twice beside a client that keeps writing. The first
// run shows which commands the job sends. In the second, a front refuses or blanks one of them.
func TestARandomJobIsRightOrSaysWhatItDidNotDo(t *testing.T) {
	t.Parallel()
	const seeds = 60
	server := redistest.StartPinned(t) // The order of a scan must not change what a seed does.
	node, spare := &redistest.Node{Server: server, Client: server.Dial(t)}, redistest.StartNode(t)
	failed := 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tr := drawTrial(seed, node, spare)
			if tr.run(t, redistest.Blank()) != 0 {
				failed++
			}
			tr.run(t, tr.drawFault())
		})
	}
	if failed > seeds/10 { // Failing every time would satisfy the rest of this test.
		t.Errorf("%d of %d jobs failed without a fault", failed, seeds)
	}
}

// A trial is one job with its data. The names in steady are left to the job. The other client
// keeps deleting and setting those in busyNames.
type trial struct {
	random      *rand.Rand
	node, spare *redistest.Node
	inHash      bool // the names are the fields of the hash h
	noScripts   bool
	selection   modelSelection
	command     string // :count, :stats, :show, :save or :each
	write       modelWrite
	steady      keyspace

	fault     string
	unguarded bool            // the fault may have left the job no atomic way to write
	sent      map[string]bool // each command that the job sent, and whether it was for a key or field
	busy      keyspace        // what the other client last wrote
}

var busyNames = []string{"a:busy", "a:busier", "b:busy"}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func drawTrial(seed uint64, node, spare *redistest.Node) *trial {
	random := rand.New(rand.NewPCG(seed, 22))
	tr := &trial{random: random, node: node, spare: spare, inHash: random.IntN(4) == 0, noScripts: random.IntN(3) == 0, steady: keyspace{}}
	tr.command = pick(random, ":count", ":stats", ":show", ":save", ":save", ":each", ":each", ":each", ":each")
	tr.selection = pick(random, everything, byPattern, byExclude, byType, byNoTTL, byNoTTL, byTTL, bySize)
	tr.write = pick(random, keyWrites...)
	values := slices.Concat(sampleValues, []held{halfTimedHash})
	if tr.inHash {
		tr.selection, tr.write, values = pick(random, everything, byPattern, byNoTTL, byTTL, bySize), deletingFields, values[:2]
	}
	for i := range 16 {
		tr.steady[modelName(pick(random, "a", "b"), i)] = tr.drawValue(random, values)
	}
	return tr
}

func (tr *trial) drawValue(random *rand.Rand, values []held) held {
	h := pick(random, values...).expiring(random.IntN(2) == 0)
	if tr.inHash {
		h.kind = "field"
	}
	return h
}

// drawFault refuses or blanks a command that the job has sent, for every name or for only one.
func (tr *trial) drawFault() redistest.Hook {
	commands := slices.Sorted(maps.Keys(tr.sent))
	if forNames := slices.DeleteFunc(slices.Clone(commands), func(c string) bool { return !tr.sent[c] }); len(forNames) > 0 {
		commands = pick(tr.random, commands, forNames, forNames)
	}
	command := pick(tr.random, commands...)
	answer := pick(tr.random, redistest.Nil, redistest.Nil, "-ERR unknown command\r\n", "-NOPERM not for this user\r\n", "-ERR Command is not available\r\n")
	// A nil from the first three says that there is no such thing. From the rest, it would say that they had run.
	if answer == redistest.Nil && redistest.Is([]string{command}, "GET", "HGET", "ZSCORE",
		"AUTH", "HELLO", "SELECT", "WATCH", "UNWATCH", "MULTI", "UNLINK", "SET", "EXPIRE", "PERSIST", "RENAME", "RENAMENX", "HDEL") {
		answer = "-ERR not now\r\n"
	}
	only := pick(tr.random, "", "", pick(tr.random, tr.steady.names()...))
	tr.fault = fmt.Sprintf("%s %s gets %q", command, only, answer)
	tr.unguarded = tr.noScripts && redistest.Is([]string{command}, "WATCH", "UNWATCH", "MULTI", "EXEC")
	return func(words []string) string {
		if only != "" && !slices.Contains(words, only) {
			return ""
		}
		return redistest.Answer(answer, command)(words)
	}
}

func (tr *trial) put(name string, h held) {
	if !tr.inHash {
		h.put(tr.node, name)
		return
	}
	tr.node.Must("HSET", "h", name, h.value)
	if h.expires {
		tr.node.Must("HEXPIRE", "h", "9000", "FIELDS", "1", name)
	}
}

// writeMeanwhile is one step of the other client.
func (tr *trial) writeMeanwhile(random *rand.Rand, name string) {
	if random.IntN(4) > 0 {
		h := tr.drawValue(random, sampleValues[:2])
		tr.put(name, h)
		tr.busy[name] = h
		return
	}
	delete(tr.busy, name)
	if tr.inHash {
		tr.node.Must("HDEL", "h", name)
	} else {
		tr.node.Must("DEL", name)
	}
}

func (tr *trial) contents(node *redistest.Node) keyspace {
	if tr.inHash {
		return fieldsOf(node, "h")
	}
	return keyspaceOf(node)
}

func (tr *trial) job(file string) string {
	selection := tr.selection.words
	if tr.inHash {
		selection = "--in h " + selection
	}
	switch tr.command {
	case ":save":
		return ":save " + file + " " + selection
	case ":each":
		return ":each " + selection + " " + tr.write.words
	}
	return tr.command + " " + selection
}

// run does the job on fresh data, judges it, and returns its status. The other client writes from
// the front, so that it can come between any two of the job's commands.
func (tr *trial) run(t *testing.T, fault redistest.Hook) int {
	tr.node.Must("FLUSHALL")
	for name, h := range tr.steady {
		tr.put(name, h)
	}
	tr.sent, tr.busy = map[string]bool{}, keyspace{}
	otherClient := rand.New(rand.NewPCG(tr.random.Uint64(), 1))
	for _, name := range busyNames {
		tr.writeMeanwhile(otherClient, name)
	}
	rules := "~* +@all"
	if tr.noScripts {
		rules += " -@scripting"
	}
	user, file := asUser(rules, tr.node), newSaveFile(t)

	var got result
	t.Run("job", func(t *testing.T) { // The front ends with this, and so before the judging.
		port := tr.node.Front(t, func(words []string) string {
			command := strings.ToUpper(words[0])
			tr.sent[command] = tr.sent[command] || slices.ContainsFunc(words, func(word string) bool { return tr.steady[word].kind != "" })
			for _, name := range busyNames { // It is most likely to write just when the job turns to that name.
				if otherClient.IntN(30) == 0 || slices.Contains(words, name) && otherClient.IntN(2) == 0 {
					tr.writeMeanwhile(otherClient, name)
				}
			}
			return fault(words)
		})
		got = run(t, tr.job(file), append(at(port, "--json"), user...)...)
		got.stderr = strings.NewReplacer(file, "FILE", "127.0.0.1:"+port, "SERVER", "stdin:1: ", "").Replace(got.stderr)
	})
	if problems := tr.judge(t, got, file); len(problems) > 0 {
		t.Errorf("%s (no scripts: %v; fault: %s)\n%s\nstatus %d\nstdout: %.600s\nstderr: %s",
			tr.job("FILE"), tr.noScripts, tr.fault, strings.Join(problems, "\n"), got.status, got.stdout, got.stderr)
	}
	return got.status
}
