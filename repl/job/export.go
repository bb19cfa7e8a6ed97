package job

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/save"
	"scansh/repl/session"
)

// Exported says what an export kept, and what it could not.
type Exported struct {
	Count int
	Noun  string
	Lost  int // keys of which something is missing; each has been named on standard error
}

// Export writes the selection to a script, as commands that rebuild it in whichever database they
// are run. If nothing narrows the selection, it writes every database, each after its SELECT.
func Export(ctx context.Context, s *session.Session, sel *Selection, script *save.Script) (Exported, error) {
	e := exporter{script: script}
	if lab := s.Engine(); lab != nil {
		e.clockOffset = lab.Clock.Offset()
	}
	exportDB := func(db int) error {
		return withFinderAside(ctx, s, db, sel, func(f *finder) error {
			err := e.export(ctx, f)
			if script.Err() != nil { // The file's owner reports that.
				return nil
			}
			return err
		})
	}
	if !sel.IsEverything() {
		err := exportDB(s.Backend.DB())
		return e.Exported, err
	}
	databases, err := databasesInUse(ctx, s)
	for _, db := range databases {
		if err == nil && script.Err() == nil {
			script.Command("SELECT", []byte(strconv.Itoa(db)))
			err = exportDB(db)
		}
	}
	return e.Exported, err
}

var keyspaceLine = regexp.MustCompile(`(?m)^db(\d+):`)

// databasesInUse returns those that hold keys, the highest first. It always ends with database 0, so
// that a load leaves that selected.
func databasesInUse(ctx context.Context, s *session.Session) ([]int, error) {
	databases := []int{0}
	err := withFinderAside(ctx, s, s.Backend.DB(), &Selection{}, func(f *finder) error {
		return ask(ctx, f.asker, []string{"keyspace"}, lookup[string]{
			words: func(dst [][]byte, section string) [][]byte { return append(dst, argv.Words("INFO", section)...) },
			take: func(_ string, r reply.Reader) error {
				if r.IsError() {
					return session.Mistakef("cannot list the databases (%s). Add the pattern * to save the selected one", r.Text())
				}
				for _, line := range keyspaceLine.FindAllStringSubmatch(r.Text(), -1) {
					db, _ := strconv.Atoi(line[1])
					databases = append(databases, db)
				}
				return nil
			},
		})
	})
	slices.Sort(databases)
	databases = slices.Compact(databases)
	slices.Reverse(databases)
	return databases, err
}
