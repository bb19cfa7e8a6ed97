package walk

import "strconv"

// A Cursor is opaque text. It goes back to the server as it came, and is read as a number only to explain it.
type Cursor string

// Zero starts a walk, and ends it.
const Zero Cursor = "0"

// Number returns the cursor's value, or 0 if it is not a number as Redis writes one.
func (c Cursor) Number() uint64 {
	n, err := strconv.ParseUint(string(c), 10, 64)
	if err != nil || c[0] == '0' {
		return 0
	}
	return n
}

// IsNumber reports whether the cursor is a number as Redis writes one.
func (c Cursor) IsNumber() bool { return c == Zero || c.Number() != 0 }
