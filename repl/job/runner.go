package job

import (
	"context"
	"errors"

	"scansh/commands/reply"
	"scansh/highlight"
)

// A runner pipelines the commands of :each. Its window of commands starts at one, and grows while all is well.
type runner struct {
	*ledger
	finder   *finder
	throttle *throttle

	window, largest int
	column          int // the width of the names that are printed

	// Replies that hold data take the server's memory until they are read.
	sawBrief  bool
	dataBytes int64
	dataCount int64
}

// errRefused ends a job whose ledger has the command that failed.
var errRefused = errors.New("a command of the job failed")

func newRunner(l *ledger, f *finder, rate int) *runner {
	r := &runner{ledger: l, finder: f, throttle: newThrottle(rate), window: 1, largest: largestGroup}
	if l.session.StopOnError || l.session.Pacer != nil {
		r.largest = 1
	}
	return r
}

// inWindows gives send the items, as many at a time as may be under way.
func (r *runner) inWindows(ctx context.Context, items []*item, send func([]*item) error) error {
	const growth, widestColumn = 4, 40
	for _, it := range items[:min(len(items), 100)] {
		r.column = max(r.column, highlight.Width(highlight.ClipName(it.name, widestColumn)))
	}
	for sized := false; len(items) > 0; r.window = min(r.window*growth, r.largest) {
		n := min(r.window, len(items))
		if n > 1 && r.mayBringData() {
			if !sized {
				if err := r.finder.lookUp(ctx, items, sizeFact); err != nil {
					return err
				}
				sized = true
			}
			n = withinBudget(r.finder.replyBudget(), items[:n], r.cost)
		}
		if err := r.session.Proceed(ctx); err != nil {
			return err
		}
		n, err := r.throttle.take(ctx, r.session.Out, n)
		if err == nil {
			err = send(items[:n])
		}
		if err != nil {
			return err
		}
		if r.failed != nil {
			return errRefused
		}
		items = items[n:]
	}
	return nil
}

// mayBringData is true until the replies have shown that the command answers with a number or a status.
func (r *runner) mayBringData() bool {
	return (r.dataCount > 0 || !r.sawBrief) && r.session.Backend.About().Remote
}

// cost estimates a reply by its item's size, and by the replies so far: the command may read another key.
func (r *runner) cost(it *item) int64 {
	if r.dataCount == 0 {
		return it.sizeOrGuess()
	}
	return max(it.size(), r.dataBytes/r.dataCount)
}

// gauge notes the size of a reply, and reports whether it is only a number or a status.
func (r *runner) gauge(answer reply.Reader) (isBrief bool) {
	switch answer.Peek().Kind {
	case reply.Status, reply.Int, reply.Double, reply.BigNumber, reply.Bool:
		r.sawBrief = true
		return true
	case reply.Error, reply.Null:
	default:
		r.dataBytes += int64(len(answer))
		r.dataCount++
	}
	return false
}

func (r *runner) print(it *item, words [][]byte, answer reply.Reader) {
	r.session.Out.Listing().NamedReply(it.name, r.column, words, answer)
}
