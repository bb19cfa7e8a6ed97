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
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/walk"
)

// A lane is one copy of the data, with its walk. To compare two orders, the view has two lanes.
type lane struct {
	*sandbox
	scope  engine.Scope
	first  [][]byte // the call that starts a walk if there is none
	census census
	isKept bool     // the census is up to date
	pages  int      // how many the walk has had here
	page   []string // the names on the latest page, unless there were too many
	paged  int      // how many names it had
}

// mostPaged is how many of a page's names are worth keeping for a caption.
const mostPaged = 40

func (l *lane) walk() *walk.Walk { return l.Walks.Over(l.scope) }

func (l *lane) view() *engine.View { return new(l.Engine().View(l.scope)) }

func (l *lane) marker() *walk.Marker { return walk.NewMarker(l.Engine(), l.scope, l.walk()) }

func (l *lane) isFinished() bool { return l.walk() != nil && l.walk().Finished }

// count returns the lane's census.
func (l *lane) count() *census {
	if !l.isKept {
		l.census, l.isKept = takeCensus(l.Engine(), l.scope, l.walk()), true
	}
	return &l.census
}

// find returns the key with a name. A nil name is that of no key.
func (l *lane) find(name []byte) (_ key, found bool) {
	element, found := l.view().Find(name)
	if !found || name == nil {
		return key{}, false
	}
	k := keyOf(l.marker(), element)
	k.name = string(name)
	return k, true
}

// nextCall returns the words of the call that continues the walk or, after its end, starts it again.
func (l *lane) nextCall() [][]byte {
	if w := l.walk(); w != nil {
		return w.NextCall()
	}
	return l.first
}

// startingCall returns nextCall with a cursor of 0.
func (l *lane) startingCall() [][]byte {
	words := slices.Clone(l.nextCall())
	scan, _ := commands.ParseScan(words)
	words[scan.CursorAt()] = []byte("0")
	return words
}

// advance makes up to n calls, and stops at the end of the walk.
func (l *lane) advance(ctx context.Context, n int) error {
	for i := 0; i < n && !l.isFinished(); i++ {
		if err := l.callAndCount(ctx, l.nextCall()); err != nil {
			return err
		}
	}
	if l.isKept {
		l.census.noteState(l.Engine(), l.scope, l.walk())
		l.census.remark(l.view(), l.marker())
	}
	return nil
}

// callAndCount makes a call. In the middle of a walk, only the elements that the call takes from their
// buckets can change their marks, so a large table's census is mended and not taken again.
func (l *lane) callAndCount(ctx context.Context, words [][]byte) error {
	view := l.view()
	if !l.isKept || l.walk() == nil || view.Len() <= smallSize || view.Shape().Resizing() {
		l.isKept = false
		return l.scan(ctx, words)
	}
	scan, _ := commands.ParseScan(words)
	marker, wasForgetful := l.marker(), l.walk().Forgetful()
	var taken []engine.Element
	view.Page(scan.Cursor, scan.Count).Each(func(element engine.Element) {
		l.census.leave(marker, element)
		taken = append(taken, element)
	})
	err := l.scan(ctx, words)
	hasExpired := l.view().Len() != l.census.count
	if err != nil || l.isFinished() || hasExpired || l.walk().Forgetful() != wasForgetful {
		l.isKept = false
		return err
	}
	for _, element := range taken {
		l.census.enter(marker, element)
	}
	return nil
}

// NotePage keeps what a caption needs of a page.
func (l *lane) NotePage(page *walk.Page) {
	if page.Walk == nil || page.Scope != l.scope {
		return
	}
	l.pages++
	l.page, l.paged = nil, page.Len
	if page.Len <= mostPaged {
		for item := range page.Items() {
			l.page = append(l.page, string(item.Name))
		}
	}
}

// NoteReply completes session.Observer.
func (*lane) NoteReply(reply.Reader) {}

// restart begins the walk again.
func (l *lane) restart(ctx context.Context) error {
	l.isKept = false
	return l.scan(ctx, l.startingCall())
}

// extraPrefix starts the names that grow adds.
const extraPrefix = "extra:"

var errHeld = errors.New("a resize is being held. :rehash step moves some buckets, and :rehash resume finishes it")

// grow adds elements until the table resizes itself, as other clients' writes would make it.
func (l *lane) grow(ctx context.Context) error {
	shape := l.view().Shape()
	if shape.Resizing() {
		return errHeld
	}
	l.isKept = false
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
	l.isKept = false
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

// startingCallFor returns a first call whose walk takes enough calls to watch, and no more.
func startingCallFor(scope engine.Scope, elements int) [][]byte {
	const calls, largest = 6, 10_000
	count := 1
	for unit := 1; unit <= largest; unit *= 10 {
		for _, round := range []int{unit, 2 * unit, 5 * unit} {
			if round <= min(elements/calls, largest) {
				count = round
			}
		}
	}
	words := []string{scope.Type.Facts().Scan}
	if !scope.IsKeyspace() {
		words = append(words, scope.Key)
	}
	return argv.Words(append(words, "0", "COUNT", strconv.Itoa(count))...)
}
