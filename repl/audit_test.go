package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/session/walk"
)

type report struct {
	Finished                                  bool
	Calls, Returned, Distinct, Added, Removed int
	EmptyPages                                int `json:"empty_pages"`
	Duplicates, Missed, Phantoms              []string
}

type story struct {
	Fate   walk.Fate
	Visits []struct{ Call, Bucket, Size int }
}

// page runs lines that end in a cursor command without values.
func (d *driver) page(lines string) (cursor string, names []string) {
	d.t.Helper()
	reply := ask[[]any](d, lines)
	for _, name := range reply[1].([]any) {
		names = append(names, name.(string))
	}
	return reply[0].(string), names
}

// A tally audits a walk from outside, by listing the scope after every command.
type tally struct {
	report
	present, throughout, ever map[string]bool
	came                      map[string]int
}

func (c *tally) see(names []string) {
	now := map[string]bool{}
	for _, name := range names {
		now[name] = true
	}
	if c.present == nil {
		c.present, c.throughout, c.ever, c.came = now, maps.Clone(now), maps.Clone(now), map[string]int{}
	}
	for name := range now {
		if c.ever[name] = true; !c.present[name] {
			c.Added++
		}
	}
	for name := range c.present {
		if !now[name] {
			c.Removed++
			delete(c.throughout, name)
		}
	}
	c.present = now
}

func (c *tally) take(cursor string, names []string) {
	c.Calls++
	c.Finished = cursor == "0"
	if c.Returned += len(names); len(names) == 0 {
		c.EmptyPages++
	}
	for _, name := range names {
		c.came[name]++
	}
}

func (c *tally) expected(passes func(string) bool) report {
	those := func(names []string, keep func(string) bool) []string {
		return append([]string{}, slices.DeleteFunc(names, func(name string) bool { return !keep(name) })...)
	}
	want := c.report
	want.Distinct = len(c.came)
	want.Duplicates = those(slices.Sorted(maps.Keys(c.came)), func(name string) bool { return c.came[name] > 1 })
	want.Phantoms = those(slices.Sorted(maps.Keys(c.came)), func(name string) bool { return !c.ever[name] })
	if c.Finished {
		want.Missed = those(slices.Sorted(maps.Keys(c.throughout)), func(name string) bool { return c.came[name] == 0 && passes(name) })
	}
	return want
}

// An arena is a scope to walk, and the ways of disturbing it. In them, # stands for a random number.
type arena struct {
	setUp, scan, list string
	changes           []string
}

var (
	labChanges = []string{":clock +1", ":rehash pause", ":rehash step 3", ":rehash step", ":rehash resume", ":model redis", ":model valkey"}
	arenas     = map[string]arena{
		"keys": {
			":for 0..60 SET n{i} x\nSELECT 1\n:for 30..90 SET n{i} x\nSELECT 0", "SCAN", "KEYS *",
			[]string{
				"SET n# x", "SET n# x PX 1500", "DEL n#", "SADD n# a", "SREM n# a", "RENAME n# n#", "MOVE n# 1", "COPY n# n# REPLACE",
				"PEXPIRE n# 500", "PERSIST n#", ":for #..99 SET n{i} x", ":for #..99 DEL n{i}", ":each n?? DEL {key}", "SWAPDB 0 1", "FLUSHALL",
			},
		},
		"fields": {
			"CONFIG SET hash-max-listpack-entries 8\n:for 0..60 HSET s n{i} x\n:for 30..90 HSETEX other PX {i}00 FIELDS 1 n{i} x\nHSETEX tiny EX 3 FIELDS 2 n1 x n2 x",
			"HSCAN s", "HKEYS s",
			[]string{
				"HSET s n# x", "HSETEX s PX 1500 FIELDS 1 n# x", "HPEXPIRE s 500 FIELDS 3 n# n# n#", "HDEL s n#", "HPERSIST s FIELDS 1 n#",
				":for #..99 HSET s n{i} x", ":for #..99 HPEXPIRE s 900 FIELDS 1 n{i}", ":for 4..99 HEXPIRE s 1 FIELDS 1 n{i}",
				":clock +1", "HGETEX s EX 0 FIELDS 1 n#", "COPY tiny s REPLACE", "RENAME other s", "PEXPIRE s 2500", "SWAPDB 0 1",
			},
		},
		"members": {
			"CONFIG SET set-max-listpack-entries 8\n:for 0..60 SADD s n{i}\n:for 30..90 SADD other n{i}\nSADD tiny n1 n2", "SSCAN s", "SMEMBERS s",
			[]string{
				"SADD s n#", "SREM s n#", "SPOP s 3", "SMOVE s other n#", "SMOVE other s n#", ":for #..99 SADD s n{i}", ":for #..99 SREM s n{i}",
				":for 4..99 SREM s n{i}", "SUNIONSTORE s s other", "SINTERSTORE s s other", "COPY tiny s REPLACE", "RENAME other s", "PEXPIRE s 2500",
				"MOVE s 1", "SWAPDB 0 1",
			},
		},
	}
)

func (a *arena) change(random *rand.Rand) string {
	choices := slices.Concat(a.changes, a.changes[:8], labChanges)
	line := choices[random.IntN(len(choices))]
	for strings.Contains(line, "#") {
		line = strings.Replace(line, "#", fmt.Sprint(random.IntN(100)), 1)
	}
	if random.IntN(200) == 0 {
		return fmt.Sprintf(":seed %x", random.Uint32())
	}
	return line
}

// randomWalk disturbs a walk at random, checks :report after every step, and returns the script that it ran.
func randomWalk(t *testing.T, a arena, seed uint64) (script []string, last report) {
	random, d, count := rand.New(rand.NewPCG(seed, 0)), newDriver(t, highlight.JSON), &tally{}
	do := func(line string) string {
		script = append(script, line)
		return line
	}
	order := []string{"reversed", "plain"}[seed%2]
	model := []string{"redis", "valkey"}[seed/2%2]
	d.run(do(":clock pause\n:model " + model + "\n:order " + order + "\n" + a.setUp))
	filter, passes := "", func(string) bool { return true }
	if seed%3 == 0 {
		filter, passes = " MATCH *[0-4]", func(name string) bool { return name[len(name)-1] <= '4' }
	}
	if strings.HasPrefix(a.scan, "HSCAN") {
		filter += " NOVALUES"
	}
	count.see(ask[[]string](d, a.list))
	for cursor := "0"; !count.Finished; {
		if count.Calls == 0 || random.IntN(2) == 0 {
			var names []string
			cursor, names = d.page(do(fmt.Sprintf("%s %s COUNT %d%s", a.scan, cursor, 1+random.IntN(6), filter)))
			count.take(cursor, names)
		} else {
			d.run(do(a.change(random)))
			count.see(ask[[]string](d, a.list))
		}
		if last = ask[report](d, ":report"); !reflect.DeepEqual(last, count.expected(passes)) {
			t.Fatalf("seed %d:\n%s\n got %+v\nwant %+v", seed, strings.Join(script, "\n"), last, count.expected(passes))
		}
	}
	if order == "reversed" && len(last.Missed) > 0 && !strings.Contains(strings.Join(script, ""), ":seed") {
		t.Fatalf("seed %d: the reversed order missed %v", seed, last.Missed)
	}
	for i := range 100 {
		name := fmt.Sprint("n", i)
		fate := ask[story](d, ":why "+name).Fate
		if (fate == walk.Returned) != (count.came[name] == 1) || (fate == walk.Repeated) != (count.came[name] > 1) ||
			(fate == walk.Missed) != slices.Contains(last.Missed, name) ||
			passes(name) && ((fate == walk.Absent) == count.ever[name] || fate == walk.Unknown || fate == walk.Pending) {
			t.Fatalf("seed %d:\n%s\n%s came %d times, but its fate is %s", seed, strings.Join(script, "\n"), name, count.came[name], fate)
		}
	}
	return script, last
}

func TestReportEqualsAnIndependentCount(t *testing.T) {
	for name, a := range arenas {
		t.Run(name, func(t *testing.T) {
			missed, repeated := 0, 0
			for seed := range uint64(120) {
				_, last := randomWalk(t, a, seed)
				missed, repeated = missed+len(last.Missed), repeated+len(last.Duplicates)
			}
			if missed == 0 || repeated == 0 {
				t.Errorf("the walks were too tame: %d missed, %d repeated", missed, repeated)
			}
		})
	}
}

func TestLookingChangesNothing(t *testing.T) {
	for _, a := range arenas {
		for seed := range uint64(15) {
			script, _ := randomWalk(t, a, seed)
			plain, watched := newDriver(t, highlight.Pretty), newDriver(t, highlight.Pretty)
			lazily := fmt.Sprintf("DEBUG SET-ACTIVE-EXPIRE %d", seed%2)
			for _, line := range append([]string{lazily}, append(script, "DBSIZE", "RANDOMKEY", ":report")...) {
				if want, got := plain.run(line), watched.run(line); got != want {
					t.Fatalf("seed %d: after looking, %s printed\n%sand not\n%s", seed, line, got, want)
				}
				watched.run(":buckets\n:buckets s\n:why n7\n:report\n:cursor 5")
			}
		}
	}
}

// keepOnly is a command that deletes every key from k1 to k100 but the named ones.
func keepOnly(kept []string) string {
	line := "DEL"
	for i := 1; i <= 100; i++ {
		if name := fmt.Sprint("k", i); !slices.Contains(kept, name) {
			line += " " + name
		}
	}
	return line
}

func TestShrinkRepeatsAreFlaggedListedAndExplained(t *testing.T) {
	const start = ":for 1..100 SET k{i} x\nSCAN 0 COUNT 3"
	d, shown := newDriver(t, highlight.JSON), newDriver(t, highlight.Pretty)
	_, first := d.page(start)
	d.run(keepOnly(first))
	got := ask[report](d, ":all\n:report")
	if slices.Sort(first); !slices.Equal(got.Duplicates, first) {
		t.Errorf("duplicates are %v, want the first page, %v", got.Duplicates, first)
	}
	if flags := strings.Count(shown.run(start+"\n"+keepOnly(first)+"\n:all"), "again (first in call 1)"); flags != len(first) {
		t.Errorf("%d repeats were flagged, want %d", flags, len(first))
	}
	visits := ask[story](d, ":why "+first[0]).Visits
	if len(visits) != 2 || visits[0].Size != 128 || visits[1].Size != 16 || visits[0].Bucket%16 != visits[1].Bucket {
		t.Errorf("visits are %+v, want a bucket of 128 and then the one of 16 that it merged into", visits)
	}
}

func TestPlainOrderLosesKeysAndReversedDoesNot(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run(":for 1..100 SET k{i} x\n:mark")
	kept := []string{"k1", "k2", "k3", "k4", "k5", "k6", "k7", "k8", "k9"}
	for _, order := range []string{"plain", "reversed"} {
		cursor, came := d.page(":rewind\n:order " + order + "\nSCAN 0 COUNT 10")
		for d.run(keepOnly(kept)); cursor != "0"; {
			var names []string
			cursor, names = d.page(":next")
			came = append(came, names...)
		}
		lost := slices.DeleteFunc(slices.Clone(kept), func(name string) bool { return slices.Contains(came, name) })
		if missed := ask[report](d, ":report").Missed; !slices.Equal(missed, lost) || (len(lost) > 0) != (order == "plain") {
			t.Errorf("order %s lost %v, and :report says %v", order, lost, missed)
		}
	}
}

func TestKeyThatChangesTypeIsNotMissedByTYPE(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	got := ask[report](d, ":for 1..50 SADD k{i} a\nSCAN 0 COUNT 25 TYPE string\n:for 1..50 SET k{i} x\n:all\n:report")
	if got.Returned >= 50 || len(got.Missed) > 0 || got.Added+got.Removed > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAnExpiredFieldIsExplainedAsAnExpiredKeyIs(t *testing.T) {
	for active, want := range []walk.Fate{walk.Expired, walk.RemovedAhead} {
		for _, script := range []string{
			":for 1..600 SET n{i} x EX 5\nSET other x\nSCAN 0 COUNT 1",
			":for 1..600 HSETEX h EX 5 FIELDS 1 n{i} x\nHSET h other x\nHSCAN h 0 COUNT 1",
		} {
			d := newDriver(t, highlight.JSON)
			d.run(fmt.Sprintf("DEBUG SET-ACTIVE-EXPIRE %d\n%s\n:clock +6", active, script))
			if got := ask[story](d, ":why n7").Fate; got != want {
				t.Errorf("after %q, the fate is %s, want %s", script, got, want)
			}
			if got := ask[report](d, ":all\n:report"); len(got.Missed)+len(got.Phantoms) > 0 {
				t.Errorf("after %q: %+v", script, got)
			}
		}
	}
}

func TestAnExpiredFieldThatIsSetAgainWasNotThereThroughout(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run("DEBUG SET-ACTIVE-EXPIRE 0\n:clock pause\n:for 1..600 HSETEX h EX 5 FIELDS 1 n{i} x\n:clock +6\nHSCAN h 0 COUNT 300")
	got := ask[report](d, ":for 1..300 HSET h n{i} y\n:for 301..600 HEXPIRE h 60 FIELDS 1 n{i}\n:all\n:report")
	if got.Added != 600 || got.Returned >= 600 || len(got.Missed) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestRewindRestoresStreamsAndFieldDeadlines(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run(":clock pause\n:for 1..300 XADD x {i} n {i}\n:for 1..600 HSETEX h EX {i} FIELDS 1 n{i} x\n:mark")
	const steps = "XTRIM x MAXLEN 150\nXADD x * a b\nXDEL x 200\nXRANGE x - +\n:clock +400\nHLEN h\nHPERSIST h FIELDS 1 n500"
	if first, second := d.run(steps), d.run(":rewind\n"+steps); second != "\"OK\"\n"+first || !strings.Contains(first, "\n201\n") {
		t.Errorf("first time:\n%s\nsecond time:\n%s", first, second)
	}
}

func TestRewindRestoresWalkClockAndRandomness(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run(":clock pause\n:for 1..300 ZADD z {i} m{i}\n:for 1..50 SET k{i} x EX {i}\n:rehash pause\nSCAN 0\nDEL k1\nZSCAN z 0\n:mark")
	const steps = ":next\nRANDOMKEY\nZPOPMIN z 290\n:clock +45\n:all\n:report\n:all\n:report\n:buckets\nTTL k50\n:seed 1"
	if first, second := d.run(steps), d.run(":rewind\n"+steps); second != "\"OK\"\n"+first {
		t.Errorf("first time:\n%s\nsecond time:\n%s", first, second)
	}
}

func TestOuterWalkOutlivesManyInnerOnes(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run(":for 1..40 HSET h{i} f v\nSCAN 0 COUNT 2")
	for i := range 40 {
		d.run(fmt.Sprintf("HSCAN h%d 0", i+1))
	}
	if got := ask[report](d, "SCAN 12345\n:all\n:report"); got.Returned != 40 || got.Distinct != 40 {
		t.Errorf("got %+v, want each of 40 keys once", got)
	}
}

type writerFunc func(p []byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestInterruptedAllLeavesTheWalkReady(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run("DEBUG POPULATE 30000\nSCAN 0")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupting := d.With(d.Out.Into(writerFunc(func([]byte) { interrupt() })))
	if err := interrupting.RunWords(ctx, argv.Words(":all"), 1); !errors.Is(err, context.Canceled) {
		t.Fatalf(":all ended with %v", err)
	}
	if got := ask[report](d, ":report"); got.Finished || got.Calls < 2 {
		t.Errorf("after the interrupt: %+v", got)
	}
	if got := ask[report](d, ":all\n:report"); got.Returned != 30000 || got.Distinct != 30000 {
		t.Errorf("at the end: %+v", got)
	}
}

func TestWalkPastItsLimitGoesOnAndSaysWhatItForgot(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run(fmt.Sprintf("%sDEBUG POPULATE %d\nFLUSHALL\n:all", sampleWalk, walk.MaxNames))
	want := fmt.Sprintf(`"distinct":null,"added":%d,"removed":%d,"duplicates":null,"missed":null`, walk.MaxNames, walk.MaxNames+20)
	if got := d.run(":report"); !strings.Contains(got, want) || !strings.Contains(got, `"finished":true`) {
		t.Errorf("got %s", got)
	}
}

// BenchmarkStepper shows that a step and a picture cost the same however large the table is.
func BenchmarkStepper(b *testing.B) {
	for _, keys := range []int{100_000, 1_000_000} {
		d := newDriver(b, highlight.Pretty)
		d.run(fmt.Sprint("DEBUG POPULATE ", keys))
		for _, command := range []string{":next", ":buckets"} {
			b.Run(fmt.Sprint(command[1:], "/keys=", keys), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if i%1000 == 0 {
						d.run("SCAN 0")
					}
					if err := d.RunWords(b.Context(), argv.Words(command), 1); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestHeldResizeGivesWayWhenBucketsGetCrowded(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	d.run("MSET a 1 b 2 c 3 d 4\n:rehash pause")
	for _, c := range []struct{ keys, size int }{{8000, 8}, {9000, 16384}} {
		if got := ask[struct{ Size int }](d, fmt.Sprintf(":for 1..%d SET k{i} x\n:buckets", c.keys)).Size; got != c.size {
			t.Errorf("%d keys are heading for %d buckets, want %d", c.keys, got, c.size)
		}
	}
}
