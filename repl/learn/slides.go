package learn

import (
	"context"
	_ "embed"
	"html"
	"regexp"
	"strings"

	"scansh/highlight"
	"scansh/repl/output"
	"scansh/repl/shell"
)

//go:embed slides.html
var slidesPage string

// printSlides prints a presentation as one web page. Each key press shows one more beat, and a long
// topic scrolls as it would in a terminal.
func (r *Classroom) printSlides(ctx context.Context, s *shell.Shell, name string) error {
	d, err := r.readDeck(s, name)
	if err != nil {
		return err
	}
	colored := output.New(output.Options{Printer: highlight.Printer{Palette: highlight.Colors()}})
	p := r.newPrinter(s.With(colored), d.File)
	p.offer(d.stepKey)
	var topics [][]string // the beats of each
	for i, beat := range d.beats {
		text := newNarration(colored)
		text.WriteString("\n") // so that the beat is set off from the one before, as in a handout
		if err := d.recite(ctx, p, text, beat); err != nil {
			return err
		}
		shown := strings.TrimPrefix(text.String(), "\n")
		if beat.NewTopic {
			topics, shown = append(topics, nil), strings.TrimPrefix(shown, "\n")
		}
		last := &topics[len(topics)-1]
		*last = append(*last, `<span class="beat" data-heading="`+html.EscapeString(d.heading(i))+`">`+toHTML(shown)+"</span>")
	}
	var body strings.Builder
	for _, beats := range topics {
		body.WriteString("<pre>" + strings.Join(beats, "") + "</pre>\n")
	}
	title := html.EscapeString(highlight.Text([]byte(d.title())))
	err = showDocument(s, strings.NewReplacer("{{title}}", title, "{{slides}}", body.String()).Replace(slidesPage))
	if s.Out.IsTyped() {
		s.Out.Note("To keep it, run scansh :lesson slides " + name + " > slides.html in your own shell.")
	}
	return err
}

// toHTML escapes styled text, and gives each stretch of it a class for each of its SGR codes.
func toHTML(styled string) string {
	stretch := regexp.MustCompile("(?:\x1b\\[([0-9;]*)m)?([^\x1b]*)")
	var page strings.Builder
	for _, found := range stretch.FindAllStringSubmatch(styled, -1) {
		codes, text := found[1], html.EscapeString(found[2])
		if codes != "" && text != "" {
			text = `<span class="s` + strings.ReplaceAll(codes, ";", " s") + `">` + text + "</span>"
		}
		page.WriteString(text)
	}
	return page.String()
}
