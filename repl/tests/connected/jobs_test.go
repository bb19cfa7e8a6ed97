package connected_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
)

// A modelKey is what a test knows of a key without asking scansh.
type modelKey struct {
	name, kind string
	ttl        int // in seconds; 0 for none
}

// messyData returns a script of keys with odd names and of every type, and a model of them.
func messyData() (script string, model []modelKey) {
	random := rand.New(rand.NewPCG(3, 4))
	shapes := []string{"user:%d:cart", "user:%d", "session:%x", "a b:%d", "star*:%d", "é日本:%d", "{tag}:%d", "plain%d", "--dash:%d", "line\nend:%d"}
	writes := map[string]string{
		"string": "SET %s \"v\\x00\\n\"", "hash": "HSET %s f 1 g 2", "set": "SADD %s a b", "zset": "ZADD %s 1.5 m", "list": "RPUSH %s x y", "stream": "XADD %s 1-1 f v",
	}
	kinds := []string{"string", "string", "hash", "set", "zset", "list", "stream"}
	var text strings.Builder
	for i := range 1500 {
		k := modelKey{fmt.Sprintf(shapes[random.IntN(len(shapes))], i), kinds[random.IntN(len(kinds))], []int{0, 1000, 500_000}[random.IntN(3)]}
		name := argv.Spell(argv.Words(k.name))
		fmt.Fprintf(&text, writes[k.kind]+"\n", name)
		if k.ttl > 0 {
			fmt.Fprintf(&text, "EXPIRE %s %d\n", name, k.ttl)
		}
		model = append(model, k)
	}
	return text.String(), model
}

// onEveryKind runs a test on the embedded engine, a server and a cluster, each holding the script's keys.
func onEveryKind(t *testing.T, script string, test func(t *testing.T, flags ...string)) {
	seed := filepath.Join(t.TempDir(), "seed.redis")
	if err := os.WriteFile(seed, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	onServer := func(t *testing.T, flags ...string) {
		run(t, script, append(flags, "--pipe")...).want(t, 0)
		test(t, flags...)
	}
	t.Run("embedded", func(t *testing.T) { test(t, "--load", seed) })
	t.Run("server", func(t *testing.T) { onServer(t, "-s", redistest.Start(t).Socket) })
	t.Run("cluster", func(t *testing.T) {
		onServer(t, "-p", redistest.StartCluster(t, redistest.ClusterPlan{Program: "redis-server"}).Primaries[0].Port)
	})
}

// jsonLines runs a script, and decodes each line that it prints.
func jsonLines[T any](t *testing.T, script string, flags ...string) (values []T) {
	t.Helper()
	for line := range strings.Lines(run(t, script, slices.Concat(flags, []string{"--json"})...).want(t, 0).stdout) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%s printed %s: %v", script, line, err)
		}
		values = append(values, value)
	}
	return values
}

type shownKey struct {
	Key, Type, Value string
	TTL              *int `json:"ttl_ms"`
	Bytes            int
}

type prefix struct {
	Pattern     string
	Keys, Bytes int
	NoTTL       int `json:"no_ttl"`
	Children    []prefix
	Prefixes    []prefix
	Largest     []shownKey
}

func TestJobsEqualAnOutsideCount(t *testing.T) {
	t.Parallel()
	script, model := messyData()
	onEveryKind(t, script, func(t *testing.T, flags ...string) {
		checkSelections(t, model, flags)
		checkStats(t, model, flags)
		checkExport(t, model, flags)
		checkEach(t, model, flags)
	})
}

func namesWhere(model []modelKey, keep func(modelKey) bool) (names []string) {
	for _, k := range model {
		if keep(k) {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return names
}

func checkSelections(t *testing.T, model []modelKey, flags []string) {
	for selection, keep := range map[string]func(modelKey) bool{
		"*":                    func(modelKey) bool { return true },
		`star\*:*`:             func(k modelKey) bool { return strings.HasPrefix(k.name, "star*:") },
		"-- --dash:*":          func(k modelKey) bool { return strings.HasPrefix(k.name, "--dash:") },
		"--type hash user:*":   func(k modelKey) bool { return k.kind == "hash" && strings.HasPrefix(k.name, "user:") },
		"--no-ttl *":           func(k modelKey) bool { return k.ttl == 0 },
		"--ttl-below 1h *":     func(k modelKey) bool { return k.ttl == 1000 },
		"--ttl-above=1d *":     func(k modelKey) bool { return k.ttl == 500_000 },
		"--size-above 100kb *": func(modelKey) bool { return false },
		"--exclude *:cart --exclude s* --count 7 *": func(k modelKey) bool {
			return !strings.HasSuffix(k.name, ":cart") && k.name[0] != 's'
		},
	} {
		want := namesWhere(model, keep)
		var shown []string
		for _, row := range jsonLines[shownKey](t, ":show "+selection, flags...) {
			shown = append(shown, row.Key)
		}
		slices.Sort(shown)
		if count := jsonLines[int](t, ":count "+selection, flags...)[0]; count != len(want) || !slices.Equal(shown, want) {
			t.Errorf("%s counts %d and shows %d, want %d", selection, count, len(shown), len(want))
		}
	}
	scanned := jsonLines[string](t, "", slices.Concat(flags, []string{"--scan", "--no-ttl", "--type", "set"})...)
	slices.Sort(scanned)
	if want := namesWhere(model, func(k modelKey) bool { return k.ttl == 0 && k.kind == "set" }); !slices.Equal(scanned, want) {
		t.Errorf("--scan printed %d names, want %d", len(scanned), len(want))
	}
}

// matcher translates the few kinds of glob that :stats makes.
func matcher(pattern string) *regexp.Regexp {
	parts := strings.Split(strings.ReplaceAll(pattern, `\*`, "\x00"), "*")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ReplaceAll(part, "\x00", "*"))
	}
	return regexp.MustCompile("(?s)^" + strings.Join(parts, ".*") + "$")
}

func checkStats(t *testing.T, model []modelKey, flags []string) {
	var asked strings.Builder
	for _, k := range model {
		asked.WriteString(argv.Spell(argv.Words("MEMORY", "USAGE", k.name)) + "\n")
	}
	sizes := jsonLines[int](t, asked.String(), flags...)
	stats := jsonLines[prefix](t, ":stats --top 20", flags...)[0]
	var patterns []string
	var check func(p prefix)
	check = func(p prefix) {
		want, glob := prefix{}, matcher(p.Pattern)
		for i, k := range model {
			if glob.MatchString(k.name) {
				want.Keys++
				want.Bytes += sizes[i]
				want.NoTTL += 1 - min(k.ttl, 1)
			}
		}
		if p.Keys != want.Keys || p.Bytes != want.Bytes || p.NoTTL != want.NoTTL {
			t.Errorf("%s has %d keys, %d bytes and %d with no TTL, want %+v", p.Pattern, p.Keys, p.Bytes, p.NoTTL, want)
		}
		patterns = append(patterns, p.Pattern)
		for _, child := range slices.Concat(p.Children, p.Prefixes) {
			check(child)
		}
	}
	stats.Pattern = "*"
	check(stats)
	for _, want := range []string{"user:*", "user:*:cart", "session:*", `star\*:*`, "line\nend:*", "plain*"} {
		if !slices.Contains(patterns, want) {
			t.Errorf("%q is not among %q", want, patterns)
		}
	}
	if len(stats.Largest) != 20 || stats.Largest[0].Bytes != slices.Max(sizes) {
		t.Errorf("the largest are %+v", stats.Largest)
	}
}

func checkExport(t *testing.T, model []modelKey, flags []string) {
	values := map[string]string{"string": "v\x00\n", "hash": "f 1 g 2", "set": "a b", "zset": "m 1.5", "list": "x y", "stream": "1-1 f v"}
	for pattern, keep := range map[string]func(modelKey) bool{
		"":         func(modelKey) bool { return true },
		`star\*:*`: func(k modelKey) bool { return strings.HasPrefix(k.name, "star*:") },
	} {
		file := filepath.Join(t.TempDir(), "copy.redis")
		run(t, ":save "+file+" "+pattern, flags...).want(t, 0)
		loaded := map[string]shownKey{}
		for _, row := range jsonLines[shownKey](t, ":show *", "--load", file) {
			loaded[row.Key] = row
		}
		for _, k := range model {
			row, found := loaded[k.name]
			keepsTTL := row.TTL == nil && k.ttl == 0 || row.TTL != nil && *row.TTL <= k.ttl*1000 && *row.TTL > (k.ttl-600)*1000
			if found != keep(k) || found && (row.Type != k.kind || row.Value != values[k.kind] || !keepsTTL) {
				t.Fatalf("%+v was exported as %+v", k, row)
			}
		}
		if pattern != "" {
			run(t, ":save "+file+" "+pattern, flags...).want(t, 1, "--replace")
		}
	}
}

func checkEach(t *testing.T, model []modelKey, flags []string) {
	type answer struct {
		Key   string
		Reply json.RawMessage
	}
	var hashes []string
	answers := jsonLines[answer](t, ":each * HGET {key} g", flags...)
	for _, a := range answers {
		if string(a.Reply) == `"2"` {
			hashes = append(hashes, a.Key)
		}
	}
	slices.Sort(hashes)
	if len(answers) != len(model) || !slices.Equal(hashes, namesWhere(model, func(k modelKey) bool { return k.kind == "hash" })) {
		t.Errorf("%d replies, of which %d came from hashes", len(answers), len(hashes))
	}
	lasting := len(namesWhere(model, func(k modelKey) bool { return k.ttl == 0 }))
	brief := len(namesWhere(model, func(k modelKey) bool { return k.ttl == 1000 }))
	run(t, ":each --dry-run * UNLINK {key}\n:each * EXPIRE {key} 9000 NX\n:each --ttl-below 1h * UNLINK {key}\n:count *", flags...).want(t, 0,
		"1,500 commands would run", fmt.Sprintf("%d replied 1", lasting), fmt.Sprintf("\n1500\n%d\n%d\n", brief, len(model)-brief))
}

func TestJobsInsideOneKey(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		file := filepath.Join(t.TempDir(), "part.redis")
		run(t, ":for 1..900 HSET h f:{i} {i}\n:for 1..900 ZADD z {i} m:{i}\nSADD s a b\nHEXPIRE h 5000 FIELDS 1 f:12\nEXPIRE h 9000\n"+
			":count --in h f:1*\n:count --in h --no-ttl f:1*\n:count --in nothing *\n:show --in z m:77\n:each --in s a SISMEMBER {key} {field}\n"+
			":save "+file+" --in h f:1?\n:each --in h f:1* HDEL {key} {field}\nHLEN h", append(flags, "--json")...).
			want(t, 0, "\n111\n110\n0\n", `{"key":"m:77","type":"zset","ttl_ms":null,"bytes":4,"value":"77","cut":false}`, `{"key":"a","reply":1}`, "\n111\n789\n")
		run(t, "HLEN h\n:count --in h --ttl-below 2h *\n:count --ttl-above 2h *", "--load", file).want(t, 0, "10\n1\n1\n")
		run(t, "SET text x\n:count --in text *", flags...).want(t, 1, "is a string")
	})
}

func TestLookingLeavesIdleTimesAndFetchesNothingLarge(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	judge, flags, file := server.Dial(t), []string{"-s", server.Socket}, filepath.Join(t.TempDir(), "all.redis")
	run(t, "SETRANGE text 5000000 x\n:for 1..3000 RPUSH list {i}\n:for 1..3000 HSET hash {i} x\nXADD log 1-1 a b", flags...).want(t, 0)
	judge.Text("HSET", "wide", "f", strings.Repeat("x", 3<<20))
	keys := []string{"text", "list", "hash", "log", "wide"}
	for _, key := range keys {
		judge.Text("RESTORE", key, "0", judge.Do("DUMP", key).Text(), "REPLACE", "IDLETIME", "5000")
	}
	judge.Text("CONFIG", "RESETSTAT")
	run(t, ":show *\n:stats\n:count --in hash *\n:count --idle-above 1h *\n:count --idle-above 2h *", flags...).want(t, 0, "\n3000\n5\n0\n")
	sent := regexp.MustCompile(`total_net_output_bytes:(\d+)`).FindStringSubmatch(judge.Text("INFO", "stats"))[1]
	if n, _ := strconv.Atoi(sent); n > 500_000 {
		t.Errorf("looking fetched %d bytes", n)
	}
	run(t, ":each list LLEN {key}\n:save "+file, flags...).want(t, 0)
	for _, key := range keys {
		if idle, _ := strconv.Atoi(judge.Text("OBJECT", "IDLETIME", key)); idle < 5000 {
			t.Errorf("%s has been idle for %d s", key, idle)
		}
	}
	if calls := judge.Text("INFO", "commandstats"); !strings.Contains(calls, "cmdstat_getrange:calls=11,") {
		t.Errorf("5 MB of text should take one call to show and twice five to save:\n%s", calls)
	}
	run(t, "STRLEN text\nLLEN list\nLINDEX list 2999\nHLEN hash\nHSTRLEN wide f", "--load", file).want(t, 0, "5000001\n3000\n3000\n3000\n3145728\n")
}

func TestAnExportNamesWhatItCouldNotKeep(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "all.redis")
	run(t, "XADD log 1-1 a b\nXGROUP CREATE log readers 0\nSELECT 5\nSET plain x\n:save "+file, "-s", redistest.Start(t).Socket).
		want(t, 1, "could not keep log", "consumer groups")
	run(t, "XLEN log\nSELECT 5\nGET plain", "--load", file).want(t, 0, "1\nOK\nx\n")

	before, _ := os.ReadFile(file)
	run(t, "XADD other 1-1 a b\nXGROUP CREATE other readers 0\n:save --replace "+file, "-s", redistest.Start(t).Socket).want(t, 1, "left as it was")
	if after, _ := os.ReadFile(file); string(after) != string(before) {
		t.Errorf("a failed export replaced the file with:\n%s", after)
	}
}

// The list is a capped queue: between two pieces it moves on by five, and its length stays the same.
func TestAnExportNoticesAListThatShifts(t *testing.T) {
	t.Parallel()
	const length = 2500 // of 1,000 bytes each, as the mock says, so it takes several calls
	reads := 0
	flags := keysMock(t, []string{"queue"}, func(words []string) string {
		if words[0] != "LRANGE" {
			return map[string]string{"TYPE": "+list\r\n", "MEMORY": ":2500000\r\n", "LLEN": ":2500\r\n", "PEXPIRETIME": ":-1\r\n"}[words[0]]
		}
		first, _ := strconv.Atoi(words[2])
		last, _ := strconv.Atoi(words[3])
		var piece reply.Buffer
		piece.Array(min(last+1, length) - first)
		for i := first; i <= last && i < length; i++ {
			piece.BulkString(strconv.Itoa(i + 5*min(reads, 1)))
		}
		reads++
		return string(piece.Reader())
	})
	run(t, ":save "+filepath.Join(t.TempDir(), "q.redis")+" *", flags...).want(t, 1, "could not keep queue: it changed")
}

func TestAJobInAKeyDoubtsAReplicaThatHasNotSynced(t *testing.T) {
	t.Parallel()
	replica := redistest.Start(t, "--replicaof", "127.0.0.1", redistest.FreePorts(t, 1)[0])
	run(t, ":count --in h *", "-s", replica.Socket).want(t, 1, "NOT COMPLETE")
}

func TestAnExportCoversDatabasesThatOnlyOtherNodesUse(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: "valkey-server", Options: []string{"--cluster-databases", "4"}})
	owner := cluster.Owner("far")
	owner.Must("SELECT", "2")
	owner.Must("SET", "far", "away")
	file := filepath.Join(t.TempDir(), "all.redis")
	saved := run(t, ":save "+file, "-p", cluster.Other(owner).Port).want(t, 0)
	if strings.Contains(saved.stderr, "reached only") {
		t.Errorf("a whole save has the note %s", saved.stderr)
	}
	run(t, "SELECT 2\nGET far", "--load", file).want(t, 0, "away")
}

func TestStatsGivesNoFigureForSizesThatAreRefused(t *testing.T) {
	t.Parallel()
	socket := redistest.Start(t).Socket
	run(t, "MSET a:1 x a:2 x b:1 x b:2 x\nACL SETUSER default -memory", "-s", socket).want(t, 0)
	drawn := run(t, ":stats", "-s", socket).want(t, 0, "4 keys · ? ·", "Sizes are missing")
	asJSON := run(t, ":stats", "-s", socket, "--json").want(t, 0, `"keys":4,"bytes":null`)
	if both := drawn.stdout + asJSON.stdout; strings.Contains(both, "0 B") || strings.Count(both, `"bytes":0`) > 1 { // No key is under "other".
		t.Errorf("an unknown size shows as 0:\n%s", both)
	}
}

// keysMock is a server of these keys. It passes each command that is not for the scan to answer.
func keysMock(t *testing.T, keys []string, answer func(words []string) string) (flags []string) {
	return []string{"-p", redistest.Mock(t, func() func([]string) string {
		return func(words []string) string {
			switch strings.ToUpper(words[0]) {
			case "SCAN":
				return redistest.Page("0", keys...)
			case "CLUSTER":
				return "-ERR This instance has cluster support disabled\r\n"
			case "HELLO", "INFO", "COMMAND", "CLIENT", "EXISTS", "ASKING", "PING", "DBSIZE", "ROLE", "READONLY", "RANDOMKEY":
				return "-ERR unknown command\r\n"
			}
			return answer(words)
		}
	})}
}

func TestEachChecksTheSelectionAgainBeforeItWrites(t *testing.T) {
	t.Parallel()
	asked, written := map[string]int{}, make(chan string, 10)
	flags := keysMock(t, []string{"stays", "changes", "vanishes"}, func(words []string) string {
		switch words[0] {
		case "EVAL", "WATCH":
			return "-ERR unknown command\r\n"
		case "EXPIRE":
			written <- words[1]
			return ":1\r\n"
		}
		asked[words[1]]++
		if asked[words[1]] == 1 {
			return ":-1\r\n"
		}
		return map[string]string{"stays": ":-1\r\n", "changes": ":5000\r\n", "vanishes": ":-2\r\n"}[words[1]]
	})
	run(t, ":each --no-ttl * EXPIRE {key} 60", flags...).want(t, 0, "1\n", "Left out 2 keys")
	if len(written) != 1 || <-written != "stays" {
		t.Error("it wrote to a key that was no longer selected")
	}
}

func TestEachAccountsForEveryCommandAfterAnError(t *testing.T) {
	t.Parallel()
	var keys []string
	for i := range 100 {
		keys = append(keys, strconv.Itoa(i))
	}
	for _, c := range []struct {
		command, flag string
		sent          int
		says          string
	}{
		{"HDEL {key} f", "-2", 21, "20 ran in all and 1 failed"}, // in windows of 1, 4 and 16
		{"HDEL {key} f", "-e", 8, "after 7 commands)"},
		{"HSET {key} f v", "-2", 21, "20 ran in all and 1 failed"},
		{"HSET {key} f v", "-i=0.001", 8, "after 7 commands)"},
	} {
		sent := make(chan bool, len(keys))
		flags := keysMock(t, keys, func(words []string) string {
			if words[0] == "TYPE" {
				return "+hash\r\n"
			}
			sent <- true
			if words[1] == "7" {
				return "-WRONGTYPE no\r\n"
			}
			return ":1\r\n"
		})
		run(t, ":each * "+c.command, append(flags, c.flag)...).want(t, 1, c.says)
		if len(sent) != c.sent {
			t.Errorf("%s %s sent %d commands, want %d", c.flag, c.command, len(sent), c.sent)
		}
	}
}

func TestEachSaysHowManyOutcomesAreUnknown(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	server.Dial(t).Text("DEBUG", "POPULATE", "10")
	proxy := server.Proxy(t)
	proxy.Drop(string(reply.Int) + "1")
	run(t, ":each * UNLINK {key}", "-p", strconv.Itoa(proxy.Port)).want(t, 1, "after 0 commands; the outcome of 1 more command is unknown")
}

func TestEachKeepsToItsRate(t *testing.T) {
	t.Parallel()
	onBothBackends(t, func(t *testing.T, flags ...string) {
		for _, command := range []string{"UNLINK {key}", "SET {key} x", "TYPE {key}"} {
			cmd := scansh(t, flags...)
			start := time.Now()
			finish(t, cmd, "DEBUG POPULATE 41\n:each --rate 200 * "+command).want(t, 0)
			if took := time.Since(start); took < 200*time.Millisecond {
				t.Errorf("41 of %s took only %v", command, took)
			}
		}
	})
}
