// Package save writes a file of commands: a script that both scansh and redis-cli can run.
package save

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"scansh/commands"
)

// A saved file starts with signature, then its version. It is a command so that redis-cli takes it too.
const (
	greeting  = "scansh save format "
	signature = `ECHO "` + greeting
	firstLine = signature + `1"` + "\n"
)

// IsSignature reports whether a command is the one that starts a saved file, of any version.
func IsSignature(words [][]byte) bool {
	return len(words) == 2 && bytes.HasPrefix(words[1], []byte(greeting)) && commands.Is(words[0], "ECHO")
}

// NamesDatabase reports whether the command after the signature is that of a whole save, which
// selects each of its databases. Any other save goes into the database that is selected.
func NamesDatabase(words [][]byte) bool { return len(words) > 0 && commands.Is(words[0], "SELECT") }

// File saves what write writes, at a path that Target returned. Whatever goes wrong, the old file stays whole.
func File(path string, write func(*Script) error) error {
	source, sink := io.Pipe()
	stored := make(chan error)
	go func() {
		err := atomic.WriteFile(path, source)
		source.CloseWithError(err)
		stored <- err
	}()
	script := &Script{out: bufio.NewWriterSize(sink, 64<<10)}
	script.out.WriteString(firstLine)
	err := write(script)
	if err == nil {
		err = script.finish()
	}
	if err == nil { // A save takes a while, and something else may be there by now.
		err = checkReplaceable(path)
	}
	sink.CloseWithError(err)
	storing := <-stored
	return cmp.Or(err, storing)
}

// Target returns the file that path leads to, and describes it if it exists. It refuses a file that
// no save may replace.
func Target(path string) (target string, old fs.FileInfo, err error) {
	_, err = os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(filepath.Dir(path))
		return path, nil, err
	}
	if err != nil {
		return "", nil, err
	}
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, errors.New("it is a link that leads to no regular file")
	}
	old, err = os.Lstat(target)
	if err != nil || !old.Mode().IsRegular() {
		return "", nil, errNotRegular
	}
	return target, old, checkFormat(target)
}

var errNotRegular = errors.New("it is not a regular file")

func checkReplaceable(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errNotRegular
	}
	return nil
}

func checkFormat(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	start, _ := bufio.NewReader(file).Peek(len(firstLine)) // A shorter file is judged by what it has.
	switch {
	case bytes.HasPrefix(start, []byte(strings.TrimSpace(firstLine))):
		return nil
	case bytes.HasPrefix(start, []byte(signature)):
		return errors.New("a later version of scansh wrote it. Choose another name, or delete it first")
	}
	return errors.New("it exists, and :save replaces only its own files. Choose another name, or delete it first")
}
