package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"scansh/highlight"
)

// chooseOutput settles what the flags left to the place where output goes.
func (o *options) chooseOutput(stdout, stderr io.Writer) {
	config, printer := &o.config, &o.config.Printer
	config.Stdout, config.Stderr = stdout, stderr
	if file, ok := stderr.(*os.File); ok {
		config.ShowProgress = isTerminal(file)
	}
	onTerminal := false
	if file, ok := stdout.(*os.File); ok && isTerminal(file) {
		onTerminal = true
		config.Width, _, _ = term.GetSize(int(file.Fd())) // 0 if it is unknown
	}
	if !config.FormatChosen {
		if printer.Format = highlight.Raw; onTerminal {
			printer.Format = highlight.Pretty
		}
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
	return ok && term.IsTerminal(int(file.Fd()))
}
