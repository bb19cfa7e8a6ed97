package lesson

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"scansh/history"
)

// A Store keeps a learner's progress, as one blob.
type Store interface {
	// Name returns what a message calls the blob.
	Name() string
	// Read returns the blob, or nil if none was ever saved.
	Read() ([]byte, error)
	// Update replaces the blob with what change makes of it. Nobody else may write in between.
	Update(change func(saved []byte) ([]byte, error)) error
}

// fileStore is the Store of a terminal. Any number of shells may use it at once.
type fileStore struct{}

func progressPath() (string, error) {
	dir, err := history.StateDir()
	return filepath.Join(dir, "lessons.json"), err
}

func (fileStore) Name() string {
	path, _ := progressPath() // Read has reported any failure.
	return path
}

func (fileStore) Read() ([]byte, error) {
	path, err := progressPath()
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func (f fileStore) Update(change func(saved []byte) ([]byte, error)) (err error) {
	path, err := progressPath()
	if err != nil {
		return err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	saved, err := f.Read()
	if err != nil {
		return err
	}
	content, err := change(saved)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content)) // A new file gets mode 0600.
}
