package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"scansh/commands"
	"scansh/engine"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
	"scansh/repl/session"
)

// A finder finds what a selection chooses.
type finder struct {
	*inspector
	selection  *Selection
	conditions []condition

	repeats bool // a name that the server returns twice may be found twice, which saves remembering them all
	byPage  bool // items are passed on after each page, and not gathered into large groups
	inBulk  bool // they are gathered even if they need no lookup, since the visitor has its own to make
	sample  keySample
	inKey   *value // what --in names; nil for keys
	seen    int    // names that the scan has returned so far
	found   int    // and of those, selected
	stale   string // why the names may be out of date, if they may

	pointsElsewhere bool // the job ends by saying which other databases hold keys

	failures    int    // names for which the job could not be done
	failureLead string // what is said before each
	sizeless    int    // selected names whose size is unknown
	sizeTrouble string // and why
}

// withFinder does work with a finder, and reports what ends it early. The work must read no values.
func withFinder(ctx context.Context, s *session.Session, sel *Selection, work func(*finder) error) error {
	if sel.In != nil || sel.Contains != nil { // Even scanning a key counts as using it.
		return withFinderAside(ctx, s, s.Backend.DB(), sel, work)
	}
	return runFinder(ctx, s, sel, work)
}

// withFinderAside is withFinder in a second session on database db, where reading a value changes nothing.
func withFinderAside(ctx context.Context, s *session.Session, db int, sel *Selection, work func(*finder) error) error {
	aside := *s
	aside.Workspace = session.NewWorkspace(s.Backend.Aside(db))
	defer aside.Backend.Close()
	return runFinder(ctx, &aside, sel, work)
}

func runFinder(ctx context.Context, s *session.Session, sel *Selection, work func(*finder) error) error {
	f := &finder{selection: sel, conditions: sel.conditions(), failureLead: "skipped"}
	f.inspector = newKeyInspector(&asker{session: s}, sel.ttlWays())
	err := f.check()
	if err == nil && sel.In != nil {
		err = f.lookInside(ctx, *sel.In)
	}
	if err == nil {
		err = work(f)
	}
	if err == nil && f.pointsElsewhere {
		f.noteOtherDatabases(ctx)
	}
	if err == nil && f.failures > 0 {
		return s.Abort("the job is NOT COMPLETE: it left out " + prose.Count(f.failures, f.noun()) + ", and did the rest")
	}
	_, isMistake := errors.AsType[session.Mistake](err)
	if err == nil || isMistake || errors.Is(err, session.ErrStopped) {
		return err
	}
	return s.Report(err)
}

// check refuses a selection that cannot be judged here.
func (f *finder) check() error {
	sel, about := f.selection, f.session.Backend.About()
	switch {
	case f.session.Backend.InTransaction():
		return f.session.OutsideTransaction()
	case sel.IdleAbove != nil && !about.Remote:
		return session.Mistake("--idle-above needs a real server: the embedded engine keeps no idle times")
	case sel.IdleAbove != nil && !about.IdleTimes:
		return session.Mistakef("--idle-above needs a primary, and %s is not known to be one. On a replica, a key that is in use looks idle", about.Addr)
	case sel.NoTTL && (sel.TTLBelow != nil || sel.TTLAbove != nil):
		return session.Mistake("--no-ttl cannot be used with --ttl-below or --ttl-above, which choose only what expires")
	case sel.In != nil && (sel.Type != nil || sel.IdleAbove != nil):
		return session.Mistake("--type and --idle-above are about keys, so they cannot be used with --in")
	}
	return nil
}

// lookInside turns the finder from keys to the elements of one.
func (f *finder) lookInside(ctx context.Context, name string) (err error) {
	key := &item{name: []byte(name)}
	if err := f.lookUp(ctx, []*item{key}, sizeFact, typeFact); err != nil {
		return err
	}
	t := engine.TypeNamed(key.typeName)
	switch {
	case key.gone: // It is scanned all the same, since a server that has not synced lacks every key.
		t = engine.Hash
	case !key.findings[typeFact].known:
		return fmt.Errorf("cannot read the type of %s: %s", highlight.Mention(name), key.trouble)
	case t == engine.None || t.Facts().Scan == "":
		return session.Mistakef("--in needs a hash, set or sorted set, but %s is a %s", highlight.Mention(name), key.typeName)
	}
	f.inKey = newValue(key)
	err = measure(ctx, f.asker, []*value{f.inKey})
	var ttlWays []way
	if err == nil && t == engine.Hash {
		ttlWays, err = fieldWays(ctx, f.asker, key.name, f.selection.ttlWays())
	}
	f.inspector = newElementInspector(f.asker, name, t, ttlWays)
	return err
}

// noun is what the items are called.
func (f *finder) noun() string { return f.inType.Facts().Element }

// find shows visit the selected items, some at a time, with the wanted facts. They are valid until it returns.
func (f *finder) find(ctx context.Context, wanted []fact, visit func([]*item) error) error {
	if f.selection.Limit > 0 && f.sample.Share > 0 {
		return session.Mistake("--limit and --sample cannot be used together")
	}
	f.session.Backend.PreferReplicas(true) // No job writes before this is over.
	defer f.session.Backend.PreferReplicas(false)
	var pending group
	flush := func() error {
		if err := backend.Ended(ctx); err != nil {
			return err
		}
		items, err := f.inspect(ctx, pending.take(), wanted)
		if err != nil || len(items) == 0 {
			return err
		}
		return f.passOn(items, visit)
	}
	add := func(name []byte) error {
		pending.add(name)
		if pending.isFull() {
			return flush()
		}
		return nil
	}
	cannotRepeat := f.session.Backend.About().Still && f.sample.Share == 0
	once := newRepeatFilter(f.repeats || cannotRepeat, add)
	defer once.close()
	isFree := len(wanted)+len(f.conditions) == 0 && f.selection.Contains == nil && !f.inBulk // With nothing to look up, there is no gain in waiting.
	err := f.scan(ctx, func(page *backend.Page, scan *commands.Scan) error {
		f.sample.notePage(page)
		f.stale = cmp.Or(f.stale, page.Stale)
		add, err := once.adderFor(page)
		if err == nil {
			err = f.addNames(page, scan, add)
		}
		if err != nil {
			return err
		}
		if isFree || f.byPage || pending.isStale() {
			return flush()
		}
		return nil
	})
	if err == nil {
		err = once.finish()
	}
	if _, isIncomplete := errors.AsType[*incompleteError](err); isIncomplete {
		_ = flush() // A listing shows what it has found, if it still can.
	} else if err == nil {
		err = flush()
		foundNothing := f.found == 0 && (f.selection.In == nil || f.seen == 0)
		f.pointsElsewhere = foundNothing || f.selection.In == nil && f.selection.Contains != nil // A search may be for an erasure.
		f.noteOddType()
		f.noteOddPattern()
	}
	if errors.Is(err, errLimitReached) {
		return nil
	}
	return f.explainStop(err)
}

var errLimitReached = errors.New("the selection wants no more")

// passOn gives visit as many of the items as --limit has room for.
func (f *finder) passOn(items []*item, visit func([]*item) error) error {
	limit := f.selection.Limit
	if limit > 0 {
		items = items[:min(len(items), limit-f.found)]
	}
	f.found += len(items)
	err := visit(items)
	if err == nil && f.found == limit {
		return errLimitReached
	}
	return err
}

// noteOddPattern gives a person whose pattern matched nothing the note that a scan would.
func (f *finder) noteOddPattern() {
	out, pattern := f.session.Out, f.selection.Pattern
	if pattern == nil || f.seen > 0 || !out.ShowsProse() {
		return
	}
	if note := prose.PatternNote([]byte(*pattern)); note != "" {
		out.Note(note)
	}
}

// noteOddType explains finding nothing of a type that is most likely misspelt. It could be a module's.
func (f *finder) noteOddType() {
	if name := f.selection.Type; name != nil && f.seen == 0 && engine.TypeNamed(*name) == engine.None {
		var usual []string
		for _, t := range engine.Types() {
			usual = append(usual, t.String())
		}
		f.session.Out.Note(fmt.Sprintf("No key has the type %s. The usual types are %s.", highlight.Mention(*name), strings.Join(usual, ", ")))
	}
}
