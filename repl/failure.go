package repl

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/highlight"
	"scansh/history"
	"scansh/repl/screen"
)

var (
	// ErrQuit ends a run because a line asked for that.
	ErrQuit = errors.New("quit")
	// ErrStopped ends a run after a failure that has already been reported.
	ErrStopped = errors.New("stopped by an error")
)

// A mistake is a shell command that cannot be carried out. Like a Redis error, it is a reply.
type mistake string

func (m mistake) Error() string { return string(m) }

func mistakef(format string, args ...any) error { return mistake(fmt.Sprintf(format, args...)) }

// failCommand reports the error that Redis gave for words.
func (s *Shell) failCommand(words [][]byte, message string) error {
	err := s.fail(words, hideSecrets(message, words))
	abandonsVital := commands.Is(words[0], "EXEC") && slices.Contains(s.queued, true)
	if !s.backend.InTransaction() {
		s.queued = nil
	}
	if isVital(words) || abandonsVital {
		return ErrStopped
	}
	return err
}

// fail reports an error: as a reply, and on standard error if it would otherwise be hard to find.
func (s *Shell) fail(words [][]byte, message string) error {
	s.errors++
	s.reply.Reset()
	s.reply.Error(message)
	remark := invisibleCause(words)
	// Under -e, redis-cli keeps a one-shot command's error out of the output, where it would pass for a value.
	onlyLog := s.quiet || s.stopOnError && s.file == "" && s.terminal == nil && !s.isPretty()
	if !onlyLog {
		s.printError(message)
		if s.isPretty() && remark != "" {
			s.out.WriteString(s.painter.Wrap("  ", remark))
		} else if s.isPretty() && len(words) > 0 {
			s.out.WriteString(s.assistant().Advise(words, message))
		}
	}
	if s.file != "" || onlyLog || !s.isPretty() && remark != "" {
		if remark != "" {
			message += " (" + remark + ")"
		}
		s.log(message)
	}
	if s.stopOnError {
		return ErrStopped
	}
	return nil
}

// printError prints s.reply. At the prompt it breaks a long message between words, which a terminal would not.
func (s *Shell) printError(message string) {
	if s.terminal == nil || !s.isPretty() {
		s.config.Printer.Print(s.out, s.reply.Reader())
		return
	}
	s.out.WriteString(s.painter.Wrap(s.painter.Bad.Paint("(error)")+" ", s.painter.Bad.Paint(highlight.Text([]byte(message)))))
}

// log writes a message to standard error, after the place that it concerns.
func (s *Shell) log(message string) {
	place := "scansh"
	if s.file != "" {
		place = fmt.Sprintf("%s:%d", s.file, s.line)
	}
	_ = s.out.Flush() // to keep the two streams in order; proceed will meet the same error
	fmt.Fprintln(s.config.Stderr, highlight.Text([]byte(place+": "+message)))
}

func invisibleCause(words [][]byte) string {
	if slices.ContainsFunc(words, func(word []byte) bool { return bytes.ContainsRune(word, '\u00a0') }) {
		return "the line holds a no-break space, U+00A0, which looks like a space but does not separate words"
	}
	return ""
}

// hideSecrets takes the credentials in words out of an error message that quotes them.
func hideSecrets(message string, words [][]byte) string {
	masked, hadSecret := history.Mask(words)
	if !hadSecret {
		return message
	}
	// Redis cuts the words that it quotes short, so looking for them would miss a long one.
	for _, lead := range []string{"ERR unknown command ", "ERR unknown subcommand "} {
		if strings.HasPrefix(message, lead) {
			return lead + "'" + screen.Spell(masked) + "'"
		}
	}
	for _, word := range words {
		if len(word) > 0 && !slices.ContainsFunc(masked, func(kept []byte) bool { return bytes.Equal(kept, word) }) {
			message = strings.ReplaceAll(message, "'"+string(word)+"'", "'(redacted)'")
		}
	}
	return message
}

func outputError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", withoutPath(err))
}

// withoutPath returns the cause of a file error, for a message that names the file in its own way.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
