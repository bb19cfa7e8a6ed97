package job

import (
	"context"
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
	out.Note(strings.TrimSpace("Dry run: " + prose.Count(total, "command") + " would run, and none did. " + strings.Join(p.warnings(), " ")))
	return out.Err()
}
