package job

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/time/rate"

	"scansh/repl/backend"
	"scansh/repl/output"
)

// A throttle spreads commands evenly over time. A nil one holds nothing back.
type throttle struct {
	limiter *rate.Limiter
	started bool
}

func newThrottle(perSecond int) *throttle {
	if perSecond == 0 {
		return nil
	}
	// Turns that fall due during a round trip go out together, but a long stall is not made up for.
	burst := perSecond/4 + 1
	limiter := rate.NewLimiter(rate.Limit(perSecond), burst)
	return &throttle{limiter: limiter}
}

// take waits for the next command's turn, and returns how many have theirs by then, up to most.
func (t *throttle) take(ctx context.Context, out *output.Output, most int) (int, error) {
	if t == nil {
		return most, nil
	}
	if !t.started { // The limiter starts with a whole burst saved up.
		t.started = true
		t.limiter.AllowN(time.Now(), t.limiter.Burst()-1)
	}
	if err := out.Flush(); err != nil {
		return 0, err
	}
	if err := t.limiter.Wait(ctx); err != nil {
		return 0, cmp.Or(backend.Ended(ctx), err)
	}
	more := max(0, min(most-1, int(t.limiter.Tokens())))
	t.limiter.AllowN(time.Now(), more)
	return 1 + more, nil
}
