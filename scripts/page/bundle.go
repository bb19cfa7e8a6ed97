package main

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

var (
	importLine = regexp.MustCompile(`(?m)^import \{[^}]*\} from "(.*)";\n`)
	exportWord = regexp.MustCompile(`(?m)^export (\{\};\n)?`)
)

// bundle joins files into one, each after the modules that it imports. All then share one scope, so no
// two may use the same name at their top level.
func bundle(source fs.FS, names ...string) (string, error) {
	var joined strings.Builder
	seen := map[string]bool{}
	var add func(name string) error
	add = func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		text := strings.ReplaceAll(string(content), "\r\n", "\n") // A browser does so before it checks a hash.
		for _, found := range importLine.FindAllStringSubmatch(text, -1) {
			if err := add(path.Join(path.Dir(name), found[1])); err != nil {
				return err
			}
		}
		joined.WriteString(exportWord.ReplaceAllString(importLine.ReplaceAllString(text, ""), ""))
		return nil
	}
	for _, name := range names {
		if err := add(name); err != nil {
			return "", err
		}
	}
	return joined.String(), nil
}
