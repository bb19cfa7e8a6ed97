package conformance

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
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
)

var (
	commandCount = flag.Int("commands", 30_000, "how many random commands to compare with Redis")
	seed         = flag.Uint64("seed", 1, "which random commands to compare with Redis")
)

// A duel sends the same commands to the engine and to a real Redis.
type duel struct {
	*generator
	judge
	t         *testing.T
	ours      *embedded
	server    *redistest.Server
	redis     *redistest.Client
	log       []exchange // of this round
	lapsed    bool       // an expired key may still be stored
	recording bool       // only the log will be replayed
	succeeded map[string]int
}

type exchange struct {
	words []string
	reply reply.Reader
}

func newDuel(t *testing.T, seed uint64) *duel {
	server := redistest.Start(t)
	return &duel{
		generator: newGenerator(seed), t: t, ours: newEmbedded(time.Now), server: server, redis: server.Dial(t),
		succeeded: map[string]int{},
	}
}

func TestRandomCommandsMatchRedis(t *testing.T) {
	const roundLength = 500
	d := newDuel(t, *seed)
	for round := range *commandCount / roundLength {
		d.startRound(2+round%2, climate(round)%climates)
		for range roundLength {
			d.step()
		}
		d.endRound()
	}
	for _, command := range dataCommands() {
		if d.succeeded[command.Name] == 0 {
			t.Errorf("%s never ran without an error", command.Name)
		}
	}
}

// distantEpoch is a time that the clock will not reach, in milliseconds since 1970.
const distantEpoch = 9e12

func (d *duel) startRound(protocol int, c climate) {
	d.climate, d.log = c, nil
	d.epoch = d.IntN(2) * distantEpoch
	d.ordered = d.climate == compact
	d.do("HELLO", strconv.Itoa(protocol))
	d.do("DEBUG", "SET-ACTIVE-EXPIRE", "0") // When Redis gets round to an expired key cannot be foreseen.
	d.do("SELECT", "0")
	defaults := newEmbedded(time.Now)
	for _, name := range commands.Parameters() {
		value := redistest.Strings(defaults.Do("CONFIG", "GET", name))[1]
		if d.climate == cramped && name != "maxmemory" {
			value = d.between(1, 8)
		} else if d.climate == compact && strings.HasSuffix(name, "value") {
			value = "9999"
		}
		d.do("CONFIG", "SET", name, value)
	}
}

func (d *duel) endRound() {
	d.do("DISCARD")
	d.do("UNWATCH")
	d.inEachDatabase(func() {
		for _, key := range redistest.Strings(d.do("KEYS", "*")) {
			d.compareKey(key)
		}
	})
	d.do("FLUSHALL")
	if used, empty := d.ours.Engine.UsedMemory(), newEmbedded(time.Now).Engine.UsedMemory(); used != empty {
		d.failf("an emptied engine uses %d bytes, and a new one %d", used, empty)
	}
}

func (d *duel) inEachDatabase(visit func()) {
	selected := d.ours.DB()
	for db := range 16 {
		if d.ours.Engine.DB(db).Len() > 0 || db == selected {
			d.do("SELECT", strconv.Itoa(db))
			visit()
		}
	}
	d.do("SELECT", strconv.Itoa(selected))
}

func (d *duel) compareKey(key string) {
	t := engine.TypeNamed(d.do("TYPE", key).Text())
	if t == engine.None {
		return
	}
	// A cursor command may give only a part, so a type that has one is read in another way.
	whole := map[engine.Type]string{engine.Hash: "HGETALL %", engine.Set: "SMEMBERS %", engine.SortedSet: "ZRANGE % 0 -1 WITHSCORES"}
	words := strings.Fields(cmp.Or(whole[t], t.Facts().Read))
	words[1] = key
	contents := d.do(words...)
	d.do(t.Facts().Count, key)
	d.do("OBJECT", "ENCODING", key)
	d.do("PEXPIRETIME", key)
	if t == engine.Hash {
		d.do(withFields(contents, 1, "HPEXPIRETIME", key)...)
	}
}

// withFields ends a call with the list of each nth field in a reply to HGETALL.
func withFields(hash reply.Reader, n int, words ...string) []string {
	fields := []string{"none"}
	for chunk := range slices.Chunk(redistest.Strings(hash), 2*n) {
		fields = append(fields, chunk[0])
	}
	return slices.Concat(words, []string{"FIELDS", strconv.Itoa(len(fields))}, fields)
}

// step runs one random command, and then looks at the keys that it named.
func (d *duel) step() {
	words := d.next()
	for !d.tame(words) {
		words = d.next()
	}
	name := nameOf(words)
	if d.lapsed && isOneOf(name, "DBSIZE INFO RANDOMKEY SCAN") {
		d.inEachDatabase(func() { d.do(append([]string{"EXISTS"}, allKeys()...)...) })
		d.lapsed = false
	}
	var answer reply.Reader
	switch {
	case name == "SPOP":
		answer = d.pop(words)
	case name == "QUIT":
		answer = d.ours.Do(words...)
		d.check(words, answer, d.server.Dial(d.t).Do(words...))
	case isOneOf(name, cursorCommands):
		answer = d.walk(words)
	default:
		answer = d.do(words...)
	}
	if !answer.IsError() && string(answer) != "+QUEUED\r\n" {
		d.succeeded[name]++
		d.checkPicks(words, answer)
	}
	if !d.queuing {
		d.disturb(words)
	}
}

func (d *duel) disturb(words []string) {
	for _, word := range words[1:min(len(words), 3)] {
		if slices.Contains(allKeys(), word) && d.oneIn(3) && (!d.recording || d.oneIn(6)) {
			d.compareKey(word)
		}
	}
	switch n := d.IntN(400); {
	case n == 0:
		d.lapse("PEXPIRE", d.oneOf(allKeys()...), "1")
		d.lapsed = true
	case n == 1:
		d.ours.Session = d.ours.Clone()
	case n < 6:
		d.lapseFields()
	}
}

func (d *duel) lapseFields() {
	key := d.oneOf(keysByType[engine.Hash]...)
	if hash := d.do("HGETALL", key); !hash.IsError() {
		d.lapse(withFields(hash, 1+d.IntN(3), "HPEXPIRE", key, "1")...)
	}
}

// pause is how long lapse waits. It stands in the log as a call of DEBUG SLEEP.
const pause = 3 * time.Millisecond

// lapse sends a call that gives something a millisecond to live, and waits until that has passed.
func (d *duel) lapse(words ...string) {
	d.do(words...)
	time.Sleep(pause)
	d.log = append(d.log, exchange{words: []string{"DEBUG", "SLEEP"}})
}

// do sends a command to both sides, and returns our reply.
func (d *duel) do(words ...string) reply.Reader {
	got, want := d.ours.Do(words...), d.redis.Do(words...)
	d.log = append(d.log, exchange{words, want})
	if words[0] != "HELLO" {
		d.check(words, got, want)
	}
	return got
}

func (d *duel) check(words []string, got, want reply.Reader) {
	if err := d.compare(words, got, want); err != nil {
		d.failf("%v", err)
	}
}

func (d *duel) failf(format string, values ...any) {
	var recent strings.Builder
	for _, e := range d.log[max(0, len(d.log)-25):] {
		fmt.Fprintf(&recent, "%.200s -> %.100q\n", fmt.Sprintf("%.40q", e.words), e.reply)
	}
	d.t.Fatalf("in climate %d, after\n%s\n%s", d.climate, &recent, fmt.Sprintf(format, values...))
}

// walk compares two whole iterations.
func (d *duel) walk(words []string) (first reply.Reader) {
	scan, _ := commands.ParseScan(argv.Words(words...))
	if !scan.IsValid {
		return d.do(words...)
	}
	words[scan.CursorAt()] = "0"
	collect := func(do func(...string) reply.Reader) map[string]string {
		found, call := map[string]string{}, slices.Clone(words)
		for {
			if first = do(call...); first.IsError() {
				return map[string]string{"error": string(first)}
			}
			page := redistest.Strings(first)
			for i := 1; i < len(page); i++ {
				if found[page[i]] = ""; scan.HasValues() {
					found[page[i]] = page[i+1]
					i++
				}
			}
			if call[scan.CursorAt()] = page[0]; page[0] == "0" {
				return found
			}
		}
	}
	if got, want := collect(d.ours.Do), collect(d.redis.Do); !maps.Equal(got, want) {
		d.failf("%q\n  got %.40q\nRedis %.40q", words, got, want)
	}
	return first
}

// pop runs SPOP on our side, and has Redis remove the same members.
func (d *duel) pop(words []string) reply.Reader {
	size, _ := strconv.Atoi(string(d.do("SCARD", words[min(1, len(words)-1)]).Peek().Text))
	got := d.ours.Do(words...)
	if got.IsError() || got.Peek().Kind == reply.Null || len(words) == 3 && got.Peek().Len == 0 {
		d.check(words, got, d.redis.Do(words...))
		return got
	}
	members, count := redistest.Strings(got), 1
	if len(words) == 3 {
		count, _ = strconv.Atoi(words[2])
	}
	removed := d.redis.Text(append([]string{"SREM", words[1]}, members...)...)
	if len(members) != min(count, size) || removed != strconv.Itoa(len(members)) {
		d.failf("%q took %q from %d members, and Redis had %s of them", words, members, size, removed)
	}
	if len(members) > 1 && !d.ordered { // SPOP may choose another encoding than SREM; a test of its own checks which.
		rest := redistest.Strings(d.do("SMEMBERS", words[1]))
		d.do("DEL", words[1])
		d.do(append([]string{"SADD", words[1]}, rest...)...)
	}
	return got
}

// checkPicks asks Redis whether what we picked is there.
func (d *duel) checkPicks(words []string, got reply.Reader) {
	lookUp := map[string]string{"SRANDMEMBER": "SISMEMBER", "HRANDFIELD": "HGET", "ZRANDMEMBER": "ZSCORE", "RANDOMKEY": "EXISTS"}[nameOf(words)]
	if lookUp == "" || got.Peek().Kind == reply.Null {
		return
	}
	stride, seen := max(1, len(words)-2), map[string]bool{}
	for pick := range slices.Chunk(redistest.Strings(got), stride) {
		stored := d.redis.Do(slices.Concat([]string{lookUp}, words[1:min(2, len(words))], pick[:1])...)
		absent := stored.Peek().Kind == reply.Null || string(stored) == ":0\r\n"
		if absent || stride == 2 && pick[1] != string(stored.Peek().Text) || seen[pick[0]] && words[2][0] != '-' {
			d.failf("%q picked %q, for which Redis has %q", words, pick, stored)
		}
		seen[pick[0]] = true
	}
}
