package check

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mediocregopher/radix/v4"
)

var (
	everyExercise = []Exercise{List, Count, Delete, Fields}
	onKeys        = []Exercise{List, Count, Delete}
	onNames       = []Exercise{List, Delete, Fields}
	listing       = []Exercise{List, Fields}
)

// faults are loops with one mistake each, and how a scenario must find it.
var faults = []struct {
	name      string
	exercises []Exercise
	scenario  string
	cause     Cause
	lesson    int
	change    func(l *loop)
}{
	{"makes one call", everyExercise, "many pages", EarlyStop, 0, func(l *loop) {
		l.alsoStop(func(page) bool { return true })
	}},
	{"stops at an empty page", everyExercise, "empty pages", EarlyStop, 2, func(l *loop) {
		l.alsoStop(func(p page) bool { return len(p.names) == 0 })
	}},
	{"gives up after 1,000 calls", everyExercise, "empty pages", EarlyStop, 2, func(l *loop) {
		l.alsoStop(func(p page) bool { return p.call == 1000 })
	}},
	{"stops at an empty page once it has found something", everyExercise, "pages shorter than COUNT", EarlyStop, 2, func(l *loop) {
		found := 0
		l.alsoStop(func(p page) bool { found += len(p.names); return found > 0 && len(p.names) == 0 })
	}},
	{"stops at a short page", everyExercise, "pages shorter than COUNT", EarlyStop, 0, func(l *loop) {
		l.alsoStop(func(p page) bool { return len(p.names) < p.count })
	}},
	{"cuts a page to COUNT", onNames, "a page longer than COUNT", Unhandled, 3, func(l *loop) {
		l.handle = func(p page) { l.work(p.names[:min(len(p.names), p.count)]...) }
	}},
	{"counts no more than COUNT", []Exercise{Count}, "a page longer than COUNT", WrongCount, 3, func(l *loop) {
		l.handle = func(p page) { l.work(p.names[:min(len(p.names), p.count)]...) }
	}},
	{"drops the last page", onNames, "keys on the last page", Unhandled, 1, func(l *loop) {
		l.handle = func(p page) {
			if p.next != "0" {
				l.work(p.names...)
			}
		}
	}},
	{"stops when the cursor goes down", everyExercise, "cursors that go down", EarlyStop, 5, func(l *loop) {
		l.alsoStop(func(p page) bool { return unsigned(p.next) < unsigned(p.sent) })
	}},
	{"stops at DBSIZE", onKeys, "the table grows", EarlyStop, 7, func(l *loop) {
		left := l.number("DBSIZE")
		l.alsoStop(func(p page) bool { left -= len(p.names); return left <= 0 })
	}},
	{"adds up the pages", []Exercise{Count}, "the table shrinks", CountedTwice, 7, func(l *loop) {
		l.handle = func(p page) { l.total += len(p.names) }
	}},
	{"expects each key to be there still", onKeys, "a key vanishes", Crash, 7, func(l *loop) {
		l.forEach(func(name string) {
			if l.number("EXISTS", name) == 0 {
				must(errors.New("no such key"))
			}
			l.work(name)
		})
	}},
	{"stops when it deletes nothing", []Exercise{Delete}, "a key vanishes", EarlyStop, 7, func(l *loop) {
		l.handle = func(page) {}
		l.isOver = func(p page) bool { return l.number(append([]string{"DEL"}, p.names...)...) == 0 || p.next == "0" }
	}},
	{"keeps the cursor in a float", everyExercise, "cursors above 2^53", MadeUpCursor, 5, func(l *loop) {
		l.next = func(p page) string { return fmt.Sprintf("%.0f", float64(unsigned(p.next))) }
	}},
	{"keeps the cursor in 32 bits", everyExercise, "cursors above 2^53", MadeUpCursor, 5, func(l *loop) {
		l.next = func(p page) string { return fmt.Sprint(uint32(unsigned(p.next))) }
	}},
	{"parses the cursor as signed", everyExercise, "cursors above 2^63", Crash, 5, func(l *loop) {
		l.next = func(p page) string { _, err := strconv.ParseInt(p.next, 10, 64); must(err); return p.next }
	}},
	{"wraps the cursor to signed", everyExercise, "cursors above 2^63", MadeUpCursor, 5, func(l *loop) {
		l.next = func(p page) string { return fmt.Sprint(int64(unsigned(p.next))) }
	}},
	{"takes the cursor for an offset", everyExercise, "many pages", MadeUpCursor, 5, func(l *loop) {
		l.next = func(p page) string { return fmt.Sprint(p.call * p.count) }
	}},
	{"never moves the cursor", listing, "many pages", EndlessLoop, 1, func(l *loop) {
		l.next = func(page) string { return "0" }
	}},
	{"never sees cursor 0", everyExercise, "an empty database", EndlessLoop, 1, func(l *loop) {
		l.isOver = func(page) bool { return false }
	}},
	{"sends MATCH only once", everyExercise, "many pages", WrongFilter, 4, func(l *loop) {
		l.next = func(p page) string {
			l.options = func(int) []string { return nil }
			return p.next
		}
	}},
	{"widens the pattern", everyExercise, "one page", WrongFilter, 4, func(l *loop) {
		l.options = func(int) []string { return []string{"MATCH", "*" + l.pattern} }
	}},
	{"asks only for strings", onKeys, "keys of other types", WrongFilter, 4, func(l *loop) {
		l.options = func(int) []string { return []string{"MATCH", l.pattern, "TYPE", "string"} }
	}},
	{"calls KEYS", everyExercise, "one page", AllAtOnce, 9, func(l *loop) { l.do("KEYS", pattern) }},
	{"calls KEYS in a transaction", onKeys, "one page", AllAtOnce, 9, func(l *loop) {
		l.do("MULTI")
		l.do("KEYS", pattern)
		l.do("EXEC")
	}},
	{"calls HGETALL", []Exercise{Fields}, "many pages", AllAtOnce, 6, func(l *loop) { l.do("HGETALL", hashKey) }},
	{"prints values too", []Exercise{Fields}, "one page", WrongOutput, 6, func(l *loop) {
		l.names = func(items []string) []string { return items }
	}},
	{"prints an empty page as a line", listing, "an empty database", WrongOutput, 2, func(l *loop) {
		l.handle = func(p page) { l.print(strings.Join(p.names, "\n")) }
	}},
	{"prints words with the count", []Exercise{Count}, "one page", WrongOutput, 0, func(l *loop) { l.print("Counting") }},
	{"prints no count of nothing", []Exercise{Count}, "an empty database", WrongOutput, 0, func(l *loop) { l.exercise = List }},
	{"splits names to print them", listing, "spaces and glob characters", WrongOutput, 9, func(l *loop) {
		l.forEach(func(name string) { l.work(strings.Fields(name)...) })
	}},
	{"splits names to delete them", []Exercise{Delete}, "spaces and glob characters", WrongDelete, 9, func(l *loop) {
		l.forEach(func(name string) { l.work(strings.Fields(name)...) })
	}},
	{"trims names", []Exercise{Delete}, "spaces and glob characters", Unhandled, 9, func(l *loop) {
		l.forEach(func(name string) { l.work(strings.TrimSpace(name)) })
	}},
	{"calls DEL with an empty page", []Exercise{Delete}, "empty pages", Crash, 2, func(l *loop) {
		l.handle = func(p page) { l.do(append([]string{"DEL"}, p.names...)...) }
	}},
	{"flushes the database", []Exercise{Delete}, "one page", WrongDelete, 9, func(l *loop) { l.do("FLUSHDB") }},
	{"deletes what it lists", []Exercise{List}, "one page", WrongDelete, 0, func(l *loop) {
		l.forEach(func(name string) { l.print(name); l.do("DEL", name) })
	}},
	{"walks another database", onKeys, "one page", NoScan, 0, func(l *loop) { l.do("SELECT", "1") }},
	{"goes on after a restart", everyExercise, "a restart", StaleCursor, 10, func(l *loop) {
		l.handle = func(p page) { l.dial(); l.work(p.names...) }
	}},
	{"decodes names", everyExercise, "names that are not UTF-8", Crash, 9, func(l *loop) {
		l.forEach(func(name string) {
			if !utf8.ValidString(name) {
				must(errors.New("not UTF-8"))
			}
			l.work(name)
		})
	}},
}

func TestFaultyLoopsFailForTheRightReasonWhateverTheCount(t *testing.T) {
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			for i, exercise := range fault.exercises {
				counts := []int{1, 2, 10, 1000, 100_000}
				if i > 0 {
					counts = []int{1, 1000} // A page of 100,000 takes a while.
				}
				for _, count := range counts {
					report, text := run(t, only(t, looping(exercise, count, fault.change), fault.scenario))
					v := report.Scenarios[0]
					if v.Cause != fault.cause || fault.lesson != 0 && v.Lesson != fault.lesson || report.Passed == v.Required {
						t.Errorf("%s with COUNT %d: want %s and lesson %d, got %s\n%s", exercise, count, fault.cause, fault.lesson, v.Cause, text)
					}
					if count == 10 && i == 0 {
						t.Log("\n" + text)
					}
				}
			}
		})
	}
}

var styles = map[string]func(l *loop){
	"plain":              func(*loop) {},
	"over RESP3":         func(l *loop) { l.do("HELLO", "3") },
	"one name at a time": func(l *loop) { l.forEach(func(name string) { l.work(name) }) },
	"filters by itself": func(l *loop) {
		l.options = func(int) []string { return nil }
		l.forEach(func(name string) {
			if matched, _ := path.Match(l.pattern, name); matched {
				l.work(name)
			}
		})
	},
	"collects first": func(l *loop) {
		var all []string
		l.handle = func(p page) {
			all = append(all, p.names...)
			if p.next == "0" {
				l.work(all...)
			}
		}
	},
	"changes its COUNT": func(l *loop) {
		l.options = func(call int) []string { return []string{"MATCH", l.pattern, "COUNT", fmt.Sprint(call)} }
	},
	"walks twice": func(l *loop) {
		walks := 0
		l.isOver = func(p page) bool {
			if p.next == "0" {
				walks++
			}
			return walks == 2
		}
	},
	"keeps its place in the server": func(l *loop) {
		l.next = func(p page) (cursor string) {
			l.do("SET", "place", p.next)
			must(l.try(&cursor, "GETDEL", "place"))
			return cursor
		}
	},
}

func TestCorrectLoopsPassEverything(t *testing.T) {
	for name, style := range styles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, exercise := range everyExercise {
				count := []int{1, 10, 100, 1000}[(i+len(name))%4]
				report, text := run(t, looping(exercise, count, style))
				if !report.Passed || strings.Contains(text, "warning") || report.HasLesson() {
					t.Errorf("%s with COUNT %d:\n%s", exercise, count, text)
				}
			}
		})
	}
}

func TestALoopMayScanInATransaction(t *testing.T) {
	report, text := run(t, inProcess(List, func(c *client) {
		for cursor := ""; cursor != "0"; {
			var keys []string
			c.do("MULTI")
			c.do("SCAN", "0"+cursor, "MATCH", c.pattern, "COUNT", "1000")
			must(c.try(radix.Tuple{radix.Tuple{&cursor, &keys}}, "EXEC"))
			c.print(keys...)
		}
	}))
	if !report.Passed {
		t.Error(text)
	}
}

func TestALoopMayStartAgainAfterARestart(t *testing.T) {
	report, text := run(t, only(t, looping(List, 10, func(l *loop) {
		l.next = func(p page) string {
			if l.try(nil, "PING") != nil {
				l.dial()
				return "0"
			}
			return p.next
		}
	}), "a restart"))
	if v := report.Scenarios[0]; v.Result != Passed || v.Did != "" {
		t.Error(text)
	}
}

func TestAVerdictIsTheSameEveryTime(t *testing.T) {
	for _, fault := range faults[:3] {
		first, _ := run(t, looping(Delete, 100, fault.change))
		if second, _ := run(t, looping(Delete, 100, fault.change)); !reflect.DeepEqual(first, second) {
			t.Errorf("%s:\n%+v\n%+v", fault.name, first, second)
		}
	}
}

// The scenarios are seen here as a client sees them, with no help from the judge.
func TestScenariosBite(t *testing.T) {
	some := slices.ContainsFunc[[]page]
	isEmpty := func(p page) bool { return len(p.names) == 0 }
	for name, holds := range map[string]func(pages []page) bool{
		"an empty database": func(pages []page) bool { return len(pages) == 1 && isEmpty(pages[0]) },
		"one page":          func(pages []page) bool { return len(pages) == 1 && len(pages[0].names) == 4 },
		"many pages":        func(pages []page) bool { return len(pages) > 5 && !some(pages, isEmpty) },
		"empty pages": func(pages []page) bool {
			return slices.IndexFunc(pages, func(p page) bool { return !isEmpty(p) }) > 1000
		},
		"pages shorter than COUNT": func(pages []page) bool { return len(pages[0].names) == 1 && some(pages[:len(pages)/2], isEmpty) },
		"a page longer than COUNT": func(pages []page) bool { return len(pages[0].names) > pages[0].count },
		"keys on the last page":    func(pages []page) bool { return len(pages) > 1 && !some(pages, isEmpty) },
		"the table shrinks": func(pages []page) bool {
			return slices.ContainsFunc(pages[1].names, func(name string) bool { return slices.Contains(pages[0].names, name) })
		},
		"cursors above 2^53": func(pages []page) bool { return unsigned(pages[0].next) > 1<<53 && unsigned(pages[0].next) < 1<<63 },
		"cursors above 2^63": func(pages []page) bool { return unsigned(pages[0].next) > 1<<63 },
	} {
		for _, exercise := range listing {
			for _, count := range []int{1, 5000} {
				var pages []page
				run(t, only(t, looping(exercise, count, func(l *loop) { l.handle = func(p page) { pages = append(pages, p) } }), name))
				if !holds(pages) {
					t.Errorf("%s, for %s with COUNT %d, gave %.900s", name, exercise, count, fmt.Sprint(pages))
				}
			}
		}
	}
}

func TestNoPartOfANameCouldBeARealKey(t *testing.T) {
	for _, s := range scenarios {
		for _, e := range newDatabase(New(List, nil).task, s).entries {
			for part := range strings.FieldsSeq(e.name) {
				if !strings.HasPrefix(part, prefix) {
					t.Errorf("%s has %q", s.name, e.name)
				}
			}
		}
	}
}

func TestAWarningDoesNotPushAFailureOffTheScreen(t *testing.T) {
	_, text := run(t, looping(List, 100, func(l *loop) {
		l.alsoStop(func(p page) bool { return len(p.names) == 0 })
		l.forEach(func(name string) { l.work(strings.ToValidUTF8(name, "?")) })
	}))
	if !strings.Contains(text, "1 warning") || strings.Count(text, "\n") > 22 {
		t.Error(text)
	}
}
