package job

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/repl/job/save"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// whyNoBackup says why a backup could not undo a command, or returns "" if it could.
func whyNoBackup(conduct commands.Conduct) string {
	isUnknown := func(use commands.KeyUse) bool { return use.Effect == commands.Unknown }
	switch {
	case conduct.Harmless:
		return "writes no key"
	case conduct.Elsewhere:
		return "writes outside this database"
	case slices.ContainsFunc(conduct.Keys, isUnknown), !slices.ContainsFunc(conduct.Keys, isWritten):
		return "does not tell which keys it writes"
	}
	return ""
}

func isWritten(use commands.KeyUse) bool { return use.Effect != commands.Reads }

// checkBackup refuses a backup that is sure to fail, before a long scan.
func checkBackup(path string, conduct commands.Conduct, words [][]byte) error {
	if reason := whyNoBackup(conduct); reason != "" {
		return refuseBackup(words, reason)
	}
	if err := save.CheckNew(path); err != nil {
		return cannotBackUp(path, err)
	}
	return nil
}

func refuseBackup(words [][]byte, reason string) error {
	return refuse("--backup cannot undo %s, which %s", spellMasked(words), reason)
}

func cannotBackUp(path string, err error) error {
	return refuse("cannot back up to %s: %v", argv.Quote(path), output.WithoutPath(err))
}

// A backup writes the script that undoes a plan: it rebuilds each key that the plan writes, and
// deletes each that does not exist yet.
type backup struct {
	exporter
	changer *changer
	pending group // keys that are still to be read
	absent  int
}

// backUp returns nil only when the whole backup is on the disk.
func (c *changer) backUp(ctx context.Context, path string) error {
	s, b := c.session, &backup{changer: c}
	b.deadlines.ways = deadlineWays // They stay on the backend's own clock, where the undo will run.
	var readErr error
	err := save.Backup(path, s.Backend.DB(), func(script *save.Script) error {
		b.script = script
		readErr = withFinderAside(ctx, s, s.Backend.DB(), &Selection{}, func(f *finder) error { return b.write(ctx, f) })
		return readErr
	})
	switch {
	case errors.Is(readErr, session.ErrStopped):
		s.Out.Log("the backup did not finish, so nothing was changed")
		return readErr
	case readErr != nil:
		return readErr
	case err != nil:
		return cannotBackUp(path, err)
	}
	what := prose.Count(b.Count, "key")
	if b.absent > 0 {
		what += ", and " + prose.Count(b.absent, "name") + " not yet in use,"
	}
	s.Out.Note("Backed up " + what + " to " + argv.Quote(path) + ". To undo, :load that file. That overwrites any newer values.")
	return cmp.Or(s.Refresh(), c.finder.session.Refresh()) // A server may have closed an idle connection meanwhile.
}

// write leaves any failure of the file for its owner to report.
func (b *backup) write(ctx context.Context, f *finder) error {
	b.finder, f.failureLead = f, "could not back up"
	resetsIdle, err := b.resetsIdleTimes(ctx)
	if err == nil {
		err = b.readKeys(ctx)
	}
	lost := f.failures
	f.failures = 0
	switch {
	case b.script.Err() != nil:
		return nil
	case err == nil && lost > 0:
		return refuse("could not back up all of %s", prose.Count(lost, "key"))
	case resetsIdle:
		b.changer.touched = time.Now()
	}
	return err
}

// resetsIdleTimes reports whether the backup's reads would count as use, where that matters.
func (b *backup) resetsIdleTimes(ctx context.Context) (bool, error) {
	if b.changer.finder.selection.IdleAbove == nil {
		return false, nil
	}
	answer, err := b.finder.askOne(ctx, argv.Words("CLIENT", "NO-TOUCH", "ON"))
	return err == nil && answer.Text() != "OK", err
}

// readKeys tests the plan's names again before it reads their keys, since a read may reset an idle
// time. It leaves the plan with those that are still selected.
func (b *backup) readKeys(ctx context.Context) error {
	c, p := b.changer, b.changer.plan
	names := p.names
	p.names = newQueue()
	defer names.Close()
	keys := newDistinct(distinctMemory, 0, func(key []byte) error {
		b.pending.add(key)
		if b.pending.isFull() {
			return b.flush(ctx)
		}
		return nil
	})
	defer keys.close()
	progress, total := c.session.Out.StartProgress(), names.records
	defer progress.Stop()
	err := names.inGroups(func(items []*item) error {
		items, err := c.stillSelected(ctx, items)
		for i := 0; i < len(items) && err == nil; i++ {
			err = b.keep(items[i].name, keys)
		}
		if done := total - names.records; progress.IsDue() {
			progress.Draw("backing up · " + progress.Pace(done, float64(done)/float64(total)))
		}
		return err
	})
	if err == nil {
		err = keys.finish()
	}
	if err != nil {
		return err
	}
	return b.flush(ctx)
}

// keep leaves a name in the plan, and adds the keys that its command writes.
func (b *backup) keep(name []byte, keys *distinct) error {
	p := b.changer.plan
	words := p.command(name)
	conduct, known := commands.Describe(words) // A gap may have become an option, such as STORE.
	if !known {
		conduct = p.Conduct
	}
	if reason := whyNoBackup(conduct); reason != "" {
		return refuseBackup(words, reason)
	}
	for _, use := range conduct.Keys {
		if !isWritten(use) {
			continue
		}
		if err := keys.add(words[use.At]); err != nil {
			return err
		}
	}
	return p.names.add(name)
}

// flush writes the pending keys to the script.
func (b *backup) flush(ctx context.Context) error {
	all := b.pending.take()
	existing, err := b.finder.inspect(ctx, slices.Clone(all), []fact{typeFact, sizeFact})
	for len(existing) > 0 && err == nil {
		var n int
		if n, err = b.changer.throttle.take(ctx, b.finder.session.Out, len(existing)); err == nil {
			err = b.copyKeys(ctx, existing[:n])
		}
		existing = existing[n:]
	}
	if err != nil {
		return err
	}
	for _, key := range all {
		if key.gone {
			b.absent++
			b.script.Command("DEL", key.name)
		}
	}
	return b.script.Err()
}

// allowForBackup lowers the idle time that a key must have, if the backup's own reads have reset it.
// The full time was tested before those reads. What is left to test is that none has come after them.
func (c *changer) allowForBackup() {
	if c.touched.IsZero() {
		return
	}
	since := int64(time.Since(c.touched).Seconds()) - 1 // A server counts in whole seconds.
	for i, test := range c.finder.conditions {
		if test.fact == idleFact {
			c.finder.conditions[i].least = max(since, 0)
		}
	}
}
