package lesson

import (
	"encoding/json"
	"fmt"
	"strings"
)

const progressFormat = 1

// Progress is how far the learner is in each lesson. The zero Progress is ready for use. If its store
// fails, it goes on in memory.
type Progress struct {
	Store  Store // nil for the file beside the history
	places map[string]place
}

// progressFile is what the store holds.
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
	content, err := p.store().Read()
	if err != nil {
		return err
	}
	saved, err := p.decode(content)
	for id, at := range saved {
		p.set(id, at)
	}
	return err
}

// Save records how far the learner is in a lesson.
func (p *Progress) Save(id string, l *Lesson, s Standing) error {
	return p.save(id, place{Done: len(s.Skipped()) == 0, Passed: s.At, Digest: l.digest, Steps: string(s.Steps)})
}

// passPrefix starts the id of an exercise of --check, which is kept as a lesson with no steps.
const passPrefix = "--check "

// SavePass records that a program has passed an exercise of --check.
func (p *Progress) SavePass(exercise string) error {
	return p.save(passPrefix+exercise, place{Done: true})
}

// Passes returns the exercises that a program has passed.
func (p *Progress) Passes() []string {
	var exercises []string
	for id := range p.places {
		if exercise, found := strings.CutPrefix(id, passPrefix); found {
			exercises = append(exercises, exercise)
		}
	}
	return exercises
}

func (p *Progress) save(id string, at place) error {
	p.set(id, at)
	return p.store().Update(func(content []byte) ([]byte, error) {
		saved, err := p.decode(content)
		if err != nil {
			return nil, err
		}
		merged := Progress{places: saved}
		merged.set(id, p.places[id])
		content, err = json.MarshalIndent(progressFile{progressFormat, merged.places}, "", "  ")
		return append(content, '\n'), err
	})
}

// set never takes back that a lesson was done.
func (p *Progress) set(id string, at place) {
	if p.places == nil {
		p.places = map[string]place{}
	}
	at.Done = at.Done || p.places[id].Done
	p.places[id] = at
}

func (p *Progress) store() Store {
	if p.Store == nil {
		return fileStore{}
	}
	return p.Store
}

func (p *Progress) decode(content []byte) (map[string]place, error) {
	if content == nil {
		return nil, nil
	}
	var file progressFile
	switch err := json.Unmarshal(content, &file); {
	case file.Format > progressFormat:
		return nil, fmt.Errorf("%s was written by a later version of scansh", p.store().Name())
	case err != nil || file.Format != progressFormat:
		return nil, fmt.Errorf("%s is damaged; delete it to start afresh", p.store().Name())
	}
	return file.Lessons, nil
}
