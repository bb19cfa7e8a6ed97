package session

import "time"

// A Pacer keeps an interval between the end of one command and the start of the next.
// A nil Pacer keeps none.
type Pacer struct {
	interval time.Duration
	due      time.Time
}

// NewPacer returns a pacer, which is nil for an interval of 0.
func NewPacer(interval time.Duration) *Pacer {
	if interval == 0 {
		return nil
	}
	return &Pacer{interval: interval}
}

// Restart begins the interval.
func (p *Pacer) Restart() {
	if p != nil {
		p.due = time.Now().Add(p.interval)
	}
}

func (p *Pacer) remaining() time.Duration {
	if p == nil {
		return 0
	}
	return time.Until(p.due)
}
