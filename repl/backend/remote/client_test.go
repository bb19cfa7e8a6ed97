package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/repl/backend"
)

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

// stopAt runs a batch until the reply to the line with this index.
func (s tester) stopAt(index int, next func() []argv.Line) error {
	seen := 0
	return s.Run(s.t.Context(), backend.Batch{Next: next, Receive: func(*argv.Line, *backend.Reply) bool {
		seen++
		return seen <= index
	}})
}

func TestNothingIsSentPastALineThatLaterOnesDependOn(t *testing.T) {
	client, judge := start(t)
	for _, barrier := range []string{"select 99", "AUTH wrong", "HELLO 3", "RESET", "SUBSCRIBE c", "MONITOR"} {
		if err := client.stopAt(2, backend.Lines(lines("PING", "PING", barrier, "SET leaked 1")...)); err != nil {
			t.Errorf("%s: %v", barrier, err)
		}
	}
	if err := client.stopAt(2, backend.Lines(lines("MULTI", "SELECT 99", "EXEC", "SET leaked 1")...)); err != nil {
		t.Errorf("an EXEC that selects: %v", err)
	}
	if judge.Text("EXISTS", "leaked") != "0" {
		t.Error("a line after a barrier was sent")
	}
}

func TestTheNextPartIsSentAheadUnlessALineRunsAlone(t *testing.T) {
	client, _ := start(t)
	parts := func(scripts ...[]argv.Line) func() []argv.Line {
		return func() (part []argv.Line) {
			if len(scripts) > 0 {
				part, scripts = scripts[0], scripts[1:]
			}
			return part
		}
	}
	err := client.stopAt(0, parts(lines("PING", "PING"), lines("PING", "SELECT 1", "PING"), lines("PING")))
	wantError(t, err, "stopped; 2 more had been sent and may have run")
	client.check("PING => +PONG")
	if err := client.stopAt(0, parts(lines("PING", "SELECT 1"), lines("PING"))); err != nil {
		t.Errorf("a part overtook a line that was not sent: %v", err)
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
	client.check("ACL WHOAMI => $3 ann Reconnected, with the same user", "GET n => $1 1", "GET nothing => _", "MULTI => +OK")

	proxy.Drop("+QUEUED")
	_, err = client.run("INCR n", "INCR n", "INCR n")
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
		client.check(c.script...)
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

	client.check("HELLO 3 => %", "CLIENT TRACKING ON => +OK", "GET a => _")
	judge.Do("SET", "a", "2")
	client.walk(backend.Step, nil) // A page has no place for the message, which must wait for a batch.
	var got []string
	err := client.Run(t.Context(), backend.Batch{
		Next: backend.Lines(lines("UNSUBSCRIBE x y", "GET a")...),
		Receive: func(line *argv.Line, r *backend.Reply) bool {
			got = append(got, fmt.Sprintf("%s %v pushed=%v more=%v", line.Words[0], redistest.Strings(r.Reader), r.Pushed, r.More))
			return true
		},
	})
	want := `UNSUBSCRIBE [invalidate a] pushed=true more=false
UNSUBSCRIBE [unsubscribe x 0] pushed=false more=true
UNSUBSCRIBE [unsubscribe y 0] pushed=false more=false
GET [2] pushed=false more=false`
	if err != nil || strings.Join(got, "\n") != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCancellingEndsAStreamOrABlockedCommand(t *testing.T) {
	client, judge := start(t)
	client.check("SELECT 2 => +OK", "SET k v => +OK")

	ctx, cancel := context.WithCancel(t.Context())
	err := client.Run(ctx, backend.Batch{
		Next: backend.Lines(lines("SUBSCRIBE news")...),
		Receive: func(_ *argv.Line, r *backend.Reply) bool {
			if !r.More || !r.Endless {
				t.Errorf("%q is not marked as part of a stream", r.Reader)
			}
			if strings.HasSuffix(show(r.Reader), "hello") {
				cancel()
			} else {
				judge.Do("PUBLISH", "news", "hello")
			}
			return true
		},
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a stream: %v", err)
	}
	client.check("GET k => $1 v")

	ctx, cancel = context.WithCancel(t.Context())
	err = client.Run(ctx, backend.Batch{Next: backend.Lines(lines("BLPOP list 0")...), Waiting: cancel})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a blocked command: %v", err)
	}
	if got, _ := client.try("GET k"); got != "$1 v" {
		t.Errorf("afterwards: %q", got)
	}
}

func TestPeekLeavesATransactionAlone(t *testing.T) {
	client, _ := start(t)
	client.check("SELECT 4 => +OK", "SET k v => +OK", "MULTI => +OK")
	if got, err := client.Peek(t.Context(), split("TYPE k")); err != nil || show(got) != "+string" {
		t.Errorf("peeked %q, %v", got, err)
	}
	client.check("EXEC => *0")
}

func TestRefreshFindsConnectionsClosedWhileIdle(t *testing.T) {
	client, judge := start(t)
	refresh := func() (err error) {
		judge.Do("CLIENT", "KILL", "TYPE", "normal")
		for client.main.pool.isConnected() {
			err = client.Refresh()
		}
		return err
	}
	if err := refresh(); err != nil {
		t.Error(err)
	}
	if _, err := client.Peek(t.Context(), split("PING")); !errors.Is(err, errNotConnected) {
		t.Errorf("Peek tried to connect: %v", err)
	}
	client.check("WATCH k => +OK Reconnected")
	wantError(t, refresh(), "no longer watched")
	client.check("MULTI => +OK")
	wantError(t, refresh(), "transaction is gone")
}

func TestShutdownHasNoReply(t *testing.T) {
	client, _ := start(t)
	client.check("SHUTDOWN SOMETIME => -ERR")
	if got, err := client.run("SHUTDOWN NOSAVE"); err != nil || len(got) > 0 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWalkSurvivesAReconnectionButNotARestart(t *testing.T) {
	port := redistest.FreePorts(t, 1)[0]
	judge := redistest.Start(t, "--port", port).Dial(t)
	judge.Do("ACL", "SETUSER", "reader", "on", "nopass", "~*", "+@read")
	judge.Do("DEBUG", "POPULATE", "1000")
	client, reader := dial(t, at(t, "redis://127.0.0.1:"+port)), dial(t, at(t, "redis://reader:@127.0.0.1:"+port))
	for name, w := range map[string]walked{
		"without INFO":   reader.walk(backend.Step, nil),
		"in bulk":        reader.walk(backend.Bulk, reader.Close),
		"a reconnection": client.walk(backend.Step, client.Close),
	} {
		if len(w.names) != 1000 || w.doubt != "" || w.err != nil {
			t.Errorf("%s: %d names, %q, %v", name, len(w.names), w.doubt, w.err)
		}
	}
	if w := reader.walk(backend.Step, reader.Close); !strings.Contains(w.doubt, "a restart cannot be ruled out") {
		t.Errorf("a reconnection without INFO: %q, %v", w.doubt, w.err)
	}
	w := client.walk(backend.Step, func() {
		_, _ = client.try("SHUTDOWN NOSAVE")
		redistest.Start(t, "--port", port)
	})
	if !strings.Contains(w.doubt, "restarted") {
		t.Errorf("a restart: %q, %v", w.doubt, w.err)
	}
}
