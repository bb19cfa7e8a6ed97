// Package history keeps typed lines from one run to the next.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// The file is a header and then one entry a line, oldest first. No entry starts with #, so other
// such lines are free for later use, and are skipped.
const (
	headerPrefix = "# scansh history, format "
	header       = headerPrefix + "1\n"

	longestEntry = 16 << 10
	largestFile  = 1 << 20  // past this, the older half is dropped
	largestBatch = 64 << 10 // so that one huge paste does not push out all that went before
)

// A File is the history file. Any number of shells may use it at once.
type File struct{ path string }

// Open returns the history file and its entries, oldest first.
func Open() (*File, []string, error) {
	dir, err := StateDir()
	if err != nil {
		return nil, nil, err
	}
	f := &File{filepath.Join(dir, "history")}
	content, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	entries, err := parse(content)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return f, entries, nil
}

func parse(content []byte) ([]string, error) {
	var entries []string
	for line := range strings.Lines(string(content)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, headerPrefix) && line+"\n" != header {
			return nil, errors.New("written by a later version of scansh")
		}
		if Storable(line) {
			entries = append(entries, line)
		}
	}
	return entries, nil
}

// Storable reports whether the file can hold a line: one row of printable text, and not a huge one.
func Storable(line string) bool {
	unprintable := func(r rune) bool { return unicode.IsControl(r) && r != '\t' }
	return line != "" && line[0] != '#' && len(line) <= longestEntry &&
		utf8.ValidString(line) && !strings.ContainsFunc(line, unprintable)
}

// Append adds those of the lines that are Storable.
func (f *File) Append(lines ...string) error {
	var text []byte
	for _, line := range lines {
		if Storable(line) {
			text = append(append(text, line...), '\n')
		}
	}
	text = lastLines(text, largestBatch)
	if len(text) == 0 {
		return nil
	}
	// The lock is a file apart, because trimming replaces the history file.
	lock := flock.New(f.path+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return err
	}
	size, err := f.write(text)
	if err == nil && size > largestFile {
		err = f.trim()
	}
	return errors.Join(err, lock.Unlock())
}

// write appends text and returns the file's new size.
func (f *File) write(text []byte) (size int64, err error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	last := make([]byte, 1)
	if info.Size() == 0 {
		text = append([]byte(header), text...)
	} else if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
		text = append([]byte("\n"), text...)
	}
	n, err := file.Write(text)
	return info.Size() + int64(n), err
}

func (f *File) trim() error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(f.path, strings.NewReader(header+string(lastLines(content, largestFile/2))))
}

// lastLines returns the whole lines at the end of text that fit in size bytes.
func lastLines(text []byte, size int) []byte {
	if len(text) > size {
		_, text, _ = bytes.Cut(text[len(text)-size-1:], []byte("\n"))
	}
	return text
}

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
