package highlight

// A Span gives the bytes of an input line from Start to End their style.
type Span struct {
	Start, End int
	Style      Style
	Secret     bool // to be shown as stars
}
