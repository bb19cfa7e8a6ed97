package lesson

import (
	"io/fs"
	"strings"

	"scansh/scripts/lessons"
)

// An Entry is a built-in lesson.
type Entry struct {
	ID, File, Source string
}

// Catalog returns the built-in lessons, in order. The first is lesson 0.
func Catalog() []Entry {
	files, _ := fs.Glob(lessons.Files, "*.redis") // Embedded files cannot fail.
	entries := make([]Entry, len(files))
	for i, file := range files {
		source, _ := lessons.Files.ReadFile(file)
		_, id, _ := strings.Cut(strings.TrimSuffix(file, ".redis"), "-")
		entries[i] = Entry{id, file, string(source)}
	}
	return entries
}
