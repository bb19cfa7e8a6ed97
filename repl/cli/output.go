package cli

import (
	"io"
	"os"

	"scansh/highlight"
	"scansh/repl/console/term"
)

// chooseOutput settles what the flags left to the place where output goes.
func (o *options) chooseOutput(stdout, stderr io.Writer) {
	config, printer := &o.config, &o.config.Printer
	config.Stdout, config.Stderr = stdout, stderr
	if file, ok := stderr.(*os.File); ok && isTerminal(file) {
		term.EnableEscapes(file)
		config.ShowProgress = true
	}
	onTerminal := false
	if file, ok := stdout.(*os.File); ok && isTerminal(file) {
		onTerminal = true
		term.EnableEscapes(file)
		config.Width, _ = term.Size(file)
	}
	switch {
	case config.FormatChosen:
	case onTerminal:
		printer.Format = highlight.Pretty
	default:
		printer.Format = highlight.Raw
	}
	config.RESP3 = o.protocol == 3 || o.protocol == 0 && printer.Format.IsJSON()
	if printer.Format == highlight.Pretty && o.wantsColor(onTerminal) {
		printer.Palette = highlight.Colors()
	}
}

func (o *options) wantsColor(onTerminal bool) bool {
	switch force := os.Getenv("FORCE_COLOR"); {
	case o.color != "auto":
		return o.color == "always"
	case os.Getenv("NO_COLOR") != "":
		return false
	case force != "":
		return force != "0" && force != "false"
	}
	return onTerminal && os.Getenv("TERM") != "dumb"
}

func isTerminal(in io.Reader) bool {
	file, ok := in.(*os.File)
	return ok && term.IsTerminal(file)
}
