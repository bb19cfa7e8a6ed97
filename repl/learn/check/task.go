package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"scansh/engine"
	"scansh/highlight"
)

// Options fit a check to a program that was not written for it. The zero value is the default check.
type Options struct {
	Pattern *string  // that the program has built in
	DB      int      // that it selects
	Type    *string  // of the keys that it keeps to; for Fields, of the key that it walks
	Cluster bool     // it uses a cluster client
	Skip    []string // the names of scenarios
}

// A task is an exercise with its options, read and checked.
type task struct {
	exercise Exercise
	scope    engine.Scope // what the program walks
	keyType  engine.Type  // the only type of key that it is after, or None
	own      *naming      // for its own pattern, if it has one
	cluster  bool
	skip     []string
}

func newTask(exercise Exercise, o Options) (*task, error) {
	t := &task{exercise: exercise, scope: engine.Scope{DB: o.DB}, cluster: o.Cluster, skip: o.Skip}
	switch {
	case o.DB < 0 || o.DB >= engine.Databases:
		return nil, fmt.Errorf("-n: a check has databases 0 to %d", engine.Databases-1)
	case o.DB != 0 && o.Cluster:
		return nil, errors.New("-n: a cluster has only database 0")
	}
	if err := cmp.Or(t.setType(o.Type), t.setPattern(o.Pattern)); err != nil {
		return nil, err
	}
	return t, t.vetSkips()
}

func (t *task) setType(name *string) error {
	named := engine.None
	if name != nil {
		if named = engine.TypeNamed(*name); named == engine.None {
			return errors.New("--type: give string, hash, set, zset, list or stream")
		}
	}
	if t.exercise != Fields {
		t.keyType = named
		return nil
	}
	t.scope.Type = cmp.Or(named, engine.Hash)
	t.scope.Key = prefix + t.scope.Type.String()
	if t.command() == "" {
		return errors.New("--type: for fields, give hash, set or zset")
	}
	return nil
}

func (t *task) setPattern(pattern *string) (err error) {
	if pattern != nil {
		t.own, err = namingFor(*pattern)
	}
	return err
}

func (t *task) vetSkips() error {
	for _, name := range t.skip {
		if !slices.ContainsFunc(scenarios, func(s *scenario) bool { return s.name == name }) {
			return fmt.Errorf("--skip: no scenario is called %s. Give a name that a check prints, such as 'cursors above 2^63'", highlight.Mention(name))
		}
	}
	if !slices.ContainsFunc(t.scenarios(), func(s *scenario) bool { return !s.onlyWarns && !t.skips(s) }) {
		return errors.New("--skip leaves nothing to check")
	}
	return nil
}

func (t *task) skips(s *scenario) bool { return slices.Contains(t.skip, s.name) }

// scenarios returns those that apply. A program with its own pattern takes no prefix from us.
func (t *task) scenarios() []*scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario) bool {
		return s.keysOnly && t.exercise == Fields || s.naming != nil && t.own != nil
	})
}

// noun is what the program walks over.
func (t *task) noun() string { return t.scope.Type.Facts().Element }

// command is the cursor command that it must use.
func (t *task) command() string { return t.scope.Type.Facts().Scan }

// shares returns among how many nodes the names are divided. One key's elements are all on one.
func (t *task) shares() int {
	if t.cluster && t.scope.IsKeyspace() {
		return primaries
	}
	return 1
}
