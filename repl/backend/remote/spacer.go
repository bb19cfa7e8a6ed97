package remote

import (
	"io"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// A spacer is to a pipeline what a pace is to a scan. While it is on, it passes on about as many
// commands in a millisecond as a server can run in that time. Their bytes stand for their cost.
type spacer struct {
	to      io.Writer
	limiter *rate.Limiter
	isOn    atomic.Bool
}

// bytesPerMillisecond is about a thousand commands with one key each.
const bytesPerMillisecond = 36 << 10

func newSpacer(to io.Writer) *spacer {
	return &spacer{to: to, limiter: rate.NewLimiter(1000*bytesPerMillisecond, bytesPerMillisecond)}
}

// setOn may be called during a Write.
func (s *spacer) setOn(isOn bool) {
	if s.isOn.Load() != isOn { // A store for each command would be slow.
		s.isOn.Store(isOn)
	}
}

func (s *spacer) Write(p []byte) (written int, _ error) {
	if !s.isOn.Load() {
		return s.to.Write(p)
	}
	for chunk := range slices.Chunk(p, bytesPerMillisecond/4) {
		time.Sleep(s.limiter.ReserveN(time.Now(), len(chunk)).Delay())
		n, err := s.to.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
