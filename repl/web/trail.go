package web

import (
	"errors"
	"strings"

	"scansh/repl/learn"
	"scansh/repl/shell"
)

// A trail is the way to the screen as it is now: what was opened, and each line since.
type trail struct {
	guide        shell.Guide // that was open at the last look
	home, guided Address     // guided has no Mode for a file, which a link cannot carry
	typed        []byte      // the running line as it was typed; nil in a paste
}

func (t *trail) now() *Address {
	if t.guide != nil {
		return &t.guided
	}
	t.home.Mode = "prompt"
	return &t.home
}

// add notes a line that is about to run. The shell offers none that holds a password.
func (t *trail) add(line []byte) {
	if t.typed != nil {
		line = t.typed
	}
	a := t.now()
	a.Lines = append(a.Lines, strings.ReplaceAll(string(line), lineEnd, ""))
}

// followGuide starts a new trail if a lesson or a presentation has opened.
func (p *Page) followGuide() {
	t := &p.trail
	if t.guide == p.Guide {
		return
	}
	if last := len(t.home.Lines) - 1; t.guide == nil && len(p.recalled) > 0 && last >= 0 {
		t.home.Lines = t.home.Lines[:last] // It opened the guide, and changed nothing at home.
	}
	t.guide, t.guided = p.Guide, Address{}
	if state := p.Lesson(); state != nil && state.Number >= 0 {
		t.guided = Address{Mode: "lesson", Lesson: state.Number, Step: state.Step}
	} else if number, ok := learn.Presented(p.Shell); ok {
		t.guided = Address{Mode: "present", Lesson: number}
	}
}

// link returns the address that leads somebody else to this screen.
func (t *trail) link() (string, error) {
	a := *t.now()
	a.Lines = append([]string{}, a.Lines...)
	switch text := a.String(); {
	case a.Mode == "":
		return "", errors.New("a link cannot carry your own lesson file. Send the file instead")
	case len(text) > longestAddress:
		return "", errors.New("too much has been typed to fit in a link. Open the lesson again, or reload the page, and type less")
	default:
		return text, nil
	}
}
