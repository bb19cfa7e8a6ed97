package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"scansh/commands/argv"
)

// inspect looks up the wanted facts, and all that the selection tests. It returns the items that are
// known to be selected. It names those that only an unknown fact keeps out, and the job then fails.
func (f *finder) inspect(ctx context.Context, items []*item, wanted []fact) ([]*item, error) {
	// Of what a job only tells, it can do without a size.
	needed := slices.DeleteFunc(slices.Clone(wanted), func(f fact) bool { return f == sizeFact })
	for _, c := range f.conditions {
		needed = append(needed, c.fact)
	}
	asked := slices.Concat(wanted, needed)
	if f.selection.Contains != nil {
		asked, needed = append(asked, typeFact, sizeFact), append(needed, typeFact)
	}
	if len(asked) == 0 {
		return items, nil
	}
	err := f.lookUp(ctx, items, asked...)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(it *item) bool { return f.rejects(it) || f.lacksAny(it, needed) })
	if f.selection.Contains != nil { // This comes last, since a read may reset an idle time.
		items, err = f.search(ctx, items, []byte(*f.selection.Contains))
	}
	wantsSize := slices.Contains(wanted, sizeFact)
	for _, it := range items {
		if wantsSize && it.size() == unknownSize {
			f.sizeless++
			f.sizeTrouble = it.trouble
		}
	}
	return items, err
}

// rejects reports whether what is known of an item rules it out.
func (f *finder) rejects(it *item) bool {
	if wanted := f.selection.Type; it.gone || wanted != nil && it.typeName != "" && !strings.EqualFold(it.typeName, *wanted) {
		return true
	}
	for _, c := range f.conditions {
		found := it.findings[c.fact]
		isSure := found.known && (c.fact != idleFact || it.findings[sharersFact].known)
		if isSure && (found.value < c.least || found.value > c.most) {
			return true
		}
	}
	return false
}

// lacksAny names an item for which one of these facts is unknown, and reports whether it did.
func (f *finder) lacksAny(it *item, needed []fact) bool {
	for _, fact := range needed {
		if !it.findings[fact].known {
			f.failFor(it.name, "its "+factNames[fact]+" is unknown: "+it.trouble)
			return true
		}
	}
	return false
}

// failFor names an item for which the job cannot be done. A person sees only the first few.
func (f *finder) failFor(name []byte, reason string) {
	const mostShown = 10
	out := f.session.Out
	f.failures++
	switch {
	case f.failures <= mostShown || !out.IsPretty():
		out.Log(fmt.Sprintf("%s %s: %s", f.failureLead, argv.Quote(name), reason))
	case f.failures == mostShown+1:
		out.Log("and more. With --raw, each is named")
	}
}
