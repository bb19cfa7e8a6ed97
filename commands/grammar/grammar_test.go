package grammar

import (
	"strings"
	"testing"
)

const (
	scan  = "cursor [MATCH pattern] [COUNT count] [TYPE type]"
	set   = "key value [NX|XX] [GET] [EX seconds|PX milliseconds|KEEPTTL]"
	hset  = "key field value [field value ...]"
	zmpop = "numkeys key [key ...] (MIN|MAX) [COUNT count]"
	zadd  = "key [NX|XX] [CH] score member [score member ...]"
	union = "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE (SUM|MIN|MAX)]"
)

func TestNotationRoundTrips(t *testing.T) {
	for _, line := range []string{scan, set, hset, zmpop, zadd, union, "", "range command...", "key [count [WITHVALUES]]"} {
		if syntax, err := Parse(line); err != nil || syntax.String() != line {
			t.Errorf("%q came back as %q, %v", line, syntax, err)
		}
	}
	for _, line := range []string{"[a", "a]", "(a]", "[]", "a|", "[[a]"} {
		if _, err := Parse(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		syntax, typed     string
		terms, next, rest string // a mistake is a !
		complete          bool
	}{
		{scan, "", "", "cursor", scan, false},
		{scan, "0 count 5", "cursor COUNT count", "MATCH TYPE", "[MATCH pattern] [TYPE type]", true},
		{scan, "0 TYPE hash MATCH", "cursor TYPE type MATCH", "pattern", "pattern [COUNT count]", false},
		{scan, "0 MATCH COUNT", "cursor MATCH pattern", "COUNT TYPE", "[COUNT count] [TYPE type]", true},
		{scan, "0 COUNT 1 COUNT 2", "cursor COUNT count COUNT count", "MATCH TYPE", "[MATCH pattern] [TYPE type]", true},
		{scan, "0 5 TYPE", "cursor ! TYPE", "type", "type [MATCH pattern] [COUNT count]", false},
		{set, "NX GET PX 5 XX", "key value PX milliseconds XX", "GET", "[GET]", true},
		{hset, "h a 1 b", "key field value field", "value", "value [field value ...]", false},
		{zmpop, "2 MIN", "numkeys key", "key", "[key ...] (MIN|MAX) [COUNT count]", false},
		{zmpop, "2 a b", "numkeys key key", "MIN MAX", "(MIN|MAX) [COUNT count]", false},
		{zadd, "z CH NX 1 CH", "key CH NX score member", "score", "[score member ...]", true},
		{union, "1 a AGGREGATE max WEIGHTS 2", "numkeys key AGGREGATE MAX WEIGHTS weight", "weight", "[weight ...]", true},
		{"PAUSE|STEP [count]", "step", "STEP", "count", "[count]", true},
		{"[=|~] threshold", "5", "threshold", "", "", true},
		{"numfields field value [field value ...] [EX seconds]", "2 a 1 b 2", "numfields field value field value", "EX", "[EX seconds]", true},
		{"key [key ...] id [id ...]", "7 b 0-1 $", "key key id id", "id", "[id ...]", true},
		{"file...", "a b", "file file", "file", "[file ...]", true},
	} {
		syntax, err := Parse(c.syntax)
		if err != nil {
			t.Fatal(err)
		}
		m := syntax.Match()
		var terms []Term
		for word := range strings.FieldsSeq(c.typed) {
			terms = append(terms, m.Take([]byte(word)))
		}
		if names(terms) != c.terms || names(m.Next()) != c.next || m.Rest().String() != c.rest || m.Complete() != c.complete {
			t.Errorf("%q on %q: terms %q, next %q, rest %q, complete %v",
				c.typed, c.syntax, names(terms), names(m.Next()), m.Rest(), m.Complete())
		}
		if syntax.String() != strings.Replace(c.syntax, "PAUSE|STEP [count]", "(PAUSE|STEP [count])", 1) {
			t.Errorf("matching changed %q to %q", c.syntax, syntax)
		}
	}
}

func names(terms []Term) string {
	var all []string
	for _, term := range terms {
		if term.Role == Mistake {
			term.Name = "!"
		}
		all = append(all, term.Name)
	}
	return strings.Join(all, " ")
}

func TestNearest(t *testing.T) {
	known := []string{"SCAN", "HSCAN", "GET", "SET", "HGETALL", "DEL"}
	for word, want := range map[string]string{
		"SCNA": "SCAN", "scann": "SCAN", "hgetal": "HGETALL", "GTE": "GET", "STE": "SET", "DELETE": "", "x": "", "FLY": "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
