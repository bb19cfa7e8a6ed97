package check

import (
	"embed"
	"errors"
)

// The Go starter has a name that keeps it out of the build.
//
//go:embed starters
var starters embed.FS

var starterFiles = map[string]string{"python": "loop.py", "node": "loop.js", "go": "loop.go.txt", "shell": "loop.sh"}

// Starter returns a short loop with a typical bug, for the list exercise.
func Starter(language string) (string, error) {
	file, known := starterFiles[language]
	if !known {
		return "", errors.New("give python, node, go or shell")
	}
	source, err := starters.ReadFile("starters/" + file)
	return string(source), err
}
