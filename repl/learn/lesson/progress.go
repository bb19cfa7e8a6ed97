package lesson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"scansh/history"
)

const progressFormat = 1

// Progress is how far the learner is in each lesson. The zero Progress is ready for use. If its file
// fails, it goes on in memory.
type Progress struct{ places map[string]place }

// progressFile is what the file holds. Any number of shells may use it at once.
type progressFile struct {
	Format  int              `json:"format"`
	Lessons map[string]place `json:"lessons"`
}

// Done reports whether every step of the lesson with an id was ever passed or shown.
func (p *Progress) Done(id string) bool { return p.places[id].Done }

// Standing returns how far the learner is in a lesson as it now reads.
func (p *Progress) Standing(id string, l *Lesson) Standing { return p.places[id].standing(id, l) }

// Load takes in what has been saved, by this shell or another.
func (p *Progress) Load() error {
	path, err := progressPath()
	if err != nil {
		return err
	}
	saved, err := readProgress(path)
	for id, at := range saved {
		p.set(id, at)
	}
	return err
}

// Save records how far the learner is in a lesson.
func (p *Progress) Save(id string, l *Lesson, s Standing) (err error) {
	p.set(id, place{Done: len(s.Skipped()) == 0, Passed: s.At, Digest: l.digest, Steps: string(s.Steps)})
	path, err := progressPath()
	if err != nil {
		return err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	saved, err := readProgress(path)
	if err != nil {
		return err
	}
	merged := Progress{maps.Clone(saved)}
	merged.set(id, p.places[id])
	content, err := json.MarshalIndent(progressFile{progressFormat, merged.places}, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(append(content, '\n'))) // A new file gets mode 0600.
}

// set never takes back that a lesson was done.
func (p *Progress) set(id string, at place) {
	if p.places == nil {
		p.places = map[string]place{}
	}
	at.Done = at.Done || p.places[id].Done
	p.places[id] = at
}

func progressPath() (string, error) {
	dir, err := history.StateDir()
	return filepath.Join(dir, "lessons.json"), err
}

func readProgress(path string) (map[string]place, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file progressFile
	switch err := json.Unmarshal(content, &file); {
	case file.Format > progressFormat:
		return nil, fmt.Errorf("%s was written by a later version of scansh", path)
	case err != nil || file.Format != progressFormat:
		return nil, fmt.Errorf("%s is damaged; delete it to start afresh", path)
	}
	return file.Lessons, nil
}
