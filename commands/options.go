package commands

// options are the words of a call that are still to be read.
type options [][]byte

func (o options) more() bool { return len(o) > 0 }

// take reads keyword if it comes next, with at least this many words after it.
func (o *options) take(keyword string, values int) bool {
	found := len(*o) > values && Is((*o)[0], keyword)
	if found {
		o.next()
	}
	return found
}

func (o *options) next() []byte {
	word := (*o)[0]
	*o = (*o)[1:]
	return word
}

// end refuses any word that is left.
func (o options) end() {
	if o.more() {
		fail(errSyntax)
	}
}

// choice returns the position of word among keywords, one of which it must be.
func choice(word []byte, keywords ...string) int {
	for i, keyword := range keywords {
		if Is(word, keyword) {
			return i
		}
	}
	panic(errSyntax)
}
