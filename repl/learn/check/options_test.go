package check

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"scansh/engine/glob"
)

func with(t testing.TB, options Options, check *Check) *Check {
	t.Helper()
	if err := check.SetOptions(options); err != nil {
		t.Fatal(err)
	}
	return check
}

// wantEnding holds a failed check to one screen, which ends on some words.
func wantEnding(t *testing.T, check *Check, want string) {
	t.Helper()
	report, text := run(t, check)
	if report.Passed || !strings.HasSuffix(strings.Join(strings.Fields(text), " "), want) || !fitsAScreen(text) {
		t.Errorf("want %q at the end of\n%s", want, text)
	}
}

// fitsAScreen leaves room for a saved lesson's line, and the next prompt.
func fitsAScreen(text string) bool { return strings.Count(text, "\n") <= 22 }

// fitted returns a check of a loop that follows some options, until change has its way.
func fitted(t testing.TB, exercise Exercise, options Options, change func(*loop)) *Check {
	return with(t, options, looping(exercise, 10, func(l *loop) {
		l.do("SELECT", fmt.Sprint(options.DB))
		if options.Type != nil && exercise == Fields {
			l.kind = *options.Type
		} else if options.Type != nil {
			l.options = func(int) []string { return []string{"MATCH", l.pattern, "TYPE", *options.Type} }
		}
		change(l)
	}))
}

var ownPatterns = []string{":1:invoice:*", "*:tmp", "app:*:user:*:v[2-9]?", "{app}:*", `a\*b [^a-z]*`, "*"}

func TestCorrectLoopsPassWithEachOption(t *testing.T) {
	all := []Options{{DB: 2}, {Type: new("string")}, {Type: new("hash")}, {Type: new("set")}, {Type: new("zset"), DB: 15}, {Type: new("list")}, {Type: new("stream")}}
	for _, pattern := range ownPatterns {
		all = append(all, Options{Pattern: &pattern})
	}
	for i, options := range all {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			for _, exercise := range everyExercise {
				if _, err := newTask(exercise, options); err == nil {
					wantPass(t, fitted(t, exercise, options, func(*loop) {}))
				}
			}
		})
	}
}

// The scenarios were made for the default names, and must lose nothing with others.
func TestFaultyLoopsFailWithAnyPatternAndType(t *testing.T) {
	for i, pattern := range ownPatterns {
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			for _, fault := range faults {
				exercise, options := fault.exercises[i%len(fault.exercises)], Options{Pattern: &pattern, DB: 3}
				if exercise == Fields && len(fault.exercises) > 1 {
					options.Type = new([]string{"set", "zset"}[len(fault.name)%2])
				}
				// Nothing is wider than a star, and a name that ends on a literal has no space to trim.
				tooWide := fault.cause == WrongFilter || fault.name == "flushes the database"
				if pattern[0] == '*' && tooWide || fault.name == "trims names" && !strings.HasSuffix(pattern, "*") {
					continue
				}
				report, text := run(t, only(t, fitted(t, exercise, options, fault.change), fault.scenario))
				if report.Scenarios[0].Cause == "" {
					t.Errorf("%s, in %s:\n%s", fault.name, exercise, text)
				}
			}
		})
	}
}

func TestALessonReplaysACheckWithOptions(t *testing.T) {
	for _, pattern := range ownPatterns[:len(ownPatterns)-1] {
		for _, exercise := range listing {
			var first page
			report, _ := run(t, only(t, fitted(t, exercise, Options{Pattern: &pattern, DB: 2, Type: new("zset")}, func(l *loop) {
				l.alsoStop(func(p page) bool { first = p; return true })
			}), "many pages"))
			if shown := present(t, report); !strings.Contains(shown, "cursor 0 → "+first.next+" ") {
				t.Errorf("%s, for %s: want cursor %s in\n%s", pattern, exercise, first.next, shown)
			}
		}
	}
}

func TestNamesMatchAnyPatternThatIsAccepted(t *testing.T) {
	parts := []string{"a", "B:", "*", "?", "[a-c]", "[^a]", `\*`, `\`, "[", "]", "{", "1", " "}
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		pattern := ""
		for range random.IntN(7) {
			pattern += parts[random.IntN(len(parts))]
		}
		n, err := namingFor(pattern)
		if err != nil {
			continue
		}
		accepted++
		matches := func(name string) bool { return glob.Match([]byte(pattern), []byte(name)) }
		if !matches(n.user("1234")) || !matches(n.user("a b*")) || slices.ContainsFunc(n.nearMisses(), matches) || !strings.HasPrefix(n.user("1"), n.literalPrefix()) {
			t.Fatalf("%q gave %+v", pattern, n)
		}
	}
	if accepted < 500 {
		t.Errorf("only %d were accepted", accepted)
	}
}

func TestAVerdictNamesTheTrueCause(t *testing.T) {
	sends := func(words ...string) func(*loop) {
		return func(l *loop) { l.options = func(int) []string { return words } }
	}
	for _, test := range []struct {
		exercise Exercise
		options  Options
		change   func(*loop)
		want     string
	}{
		{Delete, Options{}, sends("MATCH", "it's:*"), `give --pattern 'it'\''s:*'.`},
		{List, Options{}, sends("MATCH", pattern, "TYPE", "hash"), "give --type hash. TYPE drops keys that match: see :lesson 4"},
		{Delete, Options{Type: new("hash")}, func(l *loop) { sends("MATCH", l.pattern)(l) }, "send TYPE hash: see :lesson 4"},
		{Fields, Options{}, func(l *loop) { l.kind = "set" }, "Give --type set."},
		{Fields, Options{Type: new("set")}, func(l *loop) { l.do("SMEMBERS", l.key) }, "Use SSCAN: see :lesson 6"},
		{Fields, Options{Type: new("zset")}, func(l *loop) { l.do("ZRANGE", l.key, "0", "-1") }, "Use ZSCAN: see :lesson 6"},
		{Fields, Options{Type: new("zset")}, func(l *loop) { l.names = slices.Clone }, "with its score: see :lesson 6"},
		{Delete, Options{}, func(l *loop) { l.do("SELECT", "2") }, "give -n 2."},
		{List, Options{DB: 2}, func(l *loop) { l.do("SELECT", "0") }, "give -n 0."},
		{Delete, Options{DB: 2}, func(l *loop) { l.do("FLUSHALL") }, "Keep to database 2."},
		{Delete, Options{}, func(l *loop) { l.forEach(func(name string) { l.work(prefix + name) }) }, "take that off each name first."},
		{List, Options{}, sends("MATCH", prefix+pattern), "leave that out of the pattern."},
		{Delete, Options{}, func(l *loop) { l.pattern = l.prefix + "*" }, "of a prefix: see :lesson 4"},
		{Count, Options{}, func(l *loop) { l.pattern = strings.ReplaceAll(l.prefix, "[", `\[`) + "*" }, "of a prefix: see :lesson 4"},
		{Delete, Options{}, func(l *loop) { l.do("EVALSHA", "abc", "0") }, "sends plain commands."},
		{Delete, Options{}, func(l *loop) { l.do("PUBLISH", "a", "b") }, "Leave that command out for the check."},
		{Delete, Options{}, func(l *loop) { l.do("CLUSTER", "SLOTS") }, "give -c."},
		{Delete, Options{}, func(l *loop) { _ = l.try(nil, "CLUSTER", "SLOTS"); must(errors.New("oops")) }, "Fix that error, and check again."},
	} {
		wantEnding(t, fitted(t, test.exercise, test.options, test.change), test.want)
	}
	wantEnding(t, talking(List, "\x16\x03\x01", nil), "Turn TLS off for the check.")
	wantEnding(t, talking(List, "PING\n", nil), "Start with SCAN 0: see :lesson 1")
}

func TestALoopMayEscapeThePrefixItself(t *testing.T) {
	wantPass(t, looping(Delete, 10, func(l *loop) { l.pattern = glob.Escape(l.prefix) + "*" }))
}

func TestEveryFaultFitsAScreenAndEndsOnAdvice(t *testing.T) {
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			report, text := run(t, looping(fault.exercises[0], 10, fault.change))
			lacksAdvice := func(v Verdict) bool { return v.Cause != "" && v.Advice == "" }
			if !fitsAScreen(text) || slices.ContainsFunc(report.Scenarios, lacksAdvice) {
				t.Error(text)
			}
		})
	}
}

func TestAProgramThatConnectsAndSendsNothingIsToldSo(t *testing.T) {
	report, text := run(t, onPort(List, func(_ context.Context, _ *Server, address string) (string, error) {
		conn, err := net.DialTimeout("tcp", address, time.Minute)
		if err != nil {
			return "", err
		}
		return "", conn.Close()
	}))
	if report.Scenarios[0].Did != "connected, but sent no command" || report.Scenarios[1].Result != Skipped {
		t.Error(text)
	}
}

func TestAnyLoginIsAcceptedAndNoPasswordShown(t *testing.T) {
	report, text := run(t, only(t, looping(List, 10, func(l *loop) {
		l.do("AUTH", "secret1")
		l.do("AUTH", "app", "secret12")
		l.do("HELLO", "3", "SETNAME", "auth", "AUTH", "app", "secret3")
		l.do("CLIENT", "TRACKING", "ON", "OPTIN")
		must(errors.New("secret1 secret12 secret3 redis://app:secret%34@host"))
	}), "one page"))
	if got := report.Scenarios[0].ErrorOutput; got != "*** *** *** redis://***@host" || strings.Contains(text, "secret") {
		t.Errorf("got %q in\n%s", got, text)
	}
}

func TestASkippedScenarioIsListedAndNotRun(t *testing.T) {
	report, text := run(t, fitted(t, List, Options{Skip: []string{"cursors above 2^63"}}, func(l *loop) {
		l.next = func(p page) string { return fmt.Sprint(int64(unsigned(p.next))) }
	}))
	if !report.Passed || !strings.Contains(text, "- cursors above 2^63 (skipped)") || !strings.Contains(text, "15 of 16 passed · 1 skipped") {
		t.Error(text)
	}
}
