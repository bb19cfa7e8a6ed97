package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/remote"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/screen"
	"scansh/repl/walk"
)

// A server is the Backend for a real server or cluster. To the client it adds what needs the shell:
// walks, streams, questions and messages.
type server struct {
	*remote.Client
	shell *Shell

	lost bool // a connection broke, and no command has worked since

	queuedSecrets [][][]byte // the commands in the open transaction that hold a credential

	surveys  map[*walk.Walk]*remote.Survey // taken as each walk began
	stepping bool                          // cursor calls come from :next, not from the user
	leg      leg                           // of the latest cursor call
	progress progress
}

// Connect makes the shell run its commands on a real server.
func (s *Shell) Connect(ctx context.Context, options remote.Options) error {
	client, err := remote.Dial(ctx, options)
	if err != nil {
		return err
	}
	v := &server{Client: client, shell: s, surveys: map[*walk.Walk]*remote.Survey{}, progress: progress{shell: s}}
	client.Waiting = func() { _ = s.out.Flush() } // proceed will meet the same error
	client.Pushed = func(message reply.Reader) {
		if s.showsProse() {
			s.config.Printer.Print(s.out, message)
		}
	}
	s.workspace = workspace{backend: v, server: v, walks: walk.NewTracker(nil)}
	return nil
}

func (v *server) Expect(lines []argv.Line) int { return v.Client.Expect(v.harmless(lines)) }

func (v *server) expectAlso(after int, lines []argv.Line) int {
	return v.ExpectAlso(after, v.harmless(lines))
}

// harmless returns the lines before any that the user must first agree to.
func (v *server) harmless(lines []argv.Line) []argv.Line {
	if v.shell.terminal != nil {
		if i := slices.IndexFunc(lines, func(line argv.Line) bool { return v.harm(line.Words) != "" }); i >= 0 {
			return lines[:i]
		}
	}
	return lines
}

func (v *server) Do(ctx context.Context, words [][]byte, out *reply.Buffer) (err error) {
	if v.shell.terminal != nil {
		if harm := v.harm(words); harm != "" && !v.agrees(harm) {
			return ErrStopped
		}
	}
	if commands.IsScan(words[0]) && !v.InTransaction() {
		err = v.doCursorCall(ctx, words, out)
	} else {
		err = v.Client.Do(ctx, words, out)
	}
	if err == nil {
		v.hideQueuedSecrets(words, out)
	}
	if err == nil && v.lost {
		v.lost = false
		v.remark("Reconnected, with the same user, database and protocol.")
	}
	if err == nil && v.HasMore() {
		err = v.stream(ctx, words, out)
	}
	return v.report(err)
}

// stream prints all but the last of a command's replies. SUBSCRIBE and MONITOR have no last.
func (v *server) stream(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	s := v.shell
	s.paging = false
	for hinted := !v.IsStreaming(); v.HasMore(); hinted = true {
		if !s.quiet {
			s.printReply(words)
		}
		if !hinted && s.isPretty() {
			v.remark("Listening. Ctrl-C stops.")
		}
		if _, err := s.out.Write(nil); err != nil {
			v.Close()
			return outputError(err)
		}
		out.Reset()
		if err := v.Receive(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

// report says why a command has no reply, and returns what ends the run.
func (v *server) report(err error) error {
	if err == nil || errors.Is(err, remote.ErrShutDown) {
		return err
	}
	v.progress.erase()
	if s := v.shell; s.isTyped() && s.isPretty() {
		s.out.WriteString(s.painter.Wrap(s.painter.Bad.Paint("scansh:")+" ", highlight.Text([]byte(err.Error()))))
	} else {
		s.log(err.Error())
	}
	v.shell.queued = nil
	switch {
	case !errors.Is(err, context.Canceled):
		v.shell.errors++
		v.lost = v.lost || !v.Connected()
	case v.shell.terminal == nil:
		return context.Canceled
	}
	return ErrStopped
}

// abandon is called when a run stops early, perhaps with later lines already sent.
func (v *server) abandon() {
	if err := v.Abandon(); err != nil {
		v.shell.log(err.Error())
	}
}

// remark tells the user something that is no part of a reply, and so must stay out of a program's input.
func (v *server) remark(format string, args ...any) {
	s, text := v.shell, fmt.Sprintf(format, args...)
	if s.showsProse() {
		s.out.WriteString(s.painter.Wrap(s.painter.Note.Paint("note:")+" ", highlight.Text([]byte(text))))
	} else {
		s.log(text)
	}
}

// nameNode follows a reply that could be taken for the whole cluster's.
func (v *server) nameNode(words [][]byte) {
	if v.IsCluster() && !v.InTransaction() && isAnyOf(words[0], "DBSIZE", "KEYS", "RANDOMKEY", "FLUSHALL", "FLUSHDB") {
		v.remark("%s reached only %s, one node of the cluster.", screen.Spell(words[:1]), v.Reached())
	}
}

func isAnyOf(word []byte, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return commands.Is(word, name) })
}
