package repl

import (
	"context"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/assist"
)

func helpCommands() []shellCommand {
	return []shellCommand{
		{
			name: ":help", syntax: "[topic [subcommand]]", max: 2, run: (*Shell).help,
			summary: "Explain a command, or list a @group. HELP does the same.",
			example: ":help SCAN",
		},
		{
			name: ":clear", run: (*Shell).clear,
			summary: "Empty the screen. CLEAR and Ctrl-L do the same.",
			example: ":clear",
		},
	}
}

// isBareShellCommand reports whether a line calls HELP or CLEAR, which as in redis-cli need no colon.
func isBareShellCommand(line *argv.Line) bool {
	name := line.Words[0]
	return line.Kind == argv.Command && (commands.Is(name, "HELP") || commands.Is(name, "CLEAR") || string(name) == "?")
}

func (s *Shell) runBareShellCommand(ctx context.Context, line *argv.Line) error {
	name := ":help"
	if commands.Is(line.Words[0], "CLEAR") {
		name = ":clear"
	}
	return s.runShellCommand(ctx, &argv.Line{Words: append(argv.Words(name), line.Words[1:]...)})
}

func (s *Shell) help(_ context.Context, r request) error {
	answer, err := s.assistant().Help(r.args)
	if err != nil {
		return mistake(err.Error())
	}
	return s.show(answer)
}

func (s *Shell) clear(context.Context, request) error {
	if s.terminal == nil {
		return nil
	}
	err := s.Flush()
	s.terminal.Clear()
	return err
}

// assistant is made on first use, which most scripts never come to.
func (s *Shell) assistant() *assist.Assistant {
	if s.assisted == nil {
		var own []assist.Entry
		teaching := teachingCommands()
		for _, c := range shellCommands() {
			group := "shell"
			if isAmong(teaching, c.name) {
				group = "lessons"
			}
			own = append(own, assist.Entry{Name: c.name, Syntax: c.syntax, Summary: c.summary, Example: c.example, Group: group})
		}
		own = append(own,
			assist.Entry{Name: "HELP", Syntax: helpCommands()[0].syntax, Summary: "The same as :help.", Example: "HELP @scan", Group: "shell"},
			assist.Entry{Name: "CLEAR", Summary: "The same as :clear.", Example: "CLEAR", Group: "shell"},
			assist.Entry{Name: "EXIT", Summary: "The same as QUIT.", Example: "EXIT", Group: "shell"},
		)
		s.assisted = assist.New(onlooker{s}, &s.painter, own)
	}
	return s.assisted
}

// nextCall returns the call that Enter would make, or nil.
func (s *Shell) nextCall() [][]byte {
	w, err := s.openWalk()
	if err != nil {
		return nil
	}
	return w.NextCall()
}

// An onlooker is the shell as its assistant sees it.
type onlooker struct{ shell *Shell }

func (o onlooker) Peek(words ...string) (_ reply.Reader, ok bool) {
	var out reply.Buffer
	err := o.shell.backend.Peek(context.Background(), argv.Words(words...), &out)
	return out.Reader(), err == nil && !out.Reader().IsError()
}

func (o onlooker) NextCall() [][]byte { return o.shell.nextCall() }

func (onlooker) ExpandHome(path string) (string, error) { return expandHome(path) }
