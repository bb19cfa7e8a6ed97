package termtest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var buildDir string

var build = sync.OnceValues(func() (path string, err error) {
	buildDir, err = os.MkdirTemp("", "scansh")
	if err != nil {
		return "", err
	}
	// Given only a folder, go build adds the .exe that Windows needs.
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", buildDir, "scansh").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return filepath.Join(buildDir, "scansh"), dependOnSources()
})

// dependOnSources looks at the project's folders. go test reuses a result unless something that the
// test's own process opened has changed, and it cannot see what the build read.
func dependOnSources() error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(strings.TrimSpace(string(root))), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

// Binary returns the path of scansh, which is built on the first call.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// RemoveBinary deletes what Binary built. Defer it in TestMain.
func RemoveBinary() { _ = os.RemoveAll(buildDir) }
