package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
)

// A session is a client under test. Replies are shown as wire text with spaces for line ends.
type session struct {
	*Client
	t *testing.T
}

func dial(t *testing.T, options Options) session {
	t.Helper()
	client, err := Dial(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return session{client, t}
}

func start(t *testing.T) (session, *redistest.Client) {
	t.Helper()
	server := redistest.Start(t)
	return dial(t, Options{Socket: server.Socket}), server.Dial(t)
}

func split(line string) [][]byte { return argv.Words(strings.Fields(line)...) }

func show(out *reply.Buffer) string { return strings.Join(strings.Fields(string(out.Reader())), " ") }

func lines(script ...string) []argv.Line {
	parsed := make([]argv.Line, len(script))
	for i, line := range script {
		parsed[i].Words = split(line)
	}
	return parsed
}

func (s session) try(line string) (string, error) {
	var out reply.Buffer
	err := s.Do(s.t.Context(), split(line), &out)
	return show(&out), err
}

// pipeline runs lines as the shell runs a script, and returns the replies.
func (s session) pipeline(script ...string) (replies []string) {
	s.t.Helper()
	for rest := lines(script...); len(rest) > 0; {
		n := s.Expect(rest)
		for _, line := range rest[:n] {
			var out reply.Buffer
			if err := s.Do(s.t.Context(), line.Words, &out); err != nil {
				s.t.Fatalf("%s: %v", line.Words, err)
			}
			replies = append(replies, show(&out))
		}
		rest = rest[n:]
	}
	return replies
}

// check pipelines steps of the form "command => start of its reply".
func (s session) check(steps ...string) {
	s.t.Helper()
	script, wanted := make([]string, len(steps)), make([]string, len(steps))
	for i, step := range steps {
		script[i], wanted[i], _ = strings.Cut(step, " => ")
	}
	for i, got := range s.pipeline(script...) {
		if !strings.HasPrefix(got, wanted[i]) {
			s.t.Errorf("%s: got %q, want %q", script[i], got, wanted[i])
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want %q in it", err, part)
		}
	}
}

func TestRepliesKeepTheirWireTypes(t *testing.T) {
	server := redistest.Start(t)
	client, judge := dial(t, Options{Socket: server.Socket, RESP3: true}), server.Dial(t)
	judge.Do("HELLO", "3")
	for kind := range strings.FieldsSeq("string integer double bignum null array set map verbatim true false") {
		got, err := client.try("DEBUG PROTOCOL " + kind)
		if want := strings.Join(strings.Fields(string(judge.Do("DEBUG", "PROTOCOL", kind))), " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", kind, got, err, want)
		}
	}
	client.check("DEBUG PROTOCOL attrib => $39 Some real reply", "PING => +PONG")
}

func TestALargePipelineKeepsItsOrder(t *testing.T) {
	client, _ := start(t)
	value := strings.Repeat("v", 1000)
	var steps []string
	for i := range 10_000 {
		steps = append(steps, fmt.Sprint("INCR n => :", i+1), "ECHO "+value+" => $1000 "+value)
	}
	client.check(steps...)
}

func TestExpectStopsWhereLaterLinesDepend(t *testing.T) {
	client, judge := start(t)
	for _, barrier := range []string{"select 99", "AUTH wrong", "HELLO 3", "RESET", "SUBSCRIBE c", "MONITOR"} {
		if n := client.Expect(lines("PING", "PING", barrier, "SET leaked 1")); n != 2 {
			t.Errorf("announced %d lines before %s", n, barrier)
		}
		_, _ = client.try("PING")
		_, _ = client.try("PING")
		if n := client.Expect(lines(barrier, "SET leaked 1")); n != 1 {
			t.Errorf("announced %d lines from %s", n, barrier)
		}
	}
	client.check("MULTI => +OK", "SELECT 99 => +QUEUED")
	if n := client.Expect(lines("EXEC", "SET leaked 1")); n != 1 {
		t.Errorf("announced %d lines from an EXEC that selects", n)
	}
	client.check("DISCARD => +OK")
	if judge.Text("EXISTS", "leaked") != "0" {
		t.Error("a line after a barrier was sent")
	}
}

func TestExpectAlsoWaitsForLinesThatRunAlone(t *testing.T) {
	client, _ := start(t)
	client.Expect(lines("INCR n"))
	if n := client.ExpectAlso(2, lines("INCR n")); n != 0 {
		t.Errorf("%d lines overtook one that was not sent", n)
	}
	if n := client.ExpectAlso(1, lines("INCR n", "SELECT 1", "INCR n")); n != 1 {
		t.Errorf("announced %d lines", n)
	}
	_, _ = client.try("INCR n")
	if got, err := client.try("INCR n"); got != ":2" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALostReplyIsNeverSentAgain(t *testing.T) {
	server := redistest.Start(t)
	proxy, judge := server.Proxy(t), server.Dial(t)
	judge.Do("ACL", "SETUSER", "ann", "on", ">secret", "~*", "+@all")
	judge.Do("SELECT", "3")
	client := dial(t, Options{Host: "127.0.0.1", Port: proxy.Port})
	client.check("HELLO 3 SETNAME auth AUTH ann secret => %", "SELECT 3 => +OK", "SELECT 99 => -ERR", "AUTH ann wrong => -WRONGPASS")

	proxy.Drop(":1\r\n")
	_, err := client.try("INCR n")
	wantError(t, err, "lost the connection", "outcome is unknown")
	if n := judge.Text("GET", "n"); n != "1" {
		t.Errorf("INCR was applied %s times", n)
	}
	client.check("ACL WHOAMI => $3 ann", "GET n => $1 1", "GET nothing => _", "MULTI => +OK")

	proxy.Drop("+QUEUED")
	client.Expect(lines("INCR n", "INCR n", "INCR n"))
	_, err = client.try("INCR n")
	wantError(t, err, "2 more had been sent", "transaction is gone")
	client.check("EXEC => -ERR EXEC without MULTI", "RESET => +RESET")
	client.Close()
	client.check("ACL WHOAMI => $7 default", "GET n => $-1")
}

func TestSelectInsideATransactionCountsOnlyIfItRuns(t *testing.T) {
	client, _ := start(t)
	for _, c := range []struct {
		script []string
		db     int
	}{
		{[]string{"MULTI", "SELECT 1", "DISCARD"}, 0},
		{[]string{"MULTI", "SELECT 1", "NOSUCH", "EXEC"}, 0},
		{[]string{"MULTI", "PING", "MULTI", "SELECT 2", "SELECT 99", "EXEC"}, 2},
		{[]string{"MULTI", "SELECT 1", "RESET"}, 0},
	} {
		client.pipeline(c.script...)
		info, _ := client.try("CLIENT INFO")
		if client.DB() != c.db || client.InTransaction() || !strings.Contains(info, fmt.Sprintf(" db=%d ", c.db)) {
			t.Errorf("%v: in database %d, transaction %v; server says %s", c.script, client.DB(), client.InTransaction(), info)
		}
	}
}

func TestRepliesStayInStep(t *testing.T) {
	client, judge := start(t)
	client.check("CLIENT REPLY OFF => -ERR scansh", "client reply skip => -ERR scansh", "CLIENT REPLY ON => +OK", "SYNC => -ERR scansh",
		"MULTI => +OK", "SET a 1 => +QUEUED", "SUBSCRIBE a b => -ERR scansh", "EXEC => -EXECABORT", "GET a => $-1")

	var pushed []string
	client.Pushed = func(r reply.Reader) { pushed = redistest.Strings(r) }
	client.check("HELLO 3 => %", "CLIENT TRACKING ON => +OK", "GET a => _")
	judge.Do("SET", "a", "2")
	client.check("UNSUBSCRIBE x y => >3 $11 unsubscribe $1 x")
	var out reply.Buffer
	if err := client.Receive(t.Context(), &out); err != nil || client.HasMore() || show(&out) != ">3 $11 unsubscribe $1 y :0" {
		t.Errorf("second reply: %q, %v", show(&out), err)
	}
	client.check("GET a => $1 2")
	if fmt.Sprint(pushed) != "[invalidate a]" {
		t.Errorf("pushed %v", pushed)
	}
}

func TestCancellingEndsAStreamOrABlockedCommand(t *testing.T) {
	client, judge := start(t)
	client.check("SELECT 2 => +OK", "SET k v => +OK", "SUBSCRIBE news => *3 $9 subscribe")
	judge.Do("PUBLISH", "news", "hello")
	var out reply.Buffer
	if err := client.Receive(t.Context(), &out); err != nil || !client.HasMore() || !strings.HasSuffix(show(&out), "hello") {
		t.Fatalf("message: %q, %v", show(&out), err)
	}
	for _, block := range []func(context.Context) error{
		func(ctx context.Context) error { return client.Receive(ctx, &out) },
		func(ctx context.Context) error { return client.Do(ctx, split("BLPOP list 0"), &out) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		client.Waiting = cancel
		if err := block(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		client.check("GET k => $1 v")
	}
}

func TestPeekLeavesATransactionAlone(t *testing.T) {
	client, _ := start(t)
	client.check("SELECT 4 => +OK", "SET k v => +OK", "MULTI => +OK")
	var out reply.Buffer
	if err := client.Peek(t.Context(), split("TYPE k"), &out); err != nil || show(&out) != "+string" {
		t.Errorf("peeked %q, %v", show(&out), err)
	}
	client.check("EXEC => *0")
}

func TestPruneFindsConnectionsClosedWhileIdle(t *testing.T) {
	client, judge := start(t)
	prune := func() (err error) {
		judge.Do("CLIENT", "KILL", "TYPE", "normal")
		for client.Connected() {
			err = client.Prune()
		}
		return err
	}
	if err := prune(); err != nil {
		t.Error(err)
	}
	client.check("WATCH k => +OK")
	wantError(t, prune(), "no longer watched")
	client.check("MULTI => +OK")
	wantError(t, prune(), "transaction is gone")
}

func TestShutdownHasNoReply(t *testing.T) {
	client, _ := start(t)
	client.check("SHUTDOWN SOMETIME => -ERR")
	if _, err := client.try("SHUTDOWN NOSAVE"); !errors.Is(err, ErrShutDown) {
		t.Errorf("got %v", err)
	}
}

func TestAWalkSurvivesAReconnectionButNotARestart(t *testing.T) {
	port := redistest.FreePorts(t, 1)[0]
	first := redistest.Start(t, "--port", port)
	first.Dial(t).Do("ACL", "SETUSER", "reader", "on", "nopass", "~*", "+@read")
	client, reader := dial(t, at(t, "redis://127.0.0.1:"+port)), dial(t, at(t, "redis://reader:@127.0.0.1:"+port))
	survey, readers := client.survey(), reader.survey()
	if err := reader.Verify(t.Context(), readers); err != nil {
		t.Error(err)
	}
	reader.Close()
	wantError(t, reader.Verify(t.Context(), readers), "a restart cannot be ruled out")
	client.Close()
	if err := client.Verify(t.Context(), survey); err != nil {
		t.Error(err)
	}
	_, _ = client.try("SHUTDOWN NOSAVE")
	redistest.Start(t, "--port", port)
	wantError(t, client.Verify(t.Context(), survey), "restarted")
}

func (s session) survey() *Survey {
	s.t.Helper()
	survey, err := s.Survey(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return survey
}
