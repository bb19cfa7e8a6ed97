package save

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

var errExists = errors.New("it exists, and a backup never replaces a file")

// CheckNew says ahead of time why Backup would refuse a path.
func CheckNew(path string) error {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
		return err
	}
	return cmp.Or(err, errExists)
}

// Backup saves what write writes of one database, in a new file. That is on the disk when it returns,
// or else removed. What a crash leaves of it has no end mark.
func Backup(path string, db int, write func(*Script) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return errExists
	}
	if err != nil {
		return err
	}
	err = Stream(file, func(script *Script) error {
		script.echo(backupOf + strconv.Itoa(db))
		script.Command("SELECT", []byte(strconv.Itoa(db)))
		return write(script)
	})
	if err == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(path)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// syncFolder puts a new file's name on the disk too, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
