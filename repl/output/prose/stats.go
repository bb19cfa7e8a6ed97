package prose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
)

// Stats is what :stats found.
type Stats struct {
	Sum
	*Estimate // of the keys, if a sample was asked for

	Prefixes []*Prefix  `json:"prefixes"`
	Other    Sum        `json:"other"` // under none of the prefixes
	Types    []TypeSum  `json:"types"`
	Largest  []LargeKey `json:"largest"`
}

// TotalBytes is the size of some keys together.
type TotalBytes int64

const unknownBytes TotalBytes = -1

func (n TotalBytes) String() string { return size(int64(n)) }

// MarshalJSON gives null for a size that is unknown.
func (n TotalBytes) MarshalJSON() ([]byte, error) {
	if n == unknownBytes {
		return []byte("null"), nil
	}
	return json.Marshal(int64(n))
}

// A Sum is the figures of some keys.
type Sum struct {
	Keys  int        `json:"keys"`
	Bytes TotalBytes `json:"bytes"`
	NoTTL int        `json:"no_ttl"`
}

// Add counts one key. If its bytes are unknown, and so negative, then so is their sum.
func (s *Sum) Add(bytes int64, noTTL bool) {
	s.Keys++
	if bytes < 0 || s.Bytes == unknownBytes {
		s.Bytes = unknownBytes
	} else {
		s.Bytes += TotalBytes(bytes)
	}
	if noTTL {
		s.NoTTL++
	}
}

// Compare orders sums by bytes, and then by keys.
func (s *Sum) Compare(other Sum) int {
	return cmp.Or(cmp.Compare(s.Bytes, other.Bytes), cmp.Compare(s.Keys, other.Keys))
}

// A Prefix is the keys that match a pattern.
type Prefix struct {
	Pattern Name `json:"pattern"`
	Sum
	Children []*Prefix `json:"children"`
}

// A TypeSum is the keys of one type.
type TypeSum struct {
	Type string `json:"type"`
	Sum
}

// A LargeKey is one of the largest keys.
type LargeKey struct {
	Key   Name   `json:"key"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
}

// A sumRow is a line of the table. One with no sum is a heading.
type sumRow struct {
	label string
	sum   *Sum
}

// Stats draws the tree of prefixes, the types and the largest keys.
func (p *Painter) Stats(stats *Stats, noun string) Screen {
	s := p.sheet()
	s.row("%s · %s · %s without a TTL", p.Strong.Paint(Count(stats.Keys, noun)), p.Strong.Paint(stats.Bytes.String()), Number(stats.NoTTL))
	largest := "largest"
	if e := stats.Estimate; e != nil && e.isRough() {
		s.say("", "%s", p.Faint.Paint("All figures are estimates "+e.basis(noun)+"."))
		largest = "largest in the sample"
	}
	if stats.Keys == 0 {
		return s.screen(stats)
	}
	var rows []sumRow
	if len(stats.Prefixes) > 0 {
		rows = p.prefixRows([]sumRow{{label: "pattern"}}, stats.Prefixes, "")
		if stats.Other.Keys > 0 {
			rows = append(rows, sumRow{p.Faint.Paint("(others)"), &stats.Other})
		}
	}
	rows = append(rows, sumRow{label: "type"})
	for i := range stats.Types {
		rows = append(rows, sumRow{plain(stats.Types[i].Type), &stats.Types[i].Sum})
	}
	s.sumTable(rows, stats.Sum, noun)
	if len(stats.Largest) > 0 {
		s.row("\n%s", p.Faint.Paint(largest))
	}
	for _, key := range stats.Largest {
		s.row("%9s  %s  %s", size(key.Bytes), highlight.Pad(plain(key.Type), len("string")), p.Key.Paint(argv.Quote(key.Key)))
	}
	const screenRows = 23
	if strings.Count(s.text.String(), "\n") > screenRows { // The top may have scrolled away.
		s.row("")
		s.say("", "%s", p.gist(stats, noun))
	}
	return s.screen(stats)
}

// gist says in one sentence what takes the most.
func (p *Painter) gist(stats *Stats, noun string) string {
	text := "In all, " + Count(stats.Keys, noun) + " take " + stats.Bytes.String() + "."
	var tops []string
	for _, prefix := range stats.Prefixes[:min(len(stats.Prefixes), 3)] {
		tops = append(tops, p.mention([]byte(prefix.Pattern))+" ("+prefix.Bytes.String()+")")
	}
	if tops != nil {
		text += " The largest prefixes: " + strings.Join(tops, ", ") + "."
	}
	return text
}

func (p *Painter) prefixRows(rows []sumRow, prefixes []*Prefix, indent string) []sumRow {
	for _, prefix := range prefixes {
		rows = append(rows, sumRow{indent + p.Key.Paint(argv.Quote(prefix.Pattern)), &prefix.Sum})
		rows = p.prefixRows(rows, prefix.Children, indent+"  ")
	}
	return rows
}

// sumTable gives each row a bar for its share of the total's bytes, or of its keys if sizes are unknown.
func (s *sheet) sumTable(rows []sumRow, total Sum, noun string) {
	labels, digits := 0, max(len(Number(total.Keys)), len(noun)+1, len("no TTL"))
	for _, row := range rows {
		labels = max(labels, min(highlight.Width(row.label), s.Width/2))
	}
	figures := func(label, keys, bytes, noTTL string) string {
		return fmt.Sprintf("%s  %*s  %8s  %*s  ", highlight.Pad(label, labels), digits, keys, bytes, digits, noTTL)
	}
	cells := max(0, min(barCells, s.Width-highlight.Width(figures("", "", "", ""))-len(" 100%")))
	for _, row := range rows {
		if row.sum == nil {
			s.row("\n%s", s.Faint.Paint(strings.TrimRight(figures(row.label, noun+"s", "size", "no TTL"), " ")))
			continue
		}
		share := float64(row.sum.Keys) / float64(total.Keys)
		if total.Bytes > 0 {
			share = float64(row.sum.Bytes) / float64(total.Bytes)
		}
		s.row("%s%s %4s", figures(row.label, Number(row.sum.Keys), row.sum.Bytes.String(), Number(row.sum.NoTTL)), s.bar(share, cells), percent(share))
	}
}
