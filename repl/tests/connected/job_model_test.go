package connected_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// This file is a model of the jobs, which shares nothing with them. Names hold no digits, so that
// every number in a message is a count.

// longText is the only value that is over the size in bySize. Redis 7.4 gives the smallest stream over 4 KiB.
var longText = strings.Repeat("x", 12_000)

// A modelSelection is some options with a pattern, and what they choose.
type modelSelection struct {
	words   string
	chooses func(name string, h held) bool
}

func isText(h held) bool { return h.kind == "string" || h.kind == "field" }

var (
	everything = modelSelection{"*", func(string, held) bool { return true }}
	byPattern  = modelSelection{"a:*", func(name string, _ held) bool { return strings.HasPrefix(name, "a:") }}
	byExclude  = modelSelection{"--exclude a:* *", func(name string, _ held) bool { return !strings.HasPrefix(name, "a:") }}
	byType     = modelSelection{"--type string *", func(_ string, h held) bool { return h.kind == "string" }}
	byNoTTL    = modelSelection{"--no-ttl *", func(_ string, h held) bool { return !h.expires }}
	byTTL      = modelSelection{"--ttl-above 1h *", func(_ string, h held) bool { return h.expires }}
	bySize     = modelSelection{"--size-above 8kb *", func(_ string, h held) bool { return isText(h) && h.value == longText }}
)

// A modelWrite is a command for :each, and what it does for one name.
type modelWrite struct {
	words string
	apply func(k keyspace, name string)
}

var (
	unlinking   = modelWrite{"UNLINK {key}", func(k keyspace, name string) { delete(k, name) }}
	overwriting = modelWrite{"SET {key} new", func(k keyspace, name string) { k[name] = held{kind: "string", value: "new"} }}
	expiring    = modelWrite{"EXPIRE {key} 9000", func(k keyspace, name string) { k[name] = k[name].expiring(true) }}
	persisting  = modelWrite{"PERSIST {key}", func(k keyspace, name string) { k[name] = k[name].expiring(false) }}
	renaming    = modelWrite{"RENAME {key} {key}:moved", func(k keyspace, name string) {
		k[name+":moved"] = k[name]
		delete(k, name)
	}}
	keyWrites = []modelWrite{unlinking, overwriting, expiring, persisting, renaming}

	deletingFields = modelWrite{"HDEL {key} {field}", unlinking.apply}
)

func (h held) expiring(expires bool) held {
	h.expires = expires
	return h
}

// after returns what a write leaves when it has run for each of the chosen names.
func (w modelWrite) after(before, chosen keyspace) keyspace {
	after := maps.Clone(before)
	for name := range chosen {
		w.apply(after, name)
	}
	return after
}

// sampleValues has one value of each type. A short string and a long one come first.
var sampleValues = []held{
	{kind: "string", value: "text"}, {kind: "string", value: longText}, {kind: "hash", value: "f one g two"},
	{kind: "list", value: "y x y"}, {kind: "set", value: "x y"}, {kind: "zset", value: "1.5 m 2 n"}, {kind: "stream", value: "1-1 f v"},
}

// modelName has a hash tag, so that a cluster can rename it.
func modelName(prefix string, i int) string {
	return fmt.Sprintf("%s:{%c%c}", prefix, 'a'+i/26, 'a'+i%26)
}

// A jobRow is a line of JSON from :show or :each.
type jobRow struct {
	Key, Type string
	TTL       *int `json:"ttl_ms"`
	Reply     any
}

// rowsOf leaves out the lines that are not rows.
func rowsOf(stdout string) map[string]jobRow {
	rows := map[string]jobRow{}
	for line := range strings.Lines(stdout) {
		var row jobRow
		if json.Unmarshal([]byte(line), &row) == nil && row.Key != "" {
			rows[row.Key] = row
		}
	}
	return rows
}

func wantRows(t *testing.T, got result, chosen keyspace, isRight func(jobRow, held) bool) {
	t.Helper()
	rows := rowsOf(got.want(t, 0).stdout)
	if names := slices.Sorted(maps.Keys(rows)); !slices.Equal(names, chosen.names()) {
		t.Errorf("it lists %q, want %q", names, chosen.names())
	}
	for name, row := range rows {
		if !isRight(row, chosen[name]) {
			t.Errorf("%+v is listed for %.60v", row, chosen[name])
		}
	}
}

// showsRightly does not judge a field's type, which is that of its key.
func showsRightly(row jobRow, h held) bool {
	return (row.Type == h.kind || h.kind == "field") && (row.TTL != nil) == h.expires
}
