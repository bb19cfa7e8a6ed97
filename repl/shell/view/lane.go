package view

import (
	"context"
	"slices"
	"strconv"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/repl/output/picture"
	"scansh/repl/session/walk"
)

// A lane is one copy of the data, with its walk. To compare two orders, the view has two lanes.
type lane struct {
	*sandbox
	scope     engine.Scope
	first     [][]byte // the call that starts a walk if there is none
	census    picture.Census
	isCounted bool     // the census is up to date
	pages     int      // how many the walk has had here
	page      []string // the names on the latest page, unless there were too many
	paged     int      // how many names it had
}

// smallSize is the most elements in a table that is counted afresh after each step.
const smallSize = 4096

// mostPaged is how many of a page's names are worth keeping for a caption.
const mostPaged = 40

func (l *lane) walk() *walk.Walk { return l.Walks.Over(l.scope) }

func (l *lane) view() *engine.View { return new(l.Engine().View(l.scope)) }

func (l *lane) marker() *walk.Marker { return walk.NewMarker(l.Engine(), l.scope, l.walk()) }

func (l *lane) isFinished() bool { return l.walk() != nil && l.walk().Finished }

// count returns the lane's census.
func (l *lane) count() *picture.Census {
	if !l.isCounted {
		l.census, l.isCounted = picture.TakeCensus(l.Engine(), l.scope, l.walk()), true
	}
	return &l.census
}

// find returns the key with a name. A nil name is that of no key.
func (l *lane) find(name []byte) (_ picture.Key, found bool) {
	element, found := l.view().Find(name)
	if !found || name == nil {
		return picture.Key{}, false
	}
	k := picture.KeyOf(l.marker(), element)
	k.Name = string(name)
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
	if l.isCounted {
		l.census.NoteState(l.Engine(), l.scope, l.walk())
		l.census.UpdateMarks(l.view(), l.marker())
	}
	return nil
}

// callAndCount makes a call. In the middle of a walk, only the elements that the call takes from their
// buckets can change their marks, so a large table's census is updated and not taken again.
func (l *lane) callAndCount(ctx context.Context, words [][]byte) error {
	view := l.view()
	if !l.isCounted || l.walk() == nil || view.Len() <= smallSize || view.Shape().Resizing() {
		l.isCounted = false
		return l.scan(ctx, words)
	}
	scan, _ := commands.ParseScan(words)
	marker, wasForgetful := l.marker(), l.walk().Forgetful()
	var taken []engine.Element
	view.Page(scan.Cursor, scan.Count).Each(func(element engine.Element) {
		l.census.Leave(marker, element)
		taken = append(taken, element)
	})
	err := l.scan(ctx, words)
	hasExpired := l.view().Len() != l.census.Count
	if err != nil || l.isFinished() || hasExpired || l.walk().Forgetful() != wasForgetful {
		l.isCounted = false
		return err
	}
	for _, element := range taken {
		l.census.Enter(marker, element)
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
	l.isCounted = false
	return l.scan(ctx, l.startingCall())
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
