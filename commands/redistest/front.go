package redistest

import (
	"bufio"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"scansh/commands/reply"
)

// A Hook sees a command before the server does. It returns "" to pass the command on, or else a
// reply in wire form, which stands in for the server's.
type Hook func(words []string) (answer string)

// Nil is the wire form of a nil reply.
const Nil = "$-1\r\n"

// Refuse is a hook that answers these commands with an error in this wording.
func Refuse(wording string, commands ...string) Hook {
	return Answer("-"+wording+"\r\n", commands...)
}

// Blank is a hook that answers these commands with nil.
func Blank(commands ...string) Hook { return Answer(Nil, commands...) }

// Answer is a hook that gives these commands a fixed reply, in wire form.
func Answer(wire string, commands ...string) Hook {
	return func(words []string) string {
		if Is(words, commands...) {
			return wire
		}
		return ""
	}
}

// Is reports whether a command has one of these names, which are in capitals.
func Is(words []string, commands ...string) bool {
	return slices.Contains(commands, strings.ToUpper(words[0]))
}

// Front returns a loopback port that leads to the server through a hook. Each client has a connection
// of its own to the server. The hook is called for one command at a time, so it may use a Client.
// It does not see the commands that a script runs.
func (s *Server) Front(t testing.TB, hook Hook) (port string) {
	t.Helper()
	var turn sync.Mutex
	ended := false
	t.Cleanup(func() { // The hook's own connections close next.
		turn.Lock()
		defer turn.Unlock()
		ended = true
	})
	inTurn := func(words []string) string {
		turn.Lock()
		defer turn.Unlock()
		if ended {
			return "-ERR the test has ended\r\n"
		}
		return hook(words)
	}
	return strconv.Itoa(Listen(t, func(client net.Conn) {
		server, err := net.Dial("unix", s.Socket)
		if err != nil {
			return
		}
		link := frontLink{server: server, replies: bufio.NewReader(server)}
		link.serve(client, inTurn)
		_ = server.Close()
	}))
}

// A frontLink is one client's connection to the server.
type frontLink struct {
	server  net.Conn
	replies *bufio.Reader
	inMulti bool
	queued  []string // the hook's answer for each command of the transaction
	err     error
}

func (l *frontLink) serve(client net.Conn, hook Hook) {
	for in := bufio.NewReader(client); l.err == nil; {
		command, err := appendValue(nil, in)
		if err != nil {
			return
		}
		words := Strings(command)
		_, _ = io.WriteString(client, l.replyTo(string(command), words, hook(words)))
	}
}

// replyTo keeps a transaction as a real server would: a refusal aborts it, and any other answer waits for EXEC.
func (l *frontLink) replyTo(command string, words []string, answer string) string {
	ends := Is(words, "EXEC", "DISCARD")
	switch {
	case answer == "":
		return l.pass(command, words)
	case !l.inMulti:
		return answer
	case ends:
		l.pass("DISCARD\r\n", []string{"DISCARD"})
		return answer
	case answer[0] == '-':
		l.send("REFUSED\r\n")
		return answer
	}
	l.queued = append(l.queued, answer)
	return l.send("PING\r\n")
}

func (l *frontLink) pass(command string, words []string) string {
	got := l.send(command)
	switch {
	case got == "+QUEUED\r\n":
		l.queued = append(l.queued, "")
	case Is(words, "MULTI") && got == "+OK\r\n":
		l.inMulti, l.queued = true, nil
	case Is(words, "EXEC", "DISCARD", "RESET") && l.inMulti:
		l.inMulti = false
		return withAnswers(got, l.queued)
	}
	return got
}

func (l *frontLink) send(command string) string {
	var got []byte
	if _, l.err = io.WriteString(l.server, command); l.err == nil {
		got, l.err = appendValue(nil, l.replies)
	}
	return string(got)
}

// withAnswers puts the hook's answers into the reply to EXEC.
func withAnswers(exec string, answers []string) string {
	header := "*" + strconv.Itoa(len(answers)) + "\r\n"
	rest, ran := strings.CutPrefix(exec, header)
	if !ran {
		return exec
	}
	replies, merged := reply.Reader(rest), []string{header}
	for _, answer := range answers {
		if own := string(replies.Value()); answer == "" {
			answer = own
		}
		merged = append(merged, answer)
	}
	return strings.Join(merged, "")
}

// Front puts a front before every node, and makes the node announce the front's port. It returns the first of those ports.
func (c *Cluster) Front(hookFor func(*Node) Hook) (port string) {
	var ports []string
	for _, node := range c.Nodes() {
		port := node.Front(c.t, hookFor(node))
		node.Must("CONFIG", "SET", "cluster-announce-port", port)
		ports = append(ports, port)
	}
	for _, node := range c.Nodes() {
		for _, port := range ports {
			node.Await(":"+port+"@", "CLUSTER", "NODES")
		}
	}
	return ports[0]
}
