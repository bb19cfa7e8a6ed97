package prose

import (
	"strconv"

	"scansh/engine"
	"scansh/engine/dict"
)

// TableTitle names a scope, and counts what is in it.
func (p *Painter) TableTitle(e *engine.Engine, scope engine.Scope) string {
	title, view := "db "+strconv.Itoa(scope.DB), e.View(scope)
	if !scope.IsKeyspace() {
		title = p.mention([]byte(scope.Key))
	}
	if e.Model() != dict.Redis {
		title += " · " + e.Model().Title()
	}
	return title + " · " + Count(view.Len(), Noun(scope))
}

// Order names the order in which a walk visits buckets.
func (p *Painter) Order(order dict.Order) string {
	if order == dict.Plain {
		return p.Warning.Paint("plain") + " order"
	}
	return "reverse-binary order"
}

// NoTable explains why a compact collection has no buckets, and when it will get some.
func (p *Painter) NoTable(title string, e *engine.Engine, scope engine.Scope) string {
	s, t, limits := p.sheet(), scope.Type, &e.Limits
	encoding := new(e.DB(scope.DB).Peek([]byte(scope.Key))).Encoding()
	s.say("", "%s · %s, with no table", title, encoding)
	s.say("  ", "A compact %s has no buckets, so one call returns all of it, whatever the cursor and COUNT.", typeName(t))
	if encoding == "intset" {
		s.say("  ", "It gets a table past %d integers (set-max-intset-entries). With any other member, the limit is %d (set-max-listpack-entries).",
			limits.IntsetEntries, limits.Set.Entries)
		return s.text.String()
	}
	limit := limits.For(t)
	s.say("  ", "It gets a table past %s (%s-max-listpack-entries), or with one longer than %d bytes (%[2]s-max-listpack-value).",
		Count(int(limit.Entries), Noun(scope)), t, limit.Value)
	if t == engine.Hash && e.Model() == dict.Valkey {
		s.say("  ", "In Valkey it also gets one as soon as a field has an expiry time.")
	}
	return s.text.String()
}
