package reply

// These take a whole reply apart. The empty Reader stands for a part that is missing, so calls can
// be chained on a reply of unknown shape.

// Text returns a plain value as a string, and "" for anything else.
func (r Reader) Text() string {
	if len(r) == 0 {
		return ""
	}
	return string(r.Peek().Text)
}

// Values returns what an aggregate holds, and nothing for anything else.
func (r Reader) Values() []Reader {
	if len(r) == 0 {
		return nil
	}
	values := make([]Reader, r.Next().Len)
	for i := range values {
		values[i] = r.Value()
	}
	return values
}

// Fields returns the values of a map by name. RESP2 sends a map as a flat array.
func (r Reader) Fields() map[string]Reader {
	fields := map[string]Reader{}
	for pairs := r.Values(); len(pairs) >= 2; pairs = pairs[2:] {
		fields[pairs[0].Text()] = pairs[1]
	}
	return fields
}

// Page returns the two parts of the reply to a cursor command. ok is false for any other reply.
func (r Reader) Page() (cursor []byte, items Reader, ok bool) {
	if len(r) == 0 {
		return nil, nil, false
	}
	if outer := r.Next(); outer.Kind != Array || outer.Len != 2 {
		return nil, nil, false
	}
	first := r.Next()
	if first.Kind.IsAggregate() || !r.Peek().Kind.IsAggregate() {
		return nil, nil, false
	}
	return first.Text, r, true
}
