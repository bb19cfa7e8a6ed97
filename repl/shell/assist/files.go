package assist

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scansh/highlight"
	"scansh/repl/output/prose"
)

// completeFile fills in c with the paths that start with prefix.
func (a *Assistant) completeFile(c Completion, prefix string) Completion {
	dir, base := filepath.Split(prefix)
	path, err := a.shell.ExpandHome(cmp.Or(dir, "."))
	if err != nil {
		return c
	}
	listing, err := os.Open(path)
	if err != nil {
		return c
	}
	defer func() { _ = listing.Close() }()
	const most = namesPerCall * callsPerTab
	names, _ := listing.Readdirnames(most) // what could be read is worth offering
	if len(names) == most {
		c.Partial = "partial list, from " + prose.Count(most, "file")
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, base) || name[0] == '.' && base == ""
	})
	slices.Sort(names)
	for _, name := range names {
		opened, closing := quotePath(dir + name)
		if info, err := os.Stat(filepath.Join(path, name)); err == nil && info.IsDir() {
			name, closing = name+"/", "/"
		}
		c.Candidates = append(c.Candidates, Candidate{Text: opened + closing, Label: highlight.Text([]byte(name))})
	}
	if common := commonPrefix(names); len(common) > len(base) && c.Partial == "" {
		c.Common, _ = quotePath(dir + common)
	}
	return c
}

// quotePath spells a path as a POSIX shell would need it, with any closing quote apart.
func quotePath(path string) (opened, closing string) {
	if !strings.ContainsAny(path, " \t\"'\\") {
		return path, ""
	}
	return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(path), `"`
}
