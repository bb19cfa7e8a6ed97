package job

import (
	"fmt"
	"strings"
	"testing"

	"scansh/repl/output/prose"
)

func outline(prefixes []*prose.Prefix) string {
	var parts []string
	for _, prefix := range prefixes {
		part := string(prefix.Pattern)
		if len(prefix.Children) > 0 {
			part += "(" + outline(prefix.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestPrefixesFoldIDs(t *testing.T) {
	letters := func(i int) string { return string([]rune{'g' + rune(i%20), 'g' + rune(i/20)}) }
	for formats, want := range map[string]string{
		"user:%[1]d:cart user:%[1]d:cart:items session:%[3]s": "user:*(user:*:cart user:*:cart:*) session:*",
		"user:%[2]s:cart user:%[2]s:name other":               "user:*(user:*:cart user:*:name)",
		"app:prod:job:%[1]d app:prod:lock:%[1]d":              "app:*(app:prod:*(app:prod:job:* app:prod:lock:*))",
		"{%[1]d}:cart %[3]s":                                  "*:cart",
		"item%[1]d logs/%[1]d/out":                            "item* logs/*(logs/*/out)",
		"a*b[:%[1]d":                                          `a\*b\[:*`,
	} {
		var sample nameSample
		for i := range 200 {
			uuid := fmt.Sprintf("%08x-e29b-41d4-a716-%012x", i*7919, i)
			for format := range strings.FieldsSeq(formats) {
				name, _, _ := strings.Cut(fmt.Sprintf(format, i, letters(i), uuid), "%!")
				sample.add([]byte(name), 100)
			}
		}
		if got := outline(choosePrefixes(sample.members(), 2, 10, 1)); got != want {
			t.Errorf("%s: got %s, want %s", formats, got, want)
		}
	}
}

func TestTheSampleIsBoundedAndKeepsWhatIsLarge(t *testing.T) {
	var sample nameSample
	sample.add([]byte("huge:1"), 1<<30)
	for i := range 10 * sampleSize {
		sample.add(fmt.Appendf(nil, "%x:%s", i, strings.Repeat("x", 300)), 400)
		sample.add(fmt.Appendf(nil, "tiny:%d", i), 50)
		if len(sample.kept) > 2*sampleSize {
			t.Fatalf("it holds %d names", len(sample.kept))
		}
	}
	if got := outline(choosePrefixes(sample.members(), 1, 2, 1)); got != "huge:* tiny:*" {
		t.Errorf("got %s", got)
	}
}
