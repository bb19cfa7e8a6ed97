package job

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/job/save"
	"scansh/repl/session"
)

// ExportOptions say how Export reads and writes.
type ExportOptions struct {
	WithoutTTLs bool
	Rate        int // the most keys in a second; 0 for no limit
}

// Exported says what an export kept, and what it could not.
type Exported struct {
	Count     int
	Noun      string
	Databases []int  // that a whole export has keys of, the lowest first
	Expiring  int    // keys that were saved with a TTL
	Lost      int    // names of which something is missing; each has been named on standard error
	Stale     string // why the keys may be out of date, if they may
}

// Export writes the selection to a script, as commands that rebuild it in whichever database they
// are run. If nothing narrows the selection, it writes every database, each after its SELECT.
func Export(ctx context.Context, s *session.Session, sel *Selection, script *save.Script, options ExportOptions) (Exported, error) {
	e := exporter{ExportOptions: options, script: script, throttle: newThrottle(options.Rate), deadlines: source{ways: deadlineWays}}
	if lab := s.Engine(); lab != nil {
		e.clockOffset = lab.Clock.Offset()
	}
	if !sel.IsEverything() {
		err := e.exportDB(ctx, s, s.Backend.DB(), sel)
		return e.Exported, err
	}
	databases, err := databasesInUse(ctx, s)
	for _, db := range databases {
		if err != nil || script.Err() != nil {
			break
		}
		before := e.Count
		script.Command("SELECT", []byte(strconv.Itoa(db)))
		err = e.exportDB(ctx, s, db, sel)
		if e.Count > before {
			e.Databases = slices.Insert(e.Databases, 0, db)
		}
	}
	return e.Exported, err
}

// exportDB leaves what was lost, and any failure to write, for the file's owner to report.
func (e *exporter) exportDB(ctx context.Context, s *session.Session, db int, sel *Selection) error {
	return withFinderAside(ctx, s, db, sel, func(f *finder) error {
		err := e.export(ctx, f)
		e.Lost += f.failures
		e.Stale = cmp.Or(e.Stale, f.stale)
		f.failures = 0
		f.pointsElsewhere = f.pointsElsewhere && !sel.IsEverything() // That has the other databases too.
		if e.script.Err() != nil {
			return nil
		}
		return err
	})
}

// databasesInUse returns those that hold keys, the highest first. It always ends with database 0, so
// that a load leaves that selected.
func databasesInUse(ctx context.Context, s *session.Session) ([]int, error) {
	databases, keyspaceLine := []int{0}, regexp.MustCompile(`(?m)^db(\d+):`)
	err := withFinderAside(ctx, s, s.Backend.DB(), &Selection{}, func(f *finder) error {
		infos, err := keyspaceInfos(ctx, f.session.Backend)
		for _, line := range keyspaceLine.FindAllStringSubmatch(strings.Join(infos, "\n"), -1) {
			db, _ := strconv.Atoi(line[1])
			databases = append(databases, db)
		}
		return err
	})
	slices.Sort(databases)
	databases = slices.Compact(databases)
	slices.Reverse(databases)
	return databases, err
}

// keyspaceInfos returns INFO keyspace from each primary. A Valkey cluster may have several databases,
// and a node lists only those in which it has keys itself.
func keyspaceInfos(ctx context.Context, b backend.Backend) (infos []string, err error) {
	nodes, err := b.Primaries(ctx)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		nodes = []string{""}
	}
	var refusal error
	receive := func(_ *argv.Line, r *backend.Reply) bool {
		if !strings.Contains(r.Text(), "# Keyspace") {
			refusal = session.Mistakef("cannot list the databases (%s). Add the pattern * to save the selected one", complaint([]byte("INFO"), r.Reader))
		}
		infos = append(infos, r.Text())
		return true
	}
	for _, node := range nodes {
		line := argv.Line{Words: argv.Words("INFO", "keyspace")}
		if err := b.Run(ctx, backend.Batch{Next: backend.Lines(line), Receive: receive, Node: node}); err != nil {
			return nil, err
		}
	}
	return infos, refusal
}
