package job

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"scansh/repl/backend"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// StatsOptions say how much Stats shows. A field that is 0 has its default.
type StatsOptions struct {
	Depth int // levels of prefixes
	Top   int // prefixes under each, and largest keys

	Sample float64 // the share of the keys to look at; 0 for all
}

const (
	defaultDepth = 2
	defaultTop   = 10
)

// Define adds the options, the same on the command line and for :stats.
func (o *StatsOptions) Define(options *pflag.FlagSet) {
	options.Func("depth", "show `N` levels of prefixes (default 2)", WholeNumber(&o.Depth, 1))
	options.Func("top", "show `N` prefixes on a level, and N keys (default 10)", WholeNumber(&o.Top, 1))
	DefineSample(options, &o.Sample)
}

// Stats sums up the selected items by prefix and by type, and names the largest.
//
// It chooses the prefixes from a sample of bounded size. It then matches every name against them, so
// each figure is exactly what that pattern would select.
func Stats(ctx context.Context, s *session.Session, sel *Selection, options StatsOptions) error {
	isBrief := options.Depth == 0 && options.Top == 0
	options.Depth, options.Top = cmp.Or(options.Depth, defaultDepth), cmp.Or(options.Top, defaultTop)
	return withFinderAside(ctx, s, s.Backend.DB(), sel, func(f *finder) error {
		var stats *prose.Stats
		err := f.trySample(options.Sample, func() (err error) {
			stats, err = takeCensus(ctx, f, options)
			return err
		})
		if err != nil {
			return err
		}
		if options.Sample > 0 {
			stats.ScaleUp(f.sample.estimate(f.found))
		}
		f.noteMissingSizes()
		if s.Out.IsCSV() {
			printStatsTable(s.Out, stats)
		} else {
			err = s.Out.Show(s.Out.Painter.Stats(stats, f.noun(), isBrief))
		}
		f.pointsElsewhere = f.pointsElsewhere || sel.In == nil
		return err
	})
}

func takeCensus(ctx context.Context, f *finder, options StatsOptions) (*prose.Stats, error) {
	c := census{top: options.Top, types: map[string]*prose.Sum{}, records: newQueue()}
	defer c.records.Close()
	longest := longestKeys{asker: f.asker, byType: map[string]*contest{}}
	err := f.find(ctx, everyColumn, func(items []*item) error {
		if err := c.add(items); err != nil || f.selection.In != nil {
			return err
		}
		return longest.add(ctx, items)
	})
	if err != nil {
		return nil, err
	}
	stats, err := c.finish(ctx, options)
	longest.addTo(stats)
	return stats, err
}

// A census takes in items one by one.
type census struct {
	top     int
	total   prose.Sum
	types   map[string]*prose.Sum
	largest []prose.LargeKey
	bar     int64 // an item must be larger than this to be among the largest
	sample  nameSample
	records queue // each item's size, whether it has no TTL, and name
	record  []byte
}

func (c *census) add(items []*item) error {
	for _, it := range items {
		size, lasts := it.size(), it.ttl() == noTTL
		c.total.Add(size, lasts)
		if c.types[it.typeName] == nil {
			c.types[it.typeName] = new(prose.Sum)
		}
		c.types[it.typeName].Add(size, lasts)
		c.rank(it)
		c.sample.add(it.name, size)

		facts := uint64(size-unknownSize) << 1
		if lasts {
			facts |= 1
		}
		c.record = append(binary.AppendUvarint(c.record[:0], facts), it.name...)
		if err := c.records.add(c.record); err != nil {
			return err
		}
	}
	return nil
}

// rank keeps an item that may be among the largest. Sorting only now and then keeps that cheap.
func (c *census) rank(it *item) {
	if it.size() <= c.bar {
		return
	}
	c.largest = append(c.largest, prose.LargeKey{Key: prose.Name(it.name), Type: it.typeName, Bytes: it.size()})
	if len(c.largest)/2 > c.top {
		c.trimLargest()
		c.bar = c.largest[c.top-1].Bytes
	}
}

func (c *census) trimLargest() {
	slices.SortFunc(c.largest, func(a, b prose.LargeKey) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Key, b.Key))
	})
	c.largest = c.largest[:min(len(c.largest), c.top)]
}

func (c *census) finish(ctx context.Context, options StatsOptions) (*prose.Stats, error) {
	c.trimLargest()
	stats := &prose.Stats{Sum: c.total, Types: []prose.TypeSum{}, Largest: append([]prose.LargeKey{}, c.largest...)}
	for _, name := range slices.Sorted(maps.Keys(c.types)) {
		stats.Types = append(stats.Types, prose.TypeSum{Type: name, Sum: *c.types[name]})
	}
	slices.SortStableFunc(stats.Types, func(a, b prose.TypeSum) int { return b.Compare(a.Sum) })

	stats.Prefixes = choosePrefixes(c.sample.members(), options.Depth, options.Top, 2)
	err := c.records.each(func(record []byte) error {
		facts, n := binary.Uvarint(record)
		size, lasts := int64(facts>>1)+unknownSize, facts&1 == 1
		if !countUnder(stats.Prefixes, record[n:], size, lasts) {
			stats.Other.Add(size, lasts)
		}
		return backend.Ended(ctx)
	})
	tidyPrefixes(stats.Prefixes)
	return stats, err
}

// printStatsTable gives the report as one table. The first cell of a row says which part it belongs to.
func printStatsTable(out *output.Output, stats *prose.Stats) {
	const none = -1
	table := out.Table("part", "name", "type", "keys", "bytes", "no_ttl", "elements")
	row := func(part string, name prose.Name, typeName string, numbers ...int64) {
		table.Text([]byte(part))
		table.Text([]byte(name))
		table.Text([]byte(typeName))
		for _, n := range numbers {
			table.Number(n)
		}
		table.EndRow()
	}
	sumRow := func(part string, name prose.Name, typeName string, sum prose.Sum) {
		row(part, name, typeName, int64(sum.Keys), int64(sum.Bytes), int64(sum.NoTTL), none)
	}
	var prefixRows func(part string, prefixes []*prose.Prefix)
	prefixRows = func(part string, prefixes []*prose.Prefix) {
		for _, prefix := range prefixes {
			sumRow(part, prefix.Pattern, "", prefix.Sum)
			prefixRows("subprefix", prefix.Children)
		}
	}
	sumRow("total", "", "", stats.Sum)
	if e := stats.Estimate; e != nil {
		row("low", "", "", int64(e.Low), none, none, none)
		row("high", "", "", int64(e.High), none, none, none)
	}
	prefixRows("prefix", stats.Prefixes)
	sumRow("other", "", "", stats.Other)
	for _, t := range stats.Types {
		sumRow("type", "", t.Type, t.Sum)
	}
	for _, t := range stats.Types {
		if t.Longest != nil {
			row("longest", t.Longest.Key, t.Type, none, none, none, t.Longest.Elements)
		}
	}
	for _, key := range stats.Largest {
		row("largest", key.Key, key.Type, none, key.Bytes, none, none)
	}
}
