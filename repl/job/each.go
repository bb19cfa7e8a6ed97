package job

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/commands/reply"
	"scansh/repl/screen"
	"scansh/repl/session"
)

// EachOptions say how Each runs its command.
type EachOptions struct {
	Approved bool // ask no question
	DryRun   bool // print the commands, and run none
	Rate     int  // the most commands in a second; 0 for no limit
}

// Each runs a command once for each selected name. For a read it prints each reply, and for any
// other command it answers with how many ran.
func Each(ctx context.Context, s *session.Session, t *Template, sel *Selection, options EachOptions) error {
	if err := s.OutsideTransaction(); err != nil {
		return err
	}
	if options.DryRun {
		return withFinder(ctx, s, sel, func(f *finder) error { return printCommands(ctx, f, t) })
	}
	conduct, err := s.Backend.Describe(ctx, t.words)
	if err != nil {
		return s.Report(err)
	}
	if conduct.OnlyReads {
		return withFinderAside(ctx, s, s.Backend.DB(), sel, func(f *finder) error { return readEach(ctx, f, t, newThrottle(options.Rate)) })
	}
	if s.ReadOnly && !conduct.Harmless { // Say so now, and not after a long scan.
		return session.Mistake("under --read-only, :each runs only a command that reads")
	}
	return withFinder(ctx, s, sel, func(f *finder) error { return changeEach(ctx, s, f, t, options) })
}

// approve asks before a command that may write runs on data that matters.
func approve(ctx context.Context, s *session.Session, f *finder, t *Template, some someNames) error {
	if !s.MayAsk() || f.found == 0 {
		return nil
	}
	about := s.Backend.About()
	place := about.Addr
	if about.Cluster && !about.OneNode && f.selection.In == nil {
		place = "the whole cluster"
	}
	slices.SortFunc(some, bytes.Compare)
	masked, _ := redact.Mask(t.words)
	consequences := []string{
		fmt.Sprintf("%s will run for %s on %s: %s", argv.Quote(t.words[0]), screen.Count(f.found, f.noun()), place, screen.Sample(some, f.found)),
		"The whole command is " + argv.Spell(masked),
	}
	if spread := describeSpread(some); spread != "" {
		consequences = append(consequences, spread)
	}
	return s.Ask(ctx, consequences...)
}

// someNames is the first names of a selection, which a scan returns in no particular order.
type someNames [][]byte

func (s *someNames) add(name []byte) {
	const enough, longest = 1000, 1000
	if len(*s) < enough {
		*s = append(*s, bytes.Clone(name[:min(len(name), longest)]))
	}
}

// describeSpread lists the prefixes of some names if they have several, since a pattern may catch more than was meant.
func describeSpread(some someNames) string {
	const mostShown = 6
	var sample nameSample
	for _, name := range some {
		sample.add(name, 1)
	}
	var patterns [][]byte
	for _, prefix := range choosePrefixes(sample.members(), 1, mostShown) {
		patterns = append(patterns, []byte(prefix.Pattern))
	}
	if len(patterns) < 2 {
		return ""
	}
	return "The names have several prefixes, such as " + argv.Spell(patterns)
}

// commandsShown is how many commands of a dry run a person sees. A program gets them all.
const commandsShown = 15

// printCommands is the dry run. Except in JSON, its lines are a script.
func printCommands(ctx context.Context, f *finder, t *Template) error {
	out := f.session.Out
	line, shown := t.line(0), 0
	var cells reply.Buffer
	var some someNames
	err := f.find(ctx, 0, func(items []*item) error {
		for _, it := range items {
			some.add(it.name)
			if out.IsPretty() && shown == commandsShown {
				continue
			}
			shown++
			t.fill(line, it.name)
			words, _ := redact.Mask(line.Words)
			if !out.IsJSON() {
				out.Listing().Script(words)
				continue
			}
			cells.Reset()
			cells.Bulk(it.name)
			cells.Words(words)
			out.Listing().Row([]string{"key", "command"}, cells.Reader())
		}
		return out.Err()
	})
	if err != nil {
		return err
	}
	if f.found > shown {
		out.Prose(out.Painter.Faint.Paint("(and "+screen.Number(f.found-shown)+" more)") + "\n")
	}
	out.Note(strings.TrimSpace("Dry run: " + screen.Count(f.found, "command") + " would run, and none did. " + describeSpread(some)))
	return nil
}
