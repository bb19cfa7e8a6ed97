package prose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/engine"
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
	Longest *LongKey `json:"longest"` // nil if no length is known
}

// A LongKey is the key of a type that has the most elements. A string's are its bytes.
type LongKey struct {
	Key      Name  `json:"key"`
	Elements int64 `json:"elements"`
	OfAll    bool  `json:"of_all"` // no key that might have more was left uncounted
}

// A LargeKey is one of the largest keys.
type LargeKey struct {
	Key   Name   `json:"key"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
}

// A sumRow is a line of the table of prefixes.
type sumRow struct {
	label string
	sum   *Sum
}

// Stats draws the tree of prefixes, the types and the largest keys. A brief one takes about one screen.
func (p *Painter) Stats(stats *Stats, noun string, isBrief bool) Screen {
	const briefLargest, otherRows, screenRows = 3, 12, 23
	s := p.sheet()
	s.row("%s · %s · %s without a TTL", p.Strong.Paint(Count(stats.Keys, noun)), p.Strong.Paint(stats.Bytes.String()), Number(stats.NoTTL))
	among := ""
	if e := stats.Estimate; e != nil && e.isRough() {
		s.say("", "%s", p.Faint.Paint("All figures are estimates "+e.basis(noun)+"."))
		among = " in the sample"
	}
	if stats.Keys == 0 {
		return s.screen(stats)
	}
	rows, largest := p.prefixRows(nil, stats.Prefixes, ""), stats.Largest
	all := len(rows)
	if isBrief {
		rows, largest = largestRows(rows, max(6, screenRows-otherRows-len(stats.Types))), largest[:min(len(largest), briefLargest)]
	}
	s.prefixTable(rows, all-len(rows), stats, noun)
	s.typeTable(stats, noun, among)
	if len(largest) > 0 {
		s.row("\n%s", p.Faint.Paint("largest"+among))
	}
	for _, key := range largest {
		lead, name := fmt.Sprintf("%9s  %s  ", size(key.Bytes), highlight.Pad(plain(key.Type), len("string"))), argv.Quote(key.Key)
		if isBrief {
			name = highlight.Clip(name, s.Width-highlight.Width(lead))
		}
		s.row("%s%s", lead, p.Key.Paint(name))
	}
	if !isBrief && strings.Count(s.text.String(), "\n") > screenRows { // The top may have scrolled away.
		s.row("")
		s.say("", "%s", p.gist(stats, noun))
	}
	return s.screen(stats)
}

// largestRows keeps the n largest, in their order. No prefix is larger than its parent, so that stays too.
func largestRows(rows []sumRow, n int) []sumRow {
	ranked := slices.Clone(rows)
	slices.SortStableFunc(ranked, func(a, b sumRow) int { return b.sum.Compare(*a.sum) })
	return slices.DeleteFunc(rows, func(row sumRow) bool { return slices.Index(ranked, row) >= n })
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
		rows = append(rows, sumRow{indent + p.Key.Paint(highlight.ClipName([]byte(prefix.Pattern), p.Width-len(indent))), &prefix.Sum})
		rows = p.prefixRows(rows, prefix.Children, indent+"  ")
	}
	return rows
}

// sumColumns lays out a label with the figures of a Sum.
type sumColumns struct {
	label, digits int
	noun          string
}

func newSumColumns(heading string, total Sum, noun string) sumColumns {
	return sumColumns{len(heading), max(len(Number(total.Keys)), len(noun)+1, len("no TTL")), noun}
}

func (c sumColumns) cells(label, keys, bytes, noTTL string) string {
	return fmt.Sprintf("%s  %*s  %8s  %*s", highlight.Pad(label, c.label), c.digits, keys, bytes, c.digits, noTTL)
}

func (c sumColumns) heading(label string) string { return c.cells(label, c.noun+"s", "size", "no TTL") }

func (c sumColumns) row(label string, sum *Sum) string {
	return c.cells(label, Number(sum.Keys), sum.Bytes.String(), Number(sum.NoTTL))
}

// prefixTable gives each row a bar for its share of the total's bytes, or of its keys if sizes are unknown.
func (s *sheet) prefixTable(rows []sumRow, hidden int, stats *Stats, noun string) {
	if len(rows) == 0 {
		return
	}
	if stats.Other.Keys > 0 {
		rows = append(rows, sumRow{s.Faint.Paint("(others)"), &stats.Other})
	}
	columns := newSumColumns("pattern", stats.Sum, noun)
	room := s.Width - len(columns.heading("")) - len("   100%") // for the bar, or else for wider labels
	widest := columns.label + room
	for _, row := range rows {
		if width := highlight.Width(row.label); width <= widest {
			columns.label = max(columns.label, width)
		}
	}
	cells := max(0, min(barCells, widest-columns.label))
	s.row("\n%s", s.Faint.Paint(columns.heading("pattern")))
	for _, row := range rows {
		share := float64(row.sum.Keys) / float64(stats.Keys)
		if stats.Bytes > 0 {
			share = float64(row.sum.Bytes) / float64(stats.Bytes)
		}
		if highlight.Width(row.label) > columns.label { // It is there to be copied, so it gets a line of its own.
			s.row("%s", row.label)
			row.label = ""
		}
		s.row("%s  %s %4s", columns.row(row.label, row.sum), s.bar(share, cells), percent(share))
	}
	if hidden > 0 {
		s.row("%s", s.Faint.Paint("(and "+Count(hidden, "smaller pattern")+"; --top 20 shows more)"))
	}
}

// typeTable names beside each type its key with the most elements.
func (s *sheet) typeTable(stats *Stats, noun, among string) {
	columns, lengths, lengthWidth := newSumColumns("type", stats.Sum, noun), map[string]string{}, 0
	for _, t := range stats.Types {
		columns.label = max(columns.label, highlight.Width(plain(t.Type)))
		if t.Longest == nil {
			continue
		}
		lengths[t.Type] = length(engine.TypeNamed(t.Type), t.Longest.Elements)
		lengthWidth = max(lengthWidth, len(lengths[t.Type]))
		if !t.Longest.OfAll {
			among = " of the largest"
		}
	}
	heading := columns.heading("type")
	if len(lengths) > 0 {
		heading += "  longest" + among
	}
	s.row("\n%s", s.Faint.Paint(heading))
	for _, t := range stats.Types {
		line := columns.row(plain(t.Type), &t.Sum)
		if t.Longest != nil {
			line += "  " + highlight.Pad(lengths[t.Type], lengthWidth) + "  "
			line += s.Key.Paint(highlight.ClipName([]byte(t.Longest.Key), s.Width-highlight.Width(line)))
		}
		s.row("%s", line)
	}
}

// length words how many elements a value has.
func length(t engine.Type, elements int64) string {
	if t == engine.String {
		return Count(int(elements), "byte")
	}
	return Count(int(elements), cmp.Or(t.Facts().Element, "element"))
}
