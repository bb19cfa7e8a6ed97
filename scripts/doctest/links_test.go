package doctest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	code    = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^):\s]+)\)`) // with no scheme, so relative
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestLinks(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	var linked []string
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, found := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(found[1], "#")
			target := filepath.Clean(page)
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			linked = append(linked, target)
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, found[1])
			} else if anchor != "" && !slices.Contains(anchorsIn(prose(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, found[1])
			}
		}
	}
	for _, page := range pages {
		if !slices.Contains(linked, page) {
			t.Errorf("nothing links to %s", page)
		}
	}
}

// prose returns a page without its code.
func prose(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return code.ReplaceAllString(string(text), "")
}

// anchorsIn names a page's headings as GitHub does.
func anchorsIn(text string) []string {
	var anchors []string
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		anchors = append(anchors, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}
