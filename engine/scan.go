package engine

import (
	"bytes"

	"scansh/engine/dict"
	"scansh/engine/glob"
)

// A Filter is the MATCH and TYPE options of a call. The zero Filter passes everything.
type Filter struct {
	Pattern           []byte
	Type              Type // None if the option names no type that exists, and then nothing passes
	ByPattern, ByType bool
}

// PassesName reports whether MATCH lets a name through.
func (f *Filter) PassesName(name []byte) bool { return !f.ByPattern || glob.Match(f.Pattern, name) }

// PassesType reports whether TYPE lets a key of this type through.
func (f *Filter) PassesType(t Type) bool { return !f.ByType || t == f.Type }

// Equal reports whether two filters have the same options.
func (f *Filter) Equal(other *Filter) bool {
	return f.ByPattern == other.ByPattern && f.ByType == other.ByType &&
		f.Type == other.Type && bytes.Equal(f.Pattern, other.Pattern)
}

// A ScanTrace tells what a call did that its reply does not show.
type ScanTrace struct {
	Shape    dict.Shape // of the table; its size is 0 if there is none
	Examined int        // elements taken from their buckets, before any was dropped
	Expired  int
}

// A Page is what one call takes from the buckets that it visits, before any filter.
type Page struct {
	Next uint64 // the cursor to go on from
	view *View
	refs []dict.Ref
}

// Page finds the elements of one call. A collection with no table comes whole, whatever the cursor
// and count. The page is valid until the next call of Page, or any change.
func (v *View) Page(cursor uint64, count int64) Page {
	p, e := Page{view: v}, v.collection.db.engine
	if table := v.table(); table != nil {
		var ignore func(dict.Ref) bool
		if v.collection.isTimed() && e.Model() == dict.Valkey { // Its expired fields do not use up COUNT.
			ignore = func(ref dict.Ref) bool { return v.elementAt(ref).Expired }
		}
		p.Next, e.found = table.ScanIgnoring(ignore, cursor, count, e.found[:0])
		p.refs = e.found
	}
	return p
}

// Each shows every element of the page to visit.
func (p Page) Each(visit func(Element)) {
	if p.view.table() == nil {
		for s := range p.view.collection.packing().spans() {
			visit(p.view.element(s.name, s.value))
		}
	}
	for _, ref := range p.refs {
		visit(p.view.elementAt(ref))
	}
}

// Serve completes the call: it gives emit what passes the filter, removes the expired keys that
// passed MATCH (in Valkey, TYPE too), and leaves a trace in the engine's LastScan. Expired fields stay.
func (p Page) Serve(filter *Filter, emit func(Element)) {
	db := p.view.collection.db
	trace := ScanTrace{Shape: p.view.Shape()}
	var expired [][]byte
	p.Each(func(element Element) {
		trace.Examined++
		switch {
		case !filter.PassesName(element.Name):
		case !filter.PassesType(element.Type) && db.engine.Model() == dict.Valkey:
		case element.Expired:
			expired = append(expired, bytes.Clone(element.Name))
		case filter.PassesType(element.Type):
			emit(element)
		}
	})
	if p.view.isKeyspace() {
		for _, name := range expired {
			db.Key(name)
		}
	}
	trace.Expired = len(expired)
	db.engine.LastScan = trace
}
