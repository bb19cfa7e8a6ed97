package engine

import "time"

// A Clock is the engine's time, in milliseconds since 1970. It follows its source unless it is
// paused or moved, and it stands still during a command.
type Clock struct {
	source   func() time.Time
	now      time.Time // the source's time for this command; zero until somebody asks
	paused   bool
	lost     time.Duration // spent paused or rewound
	advanced int64         // milliseconds added by Advance
}

// Time returns the time of the command in progress.
func (c *Clock) Time() time.Time {
	t := c.sourceTime().Add(-c.lost)
	return time.UnixMicro(t.UnixMicro() + c.advanced*1000)
}

// Now is Time in milliseconds.
func (c *Clock) Now() int64 { return c.sourceTime().Add(-c.lost).UnixMilli() + c.advanced }

// Passed reports whether a deadline is behind the clock.
func (c *Clock) Passed(deadline int64) bool { return deadline != NoDeadline && deadline < c.Now() }

// Paused reports whether time stands still.
func (c *Clock) Paused() bool { return c.paused }

// Pause stops time.
func (c *Clock) Pause() {
	c.sourceTime()
	c.paused = true
}

// PauseAt stops time at a chosen moment.
func (c *Clock) PauseAt(t time.Time) { *c = Clock{source: c.source, now: t, paused: true} }

// Resume lets time go on from where it was paused.
func (c *Clock) Resume() {
	if c.paused {
		c.lost += c.source().Sub(c.now)
		c.paused = false
		c.tick()
	}
}

// Advance moves time forward.
func (c *Clock) Advance(milliseconds int64) { c.advanced += milliseconds }

// Offset returns how many milliseconds the clock is ahead of its source. Time lost to pauses counts
// in whole seconds, so that a script that pauses the clock keeps its expiry times exactly.
func (c *Clock) Offset() int64 {
	lost := c.lost
	if c.paused {
		lost += c.source().Sub(c.now)
	}
	return c.advanced - lost.Truncate(time.Second).Milliseconds()
}

func (c *Clock) tick() {
	if !c.paused {
		c.now = time.Time{}
	}
}

// sourceTime asks the source once a command at most, and only if the time matters: asking costs
// about as much as a whole SET.
func (c *Clock) sourceTime() time.Time {
	if c.now.IsZero() {
		c.now = c.source()
	}
	return c.now
}
