package prose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/session/walk"
)

// nodeOf names the node of a cluster that a page came from.
func nodeOf(page *walk.Page) string {
	return fmt.Sprintf("node %d of %d", slices.Index(page.Place.Nodes, page.Addr)+1, len(page.Place.Nodes))
}

// NodeDone says, in plain text, that a page brought one node of a cluster to cursor 0.
func NodeDone(page *walk.Page) string {
	state := "NOT FINISHED; :all or --scan covers every primary"
	if page.Walk != nil && page.Walk.Finished {
		state = "FINISHED"
	}
	return fmt.Sprintf("%s: %s done, %s", page.Addr, nodeOf(page), state)
}

// WalkPosition returns what a page shows of how far its walk has got, each part after a dot.
func WalkPosition(page *walk.Page) (text string) {
	if page.Addr != "" {
		text += " · " + nodeOf(page)
	}
	if page.InSlot != nil {
		text += " · slot " + strconv.Itoa(page.InSlot.Slot)
	}
	if share, known := page.Share(); known {
		text += " · " + percent(share)
	}
	return text
}

// incomplete returns the last lines under a walk that something on the server disturbed.
func (p *Painter) incomplete(w *walk.Walk) string {
	return p.Wrap("", p.Bad.Paint("NOT COMPLETE")+" · "+doubt(w)+" · "+p.Command.Paint(highlight.Clip(argv.Spell(w.NextCall()), longestMention))+" starts again")
}

// route adds to a report what is known of the servers that a walk visited.
func (s *sheet) route(w *walk.Walk) {
	switch nodes := plain(strings.Join(w.Place.Nodes, ", ")); {
	case w.Doubt != "":
		s.bad("%s", doubt(w))
	case w.Place.Nodes == nil:
	case w.Finished && slices.ContainsFunc(w.Place.Before, func(node backend.NodeState) bool { return node.Replica }):
		s.good("every primary or its replica was walked, and no slot moved meanwhile: %s", nodes)
	case w.Finished:
		s.good("every primary was walked, and no slot moved meanwhile: %s", nodes)
	default:
		s.open("%d of %d primaries walked so far: %s", w.Place.Done, len(w.Place.Nodes), nodes)
	}
}

func doubt(w *walk.Walk) string {
	return fmt.Sprintf("%s, so %ss may have been missed", plain(w.Doubt), Noun(w.Scope))
}
