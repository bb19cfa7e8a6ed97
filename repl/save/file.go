// Package save writes an engine's data as a script that both scansh and redis-cli can run.
package save

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"scansh/engine"
)

// A saved file starts with signature, then its version. It is a command so that redis-cli takes it too.
const (
	signature = `ECHO "scansh save format `
	firstLine = signature + `1"` + "\n"
)

// File saves e at path and returns the number of keys. Whatever goes wrong, the old file stays whole.
func File(ctx context.Context, path string, e *engine.Engine) (keys int, err error) {
	if path, err = replaceable(path); err != nil {
		return 0, err
	}
	source, sink := io.Pipe()
	written := make(chan int)
	go func() {
		s := script{out: bufio.NewWriterSize(sink, 64<<10), clockOffset: e.Clock.Offset()}
		sink.CloseWithError(s.write(ctx, e))
		written <- s.keys
	}()
	err = atomic.WriteFile(path, source)
	source.CloseWithError(err)
	return <-written, err
}

// replaceable returns the file that path leads to, provided that it is missing or was saved by scansh.
func replaceable(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err := os.Stat(filepath.Dir(path))
		return path, err
	} else if err != nil {
		return "", err
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := os.Open(target)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if start, _ := bufio.NewReader(file).Peek(len(signature)); string(start) != signature {
		return "", errors.New("it exists, and :save replaces only its own files. Choose another name, or delete it first")
	}
	return target, nil
}
