// Package save writes a file of commands: a script that both scansh and redis-cli can run.
package save

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Stream saves what write writes. If that fails, the lines so far go out with no end mark.
func Stream(out io.Writer, write func(*Script) error) error {
	script := &Script{out: bufio.NewWriterSize(out, 64<<10)}
	script.echo(signature + format)
	err := write(script)
	if err == nil {
		script.echo(endMark)
	}
	return cmp.Or(err, script.finish())
}

// File saves what write writes, at a path that Target returned. Whatever goes wrong, the old file stays whole.
func File(path string, write func(*Script) error) error {
	source, sink := io.Pipe()
	stored := make(chan error)
	go func() {
		err := atomic.WriteFile(path, source)
		source.CloseWithError(err)
		stored <- err
	}()
	err := Stream(sink, write)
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
	const lead = `ECHO "` + signature
	start, _ := bufio.NewReader(file).Peek(len(lead + format + `"`)) // A shorter file is judged by what it has.
	switch version, isSave := strings.CutPrefix(string(start), lead); {
	case isSave && (version == `1"` || version == format+`"`):
		return nil
	case isSave:
		return errors.New("a later version of scansh wrote it. Choose another name, or delete it first")
	}
	return errors.New("it exists, and :save replaces only its own files. Choose another name, or delete it first")
}
