package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/grammar"
	"scansh/commands/redistest"
)

func TestEveryEntryIsComplete(t *testing.T) {
	for _, command := range commands.All() {
		if n := len(command.Summary); n == 0 || n > 70 || !strings.HasSuffix(command.Summary, ".") {
			t.Errorf("%s: the summary must be a sentence of at most 70 columns", command.Name)
		}
		if _, err := grammar.Parse(command.Syntax); err != nil {
			t.Errorf("%s: %v", command.Name, err)
		}
		if !strings.Contains("\n"+command.Example, "\n"+command.Name) {
			t.Errorf("%s: the example does not use it", command.Name)
		}
	}
}

func TestEveryExampleRuns(t *testing.T) {
	for _, command := range commands.All() {
		ours := newEmbedded(time.Now)
		for line := range strings.Lines(command.Example) {
			split, err := argv.Split([]byte(line))
			if err != nil {
				t.Fatal(err)
			}
			var words []string
			for _, word := range split {
				words = append(words, string(word.Value))
			}
			if got := ours.Do(words...); got.IsError() {
				t.Errorf("%s: %q gave %q", command.Name, line, got)
			}
		}
	}
}

const referenceIntroduction = `# Commands

<!-- Generated from the command table: go test ./commands/conformance -run Reference -update -->

This page is for anyone who wants to know whether a script will run without a server.
The embedded engine runs these commands as Redis 8.8 does, apart from the notes below and [a few differences](differences.md#the-embedded-engine).
Any other Redis command gets an error saying that it needs [a real server](servers.md).

` + "`HELP NAME` gives a command's syntax, a summary and an example.\n" +
	"In a syntax, capitals are keywords, `[a]` is optional, `(a|b)` is a choice, and `...` repeats its group.\n"

// referenceNotes says, for a group, where the engine has less than its commands' names suggest.
var referenceNotes = map[string]string{
	"scan":    "ZSCAN takes `NOSCORES` only under `--model valkey`.",
	"strings": "SET's `IFDEQ` and `IFDNE` need a real server.",
	"streams": "XREAD's `BLOCK` needs a real server. So do the options of XADD and XTRIM that serve consumer groups or idempotent writes:\n" +
		"`KEEPREF`, `DELREF`, `ACKED`, `IDMP` and `IDMPAUTO`.",
	"databases": "The databases are numbered 0 to 15.",
	"connection": "HELLO, CLIENT and COMMAND cover only what client libraries send when they connect.\n" +
		"COMMAND takes `COUNT` or `DOCS`, and `DOCS` gives just a summary and a group.",
	"server": "CONFIG has `maxmemory` and the [limits of compact collections](how-scan-works.md#small-collections-have-no-table).\n" +
		"INFO has the keyspace section, and a few fields of the server and memory sections.\n" +
		"Redis's other parameters and sections need a real server.",
}

func TestReferenceIsCurrent(t *testing.T) {
	var groups []string
	names := map[string][]string{}
	for _, command := range commands.All() {
		if names[command.Group] == nil {
			groups = append(groups, command.Group)
		}
		names[command.Group] = append(names[command.Group], "`"+command.Name+"`")
	}
	for group := range referenceNotes {
		if names[group] == nil {
			t.Errorf("there is a note on %s, which is no group", group)
		}
	}
	var page strings.Builder
	page.WriteString(referenceIntroduction)
	for _, group := range groups {
		title := strings.ToUpper(group[:1]) + strings.ReplaceAll(group[1:], "-", " ")
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", title, strings.Join(names[group], ", "))
		if note := referenceNotes[group]; note != "" {
			fmt.Fprintf(&page, "\n%s\n", note)
		}
	}
	keepCurrent(t, "../../docs/commands.md", page.String())
}

func TestAritiesAndFlagsMatchRedis(t *testing.T) {
	redis := redistest.Start(t).Dial(t)
	for _, command := range commands.All() {
		if command.Group == "server" || command.Name == "EXEC" { // Redis counts none of these as a write.
			continue
		}
		info := redistest.Strings(redis.Do("COMMAND", "INFO", strings.ReplaceAll(command.Name, " ", "|")))
		if info[1] != fmt.Sprint(command.Arity) || slices.Contains(info, "write") != (command.Flags&commands.Write != 0) {
			t.Errorf("%s has arity %d and flags %b; Redis says %q", command.Name, command.Arity, command.Flags, info)
		}
		full := newEmbedded(time.Now)
		full.Engine.MaxMemory = 1
		got := full.Do(strings.Fields(command.Name + strings.Repeat(" 1", 9))[:max(command.Arity, -command.Arity)]...)
		if strings.HasPrefix(string(got), "-OOM") != slices.Contains(info, "denyoom") {
			t.Errorf("past maxmemory, %s gave %q; Redis says %q", command.Name, got, info)
		}
	}
}

func TestParametersOfRedisAreCurrent(t *testing.T) {
	var parameters []string
	for pair := range slices.Chunk(redistest.Strings(redistest.Start(t).Dial(t).Do("CONFIG", "GET", "*")), 2) {
		parameters = append(parameters, pair[0])
	}
	slices.Sort(parameters)
	keepCurrent(t, "../names/parameters.txt", strings.Join(slices.Compact(parameters), "\n")+"\n")
}

func TestWhatTheEngineLacksNeedsARealServer(t *testing.T) {
	for line, what := range map[string]string{
		"xack s g 1": "XACK", "CLIENT LIST": "CLIENT LIST", "json.set k $ 1": "JSON.SET", "object freq k": "OBJECT FREQ",
		"DEBUG sleep 0": "DEBUG SLEEP", "SET k v IFDEQ 0": "SET with IFDEQ or IFDNE", "INFO cpu": "INFO cpu",
		"CONFIG GET SAVE": "the parameter save", "CONFIG GET appendo*": "the parameter appendonly",
		"CONFIG SET maxmemory 1 hz 1": "the parameter hz", "XREAD block 0 STREAMS s 0": "XREAD with BLOCK",
		"XADD s acked * a 1": "the option ACKED", "XADD s IDMP p 1 * a 1": "the option IDMP", "XTRIM s MAXLEN 0 DELREF": "the option DELREF",
	} {
		ours := newEmbedded(time.Now)
		ours.expect(t, line, "-ERR "+what+" needs a real server")
		ours.expect(t, "MULTI", "+OK")
		ours.expect(t, "SET k v", "+QUEUED")
		ours.expect(t, line, "-ERR "+what+" needs a real server")
		ours.expect(t, "EXEC", "-EXECABORT")
		ours.expect(t, "EXISTS k", ":0")
	}
}

func TestRepliesInPairs(t *testing.T) {
	for line, want := range map[string]bool{
		"hgetall h": true, "CONFIG get *": true, "ZPOPMIN z": true, "ZRANGE z 0 1 rev withscores": true,
		"HRANDFIELD h 1 WITHVALUES": true, "ZUNION 2 a b WITHSCORES": true, "ZRANGE WITHSCORES 0 1": false,
		"ZUNION 2 a WITHSCORES": false, "ZRANK z m WITHSCORE": false, "MGET WITHSCORES": false, "ZUNION": false, "NONE": false,
	} {
		if got := commands.RepliesInPairs(argv.Words(strings.Fields(line)...)); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestParseMemory(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "12": 12, "2k": 2000, "2KB": 2048, "3MiB": 3 << 20, "4gb": 4 << 30, "99999999999999gb": 1<<63 - 1,
		"": -1, "gb": -1, "-1": -1, "1.5gb": -1, "1tb": -1,
	} {
		if got, ok := commands.ParseMemory([]byte(text)); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: got %d, %v", text, got, ok)
		}
	}
}

// FuzzCommands runs scripts in which a line's first byte may stand for a command's name. Whatever they
// say, each reply must be one well-formed value, and emptying the engine must give all its memory back.
func FuzzCommands(f *testing.F) {
	table := commands.All()
	for _, command := range table {
		f.Add(command.Example)
	}
	for seed := range uint64(12) {
		g, script := newGenerator(seed), ""
		for g.climate = climate(seed % 2); len(script) < 600; {
			script += strings.Join(g.next(), " ") + "\n"
		}
		f.Add("CONFIG SET set-max-listpack-entries 2 zset-max-listpack-entries 2 hash-max-listpack-entries 2\n" + script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		now := time.Unix(2e9, 0)
		ours := newEmbedded(func() time.Time { return now })
		empty := ours.Engine.UsedMemory()
		for line := range strings.SplitSeq(script, "\n") {
			words := strings.Split(strings.ReplaceAll(line, "#", strings.Repeat("#", 3000)), " ")
			if len(words[0]) == 1 {
				words = append(strings.Fields(table[int(words[0][0])%len(table)].Name), words[1:]...)
			}
			if words[0] == "HELLO" || isCostly(words) {
				continue
			}
			ours.Engine.MaxMemory, ours.resp3, now = 1<<20, len(line)%2 == 0, now.Add(time.Second)
			got := ours.Do(words...)
			if rest := got; len(rest.Value()) != len(got) {
				t.Fatalf("%q gave more than one value: %q", words, got)
			}
		}
		ours.Do("DISCARD")
		ours.expect(t, "FLUSHALL", "+OK")
		if used := ours.Engine.UsedMemory(); used != empty {
			t.Fatalf("an emptied engine uses %d bytes, and a new one %d", used, empty)
		}
	})
}

var middlingNumber = regexp.MustCompile(`\b\d{6,10}\b`)

// isCostly reports whether a call may be allowed to take a second or a gigabyte.
func isCostly(words []string) bool {
	name := nameOf(words)
	return (isOneOf(name, "SETRANGE SETBIT "+pickCommands) || name == "DEBUG POPULATE") && slices.ContainsFunc(words, middlingNumber.MatchString)
}
