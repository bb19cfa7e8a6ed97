package repl

import (
	"context"

	"scansh/commands"
	"scansh/engine"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// inspectCommands are the commands that explain. None of them changes anything.
func inspectCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":report", run: (*Shell).report,
			summary: "Audit the latest walk: what came twice, and what never came.",
			example: sampleWalk + ":all\n:report",
		},
		{
			name: ":buckets", syntax: "[key]", max: 1, embeddedOnly: true, run: (*Shell).buckets,
			summary: "Draw the keyspace's table, or a key's, with the cursor on it.",
			example: ":for 1..200 SADD crowd guest:{i}\n:buckets crowd",
		},
		{
			name: ":cursor", syntax: "cursor", min: 1, max: 1, run: (*Shell).cursor,
			summary: "Explain a cursor: its bits, its bucket and what follows it.",
			example: sampleWalk + ":cursor 6",
		},
		{
			name: ":why", syntax: "name", min: 1, max: 1, run: (*Shell).why,
			summary: "Tell why the latest walk did or did not return a name.",
			example: sampleWalk + ":why user:7",
		},
		{
			name: ":match", syntax: "pattern [name]", min: 1, max: 2, run: (*Shell).match,
			summary: "Explain a glob, and where a name stops matching it.",
			example: ":match user:[0-9]* user:x1",
		},
	}
}

func (s *Shell) report(context.Context, request) error {
	w, err := s.latestWalk()
	if err != nil {
		return err
	}
	return s.show(s.painter.Report(w))
}

func (s *Shell) buckets(_ context.Context, r request) error {
	scope := engine.Scope{DB: s.backend.DB()}
	if len(r.args) == 1 {
		k := s.engine.DB(scope.DB).Peek(r.args[0])
		switch scope.Key, scope.Type = string(r.args[0]), k.Type(); scope.Type {
		case engine.None:
			return mistakef("there is no key %s. :buckets alone draws the keyspace", screen.Spell(r.args))
		case engine.String, engine.List:
			return mistakef("%s is a %s, which has no buckets. Name a hash, set or sorted set, or type :buckets alone",
				screen.Spell(r.args), scope.Type)
		case engine.Hash, engine.Set, engine.SortedSet:
		}
	}
	return s.show(s.painter.Buckets(s.engine, scope, s.walks.Over(scope)))
}

func (s *Shell) cursor(_ context.Context, r request) error {
	cursor, ok := commands.ParseCursor(r.args[0])
	if !ok {
		return r.usage()
	}
	if w := s.walks.Latest(); s.server != nil && s.server.IsCluster() && (w == nil || w.Scope.IsKeyspace()) {
		return mistake("a cluster node may keep a slot in its SCAN cursor, so what the bits mean cannot be known from outside")
	}
	var table walk.Table
	if s.engine != nil {
		view := s.engine.DB(s.backend.DB()).View()
		if w := s.walks.Latest(); w != nil && w.Scope.DB == s.backend.DB() {
			if walked := s.engine.View(w.Scope); walked.Shape().Size > 0 {
				view = walked
			}
		}
		table = walk.Table{Shape: view.Shape(), Order: s.engine.Order()}
	}
	return s.show(s.painter.ExplainCursor(cursor, table))
}

func (s *Shell) why(_ context.Context, r request) error {
	w, err := s.latestWalk()
	if err != nil {
		return err
	}
	return s.show(s.painter.Why(w, r.args[0]))
}

func (s *Shell) match(_ context.Context, r request) error {
	var name []byte
	if len(r.args) == 2 {
		name = append([]byte{}, r.args[1]...)
	}
	return s.show(s.painter.ExplainMatch(r.args[0], name))
}
