package repl

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strconv"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/remote"
)

// RunCommand runs words that are already split, so many times; a negative number means for ever.
func (s *Shell) RunCommand(ctx context.Context, words [][]byte, times int) error {
	line := argv.Line{Words: words, Repeat: times}
	if times < 0 {
		line.Repeat = math.MaxInt
	}
	if bytes.HasPrefix(words[0], []byte(":")) {
		line.Kind = argv.Shell
	}
	return s.runLine(ctx, &line)
}

// runLine runs one line, wherever it came from. A command that fails is reported here; an error is
// returned only if no further line should run.
func (s *Shell) runLine(ctx context.Context, line *argv.Line) error {
	s.line = line.Number
	if s.echo && !s.quiet {
		s.printLine(line)
	}
	switch {
	case len(line.Words) == 0:
		return s.runBlank(ctx, line)
	case isQuit(line):
		return ErrQuit
	case s.study != nil && s.study.watches(line):
		return s.study.runLine(ctx, line)
	}
	return s.runRepeats(ctx, line)
}

func (s *Shell) runRepeats(ctx context.Context, line *argv.Line) error {
	for i := range line.Repeat {
		err := s.proceed(ctx)
		if err == nil && s.config.Interval > 0 && !s.quiet && (i > 0 || line.Number > 1) {
			err = s.pause(ctx)
		}
		switch {
		case err != nil:
		case line.Kind == argv.Shell:
			err = s.runShellCommand(ctx, line)
		case isBareShellCommand(line):
			err = s.runBareShellCommand(ctx, line)
		default:
			err = s.runRedisCommand(ctx, line.Words)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Shell) runRedisCommand(ctx context.Context, words [][]byte) error {
	if err := s.call(ctx, words); errors.Is(err, remote.ErrShutDown) {
		return nil
	} else if err != nil {
		return err
	}
	s.replies++
	if r := s.reply.Reader(); r.IsError() {
		return s.failCommand(words, r.Text())
	}
	if commands.IsScan(words[0]) {
		if page := s.recordPage(words); page != nil {
			s.printPage(page, true)
			return s.afterPage(page)
		}
	}
	if !s.quiet {
		s.printReply(words)
	}
	if s.server != nil {
		s.server.nameNode(words)
	}
	if len(s.queued) > 0 || s.backend.InTransaction() {
		return s.followTransaction(words)
	}
	return nil
}

// call runs a command and leaves its reply in s.reply.
func (s *Shell) call(ctx context.Context, words [][]byte) error {
	s.reply.Reset()
	return s.backend.Do(ctx, words, &s.reply)
}

// proceed returns an error if work should stop: the user has interrupted it, or its output is lost.
func (s *Shell) proceed(ctx context.Context) error {
	if _, err := s.out.Write(nil); err != nil {
		return outputError(err)
	}
	return ctx.Err()
}

// pause waits for the interval between commands.
func (s *Shell) pause(ctx context.Context) error {
	if err := s.Flush(); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(s.config.Interval):
		return nil
	}
}

// Select switches to a database before anything else runs, and prints nothing unless that fails.
func (s *Shell) Select(ctx context.Context, db int) error {
	if db == s.backend.DB() {
		return nil
	}
	defer s.switchSource(source{quiet: true})()
	return s.runRedisCommand(ctx, argv.Words("SELECT", strconv.Itoa(db)))
}
