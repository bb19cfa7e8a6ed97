package termtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var buildDir string

var build = sync.OnceValues(func() (path string, err error) {
	if buildDir, err = os.MkdirTemp("", "scansh"); err != nil {
		return "", err
	}
	path = filepath.Join(buildDir, "scansh")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "scansh").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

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
