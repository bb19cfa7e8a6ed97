package job

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// EachOptions say how Each runs its command.
type EachOptions struct {
	Approved bool   // ask no question
	DryRun   bool   // print the commands, and run none
	Replace  bool   // a RENAME may overwrite a key
	Backup   string // the file that is to undo the commands; empty for none
	Rate     int    // the most commands in a second; 0 for no limit
}

// Each runs a command once for each selected name. For a read it prints each reply, and for any
// other command it answers with how many ran.
func Each(ctx context.Context, s *session.Session, t *Template, sel *Selection, options EachOptions) error {
	if err := s.OutsideTransaction(); err != nil {
		return err
	}
	conduct, err := s.Backend.Describe(ctx, t.words)
	renames := len(t.words) == 3 && commands.Is(t.words[0], "RENAME")
	if err != nil {
		return s.Report(err)
	}
	if options.Backup != "" {
		if err := checkBackup(options.Backup, conduct, t.words); err != nil {
			return err
		}
	}
	switch {
	case options.Replace && !renames:
		return session.Mistake("--replace is only for a RENAME of one key to another")
	case options.DryRun:
	case conduct.OnlyReads:
		return withFinderAside(ctx, s, s.Backend.DB(), sel, func(f *finder) error { return readEach(ctx, f, t, options.Rate) })
	case s.ReadOnly && !conduct.Harmless: // Say so now, and not after a long scan.
		return session.Mistake("under --read-only, :each runs only a command that reads")
	}
	return withFinder(ctx, s, sel, func(f *finder) error {
		p := &plan{Conduct: conduct, finder: f, template: t, keepsTargets: renames && !options.Replace}
		defer p.close()
		if err := p.make(ctx); err != nil {
			return err
		}
		if options.DryRun {
			return p.print()
		}
		return p.carryOut(ctx, s, options)
	})
}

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
	if spread := p.some.describeSpread(); spread != "" {
		consequences = append(consequences, spread)
	}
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

// print is the dry run. Except in JSON, its lines are a script. A person sees only the first few.
func (p *plan) print() error {
	const mostShown = 15
	s, total := p.finder.session, p.names.records
	out, shown := s.Out, total
	if out.IsPretty() {
		shown = min(total, mostShown)
	}
	if db := s.Backend.DB(); db != 0 && total > 0 && !out.IsJSON() {
		out.Listing().Script(argv.Words("SELECT", strconv.Itoa(db)))
	}
	var cells reply.Buffer
	for i := 0; i < shown && out.Err() == nil; i++ {
		name, err := p.names.next()
		if err != nil {
			return err
		}
		words, _ := redact.Mask(p.command(name))
		if !out.IsJSON() {
			out.Listing().Script(words)
			continue
		}
		cells.Reset()
		cells.Bulk(name)
		cells.Words(words)
		out.Listing().Row([]string{"key", "command"}, cells.Reader())
	}
	if total > shown {
		out.Prose(out.Painter.Faint.Paint("(and "+prose.Number(total-shown)+" more)") + "\n")
	}
	out.Note(strings.TrimSpace("Dry run: " + prose.Count(total, "command") + " would run, and none did. " + p.some.describeSpread()))
	return out.Err()
}
