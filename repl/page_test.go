package repl

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/highlight"
)

func TestLongPagesAreInColumnsOnlyAtThePrompt(t *testing.T) {
	d := newDriver(t, highlight.Pretty)
	d.run(":for 1..60 SET 世界:{i} x\n:for 1..30 HSET h f{i} v{i}")
	for call, lines := range map[string][2]int{"SCAN 0 COUNT 99 TYPE string": {60, 12}, "HSCAN h 0": {30, 6}, "SCAN 0 COUNT 99 MATCH *1?": {10, 10}} {
		var words [2][]string
		piped := d.Out
		for i := range words {
			if i == 1 {
				d.sitAtPrompt(nil)
			}
			items := regexp.MustCompile(`(?m)^ *\d+\) .*$`).FindAllString(d.run(call), -1)
			if len(items) != lines[i] || slices.ContainsFunc(items, func(line string) bool { return highlight.Width(line) > 80 }) {
				t.Errorf("%s should take %d lines of at most 80 columns:\n%s", call, lines[i], strings.Join(items, "\n"))
			}
			words[i] = strings.Fields(strings.Join(items, " "))
		}
		d.Out = piped
		if !slices.Equal(words[0], words[1]) {
			t.Errorf("in columns, %s gave %q, want %q", call, words[1], words[0])
		}
	}
}

// estimates returns each total that the footers give.
func estimates(printed string) (totals []float64) {
	for _, match := range regexp.MustCompile(`about ([\d,]+) in all`).FindAllStringSubmatch(printed, -1) {
		total, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
		totals = append(totals, total)
	}
	return totals
}

func TestTheFooterEstimatesTheTotal(t *testing.T) {
	d := newDriver(t, highlight.Pretty)
	d.run(":for 1..6000 SET a:{i} x\n:for 1..9000 SET b:{i} x")
	for seed := range 10 {
		if early := d.run(fmt.Sprintf(":seed %d\nSCAN 0 MATCH a:* COUNT 100\n:next 2", seed)); estimates(early) != nil {
			t.Errorf("an estimate from some 120 keys:\n%s", early)
		}
		totals := estimates(d.run(":next 40"))
		if len(totals) < 25 || slices.ContainsFunc(totals, func(total float64) bool { return math.Abs(total-6000) > 1500 }) {
			t.Errorf("under seed %d, 6,000 keys were estimated as %v", seed, totals)
		}
	}
}

func TestNoEstimateFromAnUnfairSample(t *testing.T) {
	for name, lines := range map[string]string{
		"another filter": "SCAN 0 MATCH b:* COUNT 100\nSCAN {cursor} COUNT 100",
		"another seed":   "SCAN 0 COUNT 100\n:seed 5",
		"plain order":    ":order plain\nSCAN 0 COUNT 100",
		"half deleted":   "{delete}\nSCAN 0 COUNT 100",
		"half of MATCH":  "{delete}\nSCAN 0 MATCH a:* COUNT 200",
	} {
		d := newDriver(t, highlight.Pretty)
		d.run(":for 1..6000 SET a:{i} x\n:for 1..9000 SET b:{i} x")
		firstThird := regexp.MustCompile(`a:\d+`).FindAllString(d.run("SCAN 0 COUNT 5000"), -1)
		cursor := regexp.MustCompile(`→ (\d+)`).FindStringSubmatch(d.run("SCAN 0 COUNT 100"))[1]
		d.run(strings.NewReplacer("{cursor}", cursor, "{delete}", "DEL "+strings.Join(firstThird, " ")).Replace(lines))
		if totals := estimates(d.run(":next 40")); totals != nil {
			t.Errorf("%s: got %v", name, totals)
		}
	}
}

func TestBucketsAllListsEveryBucket(t *testing.T) {
	d := newDriver(t, highlight.JSON)
	table := ask[struct{ Buckets []struct{ Names []string } }](d, ":for 1..100 SET k{i} x\nSCAN 0\n:buckets --all")
	names := 0
	for _, bucket := range table.Buckets {
		names += len(bucket.Names)
	}
	if len(table.Buckets) != 128 || names != 100 {
		t.Errorf("%d buckets with %d names, want 128 with 100", len(table.Buckets), names)
	}
}

func TestZSCANSaysOnceThatItIsNotInScoreOrder(t *testing.T) {
	const note = "not return members in score order"
	d := newDriver(t, highlight.Pretty)
	if compact := d.run(":for 1..4 ZADD few {i} p{i}\nZSCAN few 0"); strings.Contains(compact, note) {
		t.Errorf("a compact sorted set is in order:\n%s", compact)
	}
	if got := d.run(":for 1..200 ZADD board {i} p{i}\nZSCAN board 0 COUNT 4\n:next"); strings.Count(got, note) != 1 {
		t.Errorf("want one note on the order:\n%s", got)
	}
}

func TestAJobThatFindsNothingExplainsAnOddPattern(t *testing.T) {
	d := newDriver(t, highlight.Pretty)
	d.run("SET deal/1 x")
	for line, want := range map[string]string{
		":count ^deal/*":                       "^ looks like part of a regular expression",
		":each --dry-run ^deal/* UNLINK {key}": "^ looks like part of a regular expression",
		":count deal":                          "use deal*",
	} {
		if got := d.run(line); !strings.Contains(got, want) {
			t.Errorf("%s does not say %q:\n%s", line, want, got)
		}
	}
	if got := d.run(":count deal/1\n:count other/*"); strings.Contains(got, "note:") {
		t.Errorf("a note on a sound pattern:\n%s", got)
	}
}
