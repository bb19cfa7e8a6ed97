package glob

// An Outcome tells how far a pattern got through a name.
type Outcome struct {
	Matched bool
	Parts   []Part
	// Taken is the span of the name that each part took. After a failure it covers only the parts
	// before Part, in the attempt that got furthest.
	Taken []Span
	// Part indexes the part that failed. It is len(Parts) if every part matched, and then a failure
	// means that some of the name was left over.
	Part int
	// Offset is how much of the name was matched. It includes the start of a Literal that failed.
	Offset int
}

// Trace is Match with an explanation.
func Trace(pattern, name []byte) Outcome {
	var t trail
	o := Outcome{Matched: match(pattern, name, &t), Parts: Parts(pattern)}
	if o.Matched {
		t.furthest = position{len(pattern), len(name)}
	}
	o.Offset = t.furthest.name
	for o.Part < len(o.Parts) && o.Parts[o.Part].End <= t.furthest.pattern {
		o.Part++
	}
	end := o.Offset
	if o.Part < len(o.Parts) {
		// Leave out what the failed part took before it failed.
		for offset := o.Parts[o.Part].Start; offset < t.furthest.pattern; end-- {
			_, offset = literal(pattern, offset)
		}
	}
	o.Taken = t.spans(o.Parts[:o.Part], end)
	return o
}

// Captures returns the span of a matching name that each * takes, in the memory of room. An earlier
// star takes as little as it can.
func Captures(room []Span, pattern, name []byte) []Span {
	t := trail{stars: room[:0]}
	match(pattern, name, &t)
	if len(name) == 0 { // The matcher enters no star for it.
		return append(t.stars, Span{})
	}
	return t.stars
}

// CountStars returns how many * a pattern has, apart from those that are escaped or in a class.
func CountStars(pattern []byte) int { return countStars(Parts(pattern)) }

func countStars(parts []Part) (n int) {
	for _, part := range parts {
		if part.Kind == Star {
			n += part.End - part.Start
		}
	}
	return n
}

// A trail records a match in progress. A nil trail records nothing.
type trail struct {
	furthest position // the furthest into the pattern, and then into the name
	stars    []Span   // of the name, for each * so far
}

func (t *trail) reach(at position) {
	if t != nil && at.pattern >= t.furthest.pattern {
		t.furthest = at
	}
}

func (t *trail) enterStars(count, offset int) {
	for i := 0; t != nil && i < count; i++ {
		t.stars = append(t.stars, Span{offset, offset})
	}
}

func (t *trail) growStar(end int) {
	if t != nil {
		t.stars[len(t.stars)-1].End = end
	}
}

// spans works backwards from where the parts end in the name: all but stars have a fixed width.
func (t *trail) spans(parts []Part, end int) []Span {
	spans := make([]Span, len(parts))
	star := countStars(parts)
	for i := len(parts) - 1; i >= 0; i-- {
		start := end - 1
		switch parts[i].Kind {
		case Star:
			star -= parts[i].End - parts[i].Start
			if start = 0; star < len(t.stars) { // An empty name enters none.
				start = t.stars[star].Start
			}
		case Literal:
			start = end - len(parts[i].Bytes)
		}
		spans[i], end = Span{start, end}, start
	}
	return spans
}
