package shell

import (
	"context"
	"errors"
	"os"

	"scansh/repl/output"
	"scansh/repl/session"
)

// RunFile runs the script in a file. It stops if memory runs out.
func (s *Shell) RunFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return session.Mistakef("cannot read %s: %v", path, output.WithoutPath(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return session.Mistakef("cannot read %s: %v", path, output.WithoutPath(err))
	}
	w, before := s.Workspace(), s.Tally
	w.Files.Remove(info)
	loader := *s
	loader.StopOnOOM = true
	err = loader.RunScript(ctx, path, file)
	if errors.Is(err, ErrQuit) { // It ends only its own file: whoever loaded that wants the data.
		return nil
	}
	allRan := err == nil && s.Tally.Errors == before.Errors && s.Tally.Skipped == before.Skipped && !w.Backend.InTransaction()
	if allRan && s.Workspace() == w {
		w.Files.Add(info)
	}
	return err
}
