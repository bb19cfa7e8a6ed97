package shell

import (
	"cmp"

	"scansh/commands/redact"
	"scansh/repl/backend"
	"scansh/repl/shell/assist"
)

// Assistant returns what helps with Redis's commands and the shell's own.
func (s *shared) Assistant() *assist.Assistant {
	if s.assistant == nil {
		s.assistant = assist.New(assistantView{s}, s.painter, s.Commands.entries())
	}
	return s.assistant
}

func (s *shared) advise(words [][]byte, message string) string {
	return s.Assistant().Advise(words, message)
}

// entries describes the commands for help, hints and completion.
func (t Table) entries() []assist.Entry {
	var entries []assist.Entry
	for _, c := range t {
		entries = append(entries, assist.Entry{
			Name: c.Name, Syntax: c.Syntax, Summary: c.Summary, Example: c.Example, Group: cmp.Or(c.Group, "shell"),
		})
	}
	return append(entries,
		assist.Entry{Name: "HELP", Syntax: HelpSyntax, Summary: "The same as :help.", Example: "HELP @scan", Group: "shell"},
		assist.Entry{Name: "CLEAR", Summary: "The same as :clear.", Example: "CLEAR", Group: "shell"},
		assist.Entry{Name: "EXIT", Summary: "The same as QUIT.", Example: "EXIT", Group: "shell"},
	)
}

// HelpSyntax is the syntax of both HELP and :help.
const HelpSyntax = "[topic [subcommand]]"

// An assistantView is the shell as its assistant sees it.
type assistantView struct{ shell *shared }

func (v assistantView) Backend() backend.Backend { return v.shell.Workspace().Backend }

func (v assistantView) Masker() redact.Masker { return v.shell.Commands.Masker() }

func (v assistantView) NextCall() [][]byte { return v.shell.Workspace().NextCall() }

func (assistantView) ExpandHome(path string) (string, error) { return ExpandHome(path) }
