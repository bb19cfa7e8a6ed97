package check

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"scansh/commands/reply"
)

// talking returns a check of a program that sends these bytes, and only then reads.
func talking(exercise Exercise, request string, answer *string) *Check {
	return onPort(exercise, func(_ context.Context, _ *Server, address string) (string, error) {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return "", err
		}
		defer func() { _ = conn.Close() }()
		_, _ = io.WriteString(conn, request) // The server may hang up.
		_ = conn.(*net.TCPConn).CloseWrite()
		if answer != nil {
			wire, _ := io.ReadAll(conn)
			*answer = string(wire)
		}
		return "", nil
	})
}

func frame(words ...string) string {
	var wire reply.Buffer
	wire.Array(len(words))
	for _, word := range words {
		wire.BulkString(word)
	}
	return string(wire.Reader())
}

func TestTheServerIsNoGeneralOne(t *testing.T) {
	for request, want := range map[string]string{
		":save x\n":                "-ERR unknown command ':save', with args beginning with: 'x' \r\n",
		"config set maxmemory 0\n": "-ERR CONFIG SET is not available during a check\r\n",
		"EVAL x 0\n":               "-ERR EVAL is not available during a check\r\n",
		"QUIT\nPING\n":             "+OK\r\n",
		"\r\n*0\r\nECHO 'a b'\r\n": "$3\r\na b\r\n",

		"MULTI\nSETRANGE k 9 x\nPING\nEXEC\n":   "+OK\r\n+QUEUED\r\n+QUEUED\r\n*2\r\n-ERR SETRANGE is not available during a check\r\n+PONG\r\n",
		"MULTI\nMULTI\nPING\nEXEC\n":            "+OK\r\n-ERR MULTI calls can not be nested\r\n+QUEUED\r\n*1\r\n+PONG\r\n",
		"MULTI\nPING\nDISCARD\nMULTI\nEXEC\n":   "+OK\r\n+QUEUED\r\n+OK\r\n+OK\r\n*0\r\n",
		"WATCH k\nSET k 1\nMULTI\nPING\nEXEC\n": "+OK\r\n+OK\r\n+OK\r\n+QUEUED\r\n*-1\r\n",
		"MULTI\nNO MULTI\nEXEC\n": "+OK\r\n-ERR unknown command 'NO', with args beginning with: 'MULTI' \r\n" +
			"-EXECABORT Transaction discarded because of previous errors.\r\n",
	} {
		var got string
		run(t, only(t, talking(List, request, &got), "an empty database"))
		if got != want {
			t.Errorf("%q gave %q", request, got)
		}
	}
}

func TestBadRequestsEndTheRunWithTheirCause(t *testing.T) {
	big := strings.Repeat("x", longestWord)
	for request, want := range map[string]string{
		"\x01\x03\x01":                    "not Redis's protocol",
		"*1\r\n$1\r\nab\r\n":              "not Redis's protocol",
		"*-1\r\n":                         "not Redis's protocol",
		"*1\r\n:1\r\n":                    "not Redis's protocol",
		"*1\r\n$99999999999999999999\r\n": "not Redis's protocol",
		"*1\r\n$65537\r\n":                "an argument longer than 64 KiB",
		big:                               "a line longer than 4 KiB",
		strings.Repeat("PING\n", 2001):    "more than 2,000 commands",
		frame("SET", "k", big) + strings.Repeat("GET k\n", 1100): "more than 64 MiB",
	} {
		check := talking(List, request, new(string))
		check.limits.commands = 2000
		report, text := run(t, check)
		if v := report.Scenarios[0]; v.Cause != PastLimit || !strings.Contains(v.Did, want) {
			t.Errorf("%.40q gave\n%s", request, text)
		}
	}
}

func TestConnectionsAreBoundedOnlyWhileOpen(t *testing.T) {
	check := only(t, inProcess(List, func(c *client) {
		for range 30 {
			c.do("QUIT")
			c.dial()
		}
	}), "an empty database")
	check.limits.connections = 20
	wantPass(t, check)

	check = inProcess(List, func(c *client) {
		for range 30 {
			conn, err := net.Dial("tcp", c.address)
			must(err)
			t.Cleanup(func() { _ = conn.Close() })
		}
	})
	check.limits.connections = 20
	if _, text := run(t, check); !strings.Contains(text, "database: had more than 20 connections open") {
		t.Error(text)
	}
}

func TestAConnectionThatOutlivesTheProgramIsClosed(t *testing.T) {
	t.Parallel()
	var held net.Conn
	wantPass(t, only(t, inProcess(List, func(c *client) {
		c.do("PING")
		held, _ = net.Dial("tcp", c.address)
	}), "an empty database"))
	defer func() { _ = held.Close() }()
	if _, err := held.Read(make([]byte, 1)); err == nil {
		t.Error("it is still served")
	}
}

func TestALongPipelineMayBeSentBeforeAnyReplyIsRead(t *testing.T) {
	word := strings.Repeat("x", longestWord)
	var got string
	run(t, only(t, talking(List, strings.Repeat(frame("ECHO", word), 300), &got), "an empty database"))
	if want := strings.Repeat(fmt.Sprintf("$%d\r\n%s\r\n", len(word), word), 300); got != want {
		t.Errorf("got %d bytes of %d", len(got), len(want))
	}
}

func TestWhatAProgramSentBeforeItExitedStillRuns(t *testing.T) {
	for range 20 {
		wantPass(t, only(t, talking(Delete, frame("DEL", user+"1", user+"2", user+"3", user+"4"), nil), "one page"))
	}
}

// FuzzRequests holds the reader to three things: it never panics, it asks for all the memory that it
// takes, and it reads a command back from its own frame.
func FuzzRequests(f *testing.F) {
	for _, seed := range []string{
		frame("SCAN", "0", "MATCH", "a\r\nb", ""), "*0\r\n*1\n$0\n\r\n", "SET 'a b' \"\\x00\"\r\n\n", "*2147483647\r\n$65536\r\n", "*1\r\n$-1\r\n", "\x16",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		spent, held := 0, 0
		newReader := func(input []byte, spent *int) *requestReader {
			return &requestReader{in: bufio.NewReader(bytes.NewReader(input)), spend: func(n int) error { *spent += n; return nil }}
		}
		for requests := newReader(input, &spent); ; {
			words, err := requests.read()
			if _, refused := errors.AsType[limitError](err); refused || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return
			}
			var texts []string
			for _, word := range words {
				texts = append(texts, string(word))
				held += len(word) + wordOverhead
			}
			again, errAgain := newReader([]byte(frame(texts...)), new(int)).read()
			if err != nil || errAgain != nil || !slices.EqualFunc(words, again, bytes.Equal) || held > spent {
				t.Fatalf("read %q, %v; then %q, %v; holds %d bytes of %d", words, err, again, errAgain, held, spent)
			}
		}
	})
}

// FuzzVerdicts sends any lines to any scenario. There must be a verdict, and any lesson must be sound.
func FuzzVerdicts(f *testing.F) {
	for i, script := range []string{
		"SCAN 0\nSCAN x\n", strings.Repeat("SCAN 0 COUNT 0\n", 12), "HSCAN # 0 NOVALUES\nSET # x\nHSCAN # 0\n", "FLUSHALL\n", "RENAME @1 a\nRENAME a @1\n",
		"SCAN 0 TYPE nothing\nSWAPDB 0 1\nSCAN 0 MATCH \"\\n\"\n", "KEYS\nHKEYS #\n", "SCAN 0 MATCH x\nPEXPIRE @1 -1\nRENAME @2 @3\n",
	} {
		for exercise := range everyExercise {
			f.Add(script, uint8(exercise), uint8(2*i+1))
		}
	}
	f.Fuzz(func(t *testing.T, script string, exercise, scenario uint8) {
		script = strings.NewReplacer("#", hashKey, "@", user).Replace(script)
		check := talking(everyExercise[int(exercise)%len(everyExercise)], script, new(string))
		check.scenarios = check.scenarios[int(scenario)%len(check.scenarios):][:1]
		if report, _ := run(t, check); report.HasLesson() {
			present(t, report)
		}
	})
}
