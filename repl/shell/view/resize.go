package view

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine"
)

// This file adds or deletes a lane's elements until its table resizes itself.

// extraPrefix starts the names that grow adds.
const extraPrefix = "extra:"

var errHeld = errors.New("a resize is being held. :rehash step moves some buckets, and :rehash resume finishes it")

// grow adds elements until the table resizes itself, as other clients' writes would make it.
func (l *lane) grow(ctx context.Context) error {
	shape := l.view().Shape()
	if shape.Resizing() {
		return errHeld
	}
	l.isCounted = false
	number := 0
	next := func() [][]byte {
		for {
			number++
			name := extraPrefix + strconv.Itoa(number)
			if _, found := l.view().Find([]byte(name)); !found {
				return adding(l.scope, name)
			}
		}
	}
	return l.writeUntil(ctx, next, func() bool { return l.size() > shape.Size })
}

func (l *lane) size() int {
	view := l.Engine().View(l.scope)
	return view.Shape().Size
}

// shrink deletes elements until the table resizes itself. The one named spared stays.
func (l *lane) shrink(ctx context.Context, spared []byte) error {
	shape := l.view().Shape()
	if shape.Resizing() {
		return errHeld
	}
	l.isCounted = false
	names := l.deletionOrder(spared)
	next := func() [][]byte {
		if len(names) <= 1 {
			return nil
		}
		name := names[0]
		names = names[1:]
		return deleting(l.scope, name)
	}
	hasShrunk := func() bool { return l.size() < shape.Size }
	if err := l.writeUntil(ctx, next, hasShrunk); err != nil || hasShrunk() {
		return err
	}
	return errors.New("the table cannot get any smaller. g grows it")
}

// deletionOrder returns all names, with those that the walk is about at the end. Within each kind the
// order is scattered, so that the ones left are from all over the table. It is the same in every lane.
func (l *lane) deletionOrder(spared []byte) []string {
	type candidate struct {
		name  string
		order uint64
	}
	scan, _ := commands.ParseScan(l.nextCall())
	view, seed := l.view(), l.Engine().Seed()
	candidates := make([]candidate, 0, view.Len())
	for element := range view.All() {
		name, kind := string(element.Name), uint64(2)
		switch {
		case spared != nil && name == string(spared):
			kind = 3
		case strings.HasPrefix(name, extraPrefix):
			kind = 0
		case !scan.Filter.PassesName(element.Name) || !scan.Filter.PassesType(element.Type):
			kind = 1
		}
		candidates = append(candidates, candidate{name, kind<<32 | seed.Sum(element.Name)>>32}) // no bucket depends on those bits
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.order, b.order) })
	names := make([]string, len(candidates))
	for i, c := range candidates {
		names[i] = c.name
	}
	return names
}

func adding(scope engine.Scope, name string) [][]byte {
	switch scope.Type {
	case engine.Hash:
		return argv.Words("HSET", scope.Key, name, "x")
	case engine.Set:
		return argv.Words("SADD", scope.Key, name)
	case engine.SortedSet:
		return argv.Words("ZADD", scope.Key, "0", name)
	default:
		return argv.Words("SET", name, "x")
	}
}

func deleting(scope engine.Scope, name string) [][]byte {
	switch scope.Type {
	case engine.Hash:
		return argv.Words("HDEL", scope.Key, name)
	case engine.Set:
		return argv.Words("SREM", scope.Key, name)
	case engine.SortedSet:
		return argv.Words("ZREM", scope.Key, name)
	default:
		return argv.Words("DEL", name)
	}
}
