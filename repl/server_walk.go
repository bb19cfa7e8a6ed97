package repl

import (
	"context"
	"errors"
	"maps"

	"scansh/commands"
	"scansh/commands/remote"
	"scansh/commands/reply"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// A leg is what a walk needs to know of a cursor call, beyond its page.
type leg struct {
	walk.Leg
	survey *remote.Survey // nil if the walk cannot be checked, or need not be
}

// doCursorCall sends a cursor command to the node that its walk has got to, and fills in v.leg.
func (v *server) doCursorCall(ctx context.Context, words [][]byte, out *reply.Buffer) (err error) {
	scan, ok := commands.ParseScan(words)
	if !ok {
		return v.Client.Do(ctx, words, out)
	}
	scope, opens := walk.ScopeOf(&scan, v.DB()), scan.Cursor == 0 && !v.stepping
	open := v.shell.walks.Over(scope)
	if opens || open != nil && open.Finished {
		open = nil
	}
	v.leg = leg{walk.Leg{Resumes: v.stepping}, v.surveys[open]}
	if v.IsCluster() && scope.IsKeyspace() {
		if err := v.chooseNode(ctx, open, opens); err != nil {
			return err
		}
	}
	if err := v.DoOn(ctx, v.leg.Addr, words, out); err != nil {
		return err
	}
	switch page, ok := walk.ReadPage(scan, scope.DB, out.Reader()); {
	case !ok:
	case open != nil && open.Cursor == scan.Cursor:
		err = v.check(ctx, &page, open.Node)
	case opens && v.leg.Nodes != nil:
		err = v.check(ctx, &page, 0)
	case opens:
		v.leg.survey = v.SurveyReached()
	}
	return err
}

// chooseNode picks the primary for a SCAN on a cluster. One that opens a walk surveys them all first.
func (v *server) chooseNode(ctx context.Context, open *walk.Walk, opens bool) (err error) {
	node := 0
	switch {
	case opens:
		if v.leg.survey, err = v.Survey(ctx); err == nil {
			v.leg.Nodes = v.leg.survey.Nodes
		}
	case open != nil:
		v.leg.Nodes, node = open.Nodes, open.Node
	default:
		v.leg.Nodes, err = v.Primaries(ctx)
	}
	if errors.Is(err, remote.ErrNoSlotMap) || err == nil && len(v.leg.Nodes) == 0 {
		v.leg.Nodes, err = []string{v.Addr()}, nil // The call can still be made, though not a whole walk.
	}
	if err == nil {
		v.leg.Addr = v.leg.Nodes[node]
	}
	return err
}

// record adds the latest cursor call to its walk.
func (v *server) record(page *walk.Page, words [][]byte) {
	walks := v.shell.walks
	page.Leg = v.leg.Leg
	if walks.Record(page, words); page.Walk != nil && page.Walk.Calls == 1 {
		maps.DeleteFunc(v.surveys, func(w *walk.Walk, _ *remote.Survey) bool { return walks.Over(w.Scope) != w })
		v.surveys[page.Walk] = v.leg.survey
	}
}

// check looks for a reason to doubt a walk: quickly after each call, and in full after the last.
func (v *server) check(ctx context.Context, page *walk.Page, node int) error {
	survey := v.leg.survey
	if survey == nil {
		if page.Next == 0 {
			v.leg.Doubt = "only " + v.Addr() + " was walked: it would not list the cluster's nodes"
		}
		return nil
	}
	err := v.VerifyReached(survey, node)
	if err == nil && page.Next == 0 && node == len(survey.Nodes)-1 {
		err = v.Verify(ctx, survey)
	}
	if disturbed, ok := errors.AsType[*remote.DisturbedError](err); ok {
		v.leg.Doubt, err = disturbed.Reason, nil
	}
	return err
}

// step marks the cursor calls until done as made by :next, :skip or :all.
func (v *server) step() (done func()) {
	v.stepping = true
	v.progress.start()
	return func() {
		v.stepping = false
		v.progress.erase()
	}
}

// showStep shows progress through a run of empty pages, for which the pretty format prints nothing.
func (v *server) showStep(page *walk.Page) {
	if page.Len > 0 || page.Next == 0 || page.Doubt != "" || page.Previous != nil || !v.shell.isPretty() {
		v.progress.erase()
	} else if v.progress.isDue() {
		v.progress.draw("scanning · " + screen.Count(page.Walk.Calls, "call") + " · " + screen.Position(page.Next, page.Walk.Node, page.Nodes))
	}
}
