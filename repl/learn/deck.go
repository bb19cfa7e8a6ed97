package learn

import (
	"context"
	"slices"
	"strings"

	"scansh/highlight"
	"scansh/repl/learn/lesson"
	"scansh/repl/output"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// A deck is a lesson or any other script, divided into beats for a presentation or for slides.
type deck struct {
	source
	beats   []lesson.Beat
	steps   int
	stepKey string // what footers offer for a walk's next call
}

func (r *Classroom) readDeck(s *shell.Shell, name string) (*deck, error) {
	from, err := r.readSource(s, name)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(from.Blocks, lesson.Block.IsQuestion) {
		l, err := lesson.Parse(from.Script)
		if err != nil {
			return nil, session.Mistake(err.Error())
		}
		return &deck{from, l.Beats(), len(l.Steps), stepKeyIn(l)}, nil
	}
	d := &deck{source: from, beats: from.Beats(), stepKey: output.NextCommand}
	if len(d.beats) > 0 {
		d.steps = d.beats[len(d.beats)-1].Step + 1
	}
	return d, nil
}

// heading says where a beat is.
func (d *deck) heading(beat int) string {
	return highlight.Text([]byte(stepHeading(d.title(), d.beats[beat].Step, d.steps)))
}

// narrate adds a comment to text. Those of an ordinary script keep their lines.
func (d *deck) narrate(text *narration, block lesson.Block) {
	switch {
	case block.Mark == lesson.Title: // It is in the heading.
	case d.IsLesson():
		text.block(block)
	default:
		text.gap()
		for line := range strings.SplitSeq(block.Text, "\n") {
			text.WriteString(text.Wrap(text.Note.Paint("#")+" ", highlight.Text([]byte(line))))
		}
	}
}

// recite adds a beat to text, with what its command prints.
func (d *deck) recite(ctx context.Context, p *player, text *narration, beat lesson.Beat) error {
	p.easel.begin(beat)
	for _, block := range beat.Blocks {
		if block.Command == nil {
			p.easel.drawFor(text, p.shell.Home, block)
			d.narrate(text, block)
		} else if err := p.recite(ctx, text, []lesson.Block{block}); err != nil {
			return err
		}
	}
	return nil
}
