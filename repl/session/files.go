package session

import (
	"io/fs"
	"os"
	"slices"
)

// WholeFiles are the files that have nothing to lose if a workspace is saved over them: it wrote
// them, or loaded every line of them.
type WholeFiles []fs.FileInfo

// Add records a file as it is described.
func (f *WholeFiles) Add(file fs.FileInfo) {
	f.Remove(file)
	*f = append(*f, file)
}

// Remove forgets a file.
func (f *WholeFiles) Remove(file fs.FileInfo) {
	*f = slices.DeleteFunc(*f, func(known fs.FileInfo) bool { return os.SameFile(known, file) })
}

// Has reports whether a file was recorded, and has not changed since.
func (f WholeFiles) Has(file fs.FileInfo) bool {
	return slices.ContainsFunc(f, func(known fs.FileInfo) bool {
		return os.SameFile(known, file) && known.Size() == file.Size() && known.ModTime().Equal(file.ModTime())
	})
}
