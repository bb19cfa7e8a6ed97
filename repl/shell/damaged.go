package shell

import (
	"errors"
	"io"
	"regexp"

	"scansh/commands/argv"
	"scansh/repl/job/save"
)

// This file knows the input that must not run as it stands: a save that was cut short, and an RDB file.

var errCutShort = errors.New("this save was cut short: it has no end mark")

// A saveReader fails if its input stops inside a save. It holds back a line that was cut, since
// DEL user:123 could have become DEL user:12.
type saveReader struct {
	reader *argv.Reader
	inSave bool // an end mark is still to come
	whole  bool // one has come
	isCut  bool
}

func (r *saveReader) Read(b *argv.Batch) error {
	if r.isCut {
		return errCutShort
	}
	err := r.reader.Read(b)
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); r.inSave && (ok && syntax.Cause == argv.OpenQuote || errors.Is(err, io.EOF)) {
		return errCutShort
	}
	for i := range b.Lines {
		switch line := &b.Lines[i]; {
		case !r.inSave:
			r.inSave = save.PromisesEnd(line.Words)
		case save.IsEnd(line.Words):
			r.inSave, r.whole = false, true
		case line.Unended, save.IsSignature(line.Words):
			b.Lines, r.isCut = b.Lines[:i], true
			return nil
		}
	}
	return err
}

// lacksEnd reports whether the save that a file starts with has no end mark.
func (s *Shell) lacksEnd(file *io.SectionReader) bool {
	tail := make([]byte, len(save.Ending))
	if _, err := file.ReadAt(tail, file.Size()-int64(len(tail))); err == nil && string(tail) == save.Ending {
		return false
	}
	// An editor may have changed the line ends, or added lines.
	reader := saveReader{reader: s.newScriptReader(file)}
	for batch := new(argv.Batch); !reader.whole; {
		if reader.Read(batch) != nil {
			return true
		}
	}
	return false
}

var errRDB = errors.New("this is an RDB file, which only a server can read. To serve it, run " +
	`redis-server --bind 127.0.0.1 --port 7777 --save "" --dir FOLDER --dbfilename FILE` +
	", or valkey-server for one of Valkey's. Then run scansh -p 7777. Keys that have expired meanwhile will be gone")

// An rdbDetector fails if its first read shows an RDB file.
type rdbDetector struct {
	in      io.Reader
	started bool
}

func (d *rdbDetector) Read(p []byte) (int, error) {
	const headerSize = 9
	n, err := d.in.Read(p)
	if !d.started && n >= headerSize && regexp.MustCompile(`^(REDIS\d{4}|VALKEY\d{3})`).Match(p[:headerSize]) {
		return 0, errRDB
	}
	d.started = true
	return n, err
}
