package job

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"scansh/commands/argv"
	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// The question shows all of a few commands, or else some examples.
const fewCommands, examples = 8, 3

// approve asks before a command that may write runs on data that matters.
func (p *plan) approve(ctx context.Context, s *session.Session, backup string) error {
	f, about := p.finder, s.Backend.About()
	if !s.MayAsk() || f.found == 0 {
		return nil
	}
	place := about.Addr
	if about.Cluster && !about.OneNode && f.selection.In == nil {
		place = "the whole cluster"
	}
	consequences := []string{fmt.Sprintf("%s will run for %s on %s:", argv.Quote(p.template.words[0]), prose.Count(f.found, f.noun()), place)}
	slices.SortFunc(p.some, bytes.Compare)
	shown := len(p.some)
	if f.found > fewCommands {
		shown = examples
	}
	for i := range shown { // They are spread out, to show the unlike.
		consequences = append(consequences, p.spell(p.some[i*(len(p.some)-1)/max(shown-1, 1)]))
	}
	if f.found > shown {
		consequences = append(consequences, "and "+prose.Number(f.found-shown)+" more")
	}
	consequences = append(consequences, p.warnings()...)
	switch {
	case backup != "":
		consequences = append(consequences, "The keys will first be backed up to "+argv.Quote(backup)+".")
	case whyNoBackup(p.Conduct) == "":
		consequences = append(consequences, "To be able to undo this, put --backup FILE before the pattern.")
	}
	return s.Ask(ctx, consequences...)
}

// someNames is the first names of a selection, which a scan returns in no particular order.
type someNames [][]byte

// add keeps names whole, since commands are made from them. So it takes only a few long ones.
func (s *someNames) add(name []byte) {
	const enough, long = 1000, 1000
	if len(*s) < examples || len(*s) < enough && len(name) < long {
		*s = append(*s, bytes.Clone(name))
	}
}

// describeSpread lists the prefixes of the names if they have several, since a pattern may catch more than was meant.
func (s *someNames) describeSpread() string {
	const mostShown = 6
	var sample nameSample
	for _, name := range *s {
		sample.add(name, 1)
	}
	var patterns [][]byte
	for _, prefix := range choosePrefixes(sample.members(), 1, mostShown, 1) {
		patterns = append(patterns, []byte(prefix.Pattern))
	}
	if len(patterns) < 2 {
		return ""
	}
	return "The names have several prefixes, such as " + argv.Spell(patterns)
}

// sharedKeys are the collections that a search has chosen for a write that takes them whole. Only one
// element need hold the text, so the rest may be other people's data.
type sharedKeys struct {
	count   int
	largest item
}

func (s *sharedKeys) add(it *item) {
	if it.typeName == engine.String.String() {
		return
	}
	s.count++
	if s.count == 1 || it.size() > s.largest.size() {
		s.largest = *it
		s.largest.name = bytes.Clone(it.name)
	}
}

// warnings says in what ways the plan may take more than was meant.
func (p *plan) warnings() (warnings []string) {
	if s := &p.shared; s.count > 0 {
		warnings = append(warnings, fmt.Sprintf("That includes %s, with all the elements that lack the text. The largest is the %s %s, of %s.",
			prose.Count(s.count, "collection"), s.largest.typeName, highlight.Mention(s.largest.name), prose.TotalBytes(s.largest.size())))
	}
	if spread := p.some.describeSpread(); spread != "" {
		warnings = append(warnings, spread)
	}
	return warnings
}
