// Package history keeps typed lines from one run to the next.
package history

import (
	"os"
	"path/filepath"
)

// StateDir returns the directory for what scansh remembers between runs, creating it if need be.
func StateDir() (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) { // the XDG specification has a relative path ignored
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		base = filepath.Join(home, ".local", "state")
	}
	dir := filepath.Join(base, "scansh")
	return dir, os.MkdirAll(dir, 0o700)
}
