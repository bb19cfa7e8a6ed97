package check

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/repl/output/prose"
)

// A connection is one of the program's connections to the server.
type connection struct {
	server       *Server
	session      *commands.Session
	node         int
	afterRestart bool // it was opened after the scenario's restart
	out          reply.Buffer

	queue [][][]byte // the commands since MULTI
}

func (s *Server) connect(node int) *connection {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.connections++
	s.trial.dialled = true
	session := commands.NewSession(s.trial.data.Engine)
	session.ID = s.connections
	return &connection{server: s, session: session, node: node, afterRestart: s.trial.data.restarted}
}

// Serve answers the commands that come over one connection, until it is over.
func (s *Server) Serve(link io.ReadWriter) { s.ServeNode(0, link) }

// ServeNode is Serve for a connection to any node.
func (s *Server) ServeNode(node int, link io.ReadWriter) {
	defer s.open.Add(-1)
	if s.open.Add(1) > int64(s.limits.connections) {
		s.refuse(limitf("had more than %s open", prose.Count(s.limits.connections, "connection")))
		return
	}
	c, replies := s.connect(node), &reply.Outbox{To: link}
	defer replies.Wait()
	requests := requestReader{in: bufio.NewReader(link), spend: s.spend}
	for {
		words, err := requests.read()
		if err == nil && len(words) > 0 {
			err = c.answer(words, &replies.Queued)
			replies.Flush(false)
		}
		if _, pastLimit := errors.AsType[limitError](err); pastLimit || errors.Is(err, errEndless) {
			s.refuse(err)
		}
		if err != nil {
			return
		}
	}
}

func (c *connection) answer(words [][]byte, replies *reply.Buffer) error {
	s := c.server
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.silence.Stop() // The time that the server takes is not the program's.
	defer s.silence.Reset(s.limits.silence)
	if err := cmp.Or(s.run.Err(), s.countCommand()); err != nil {
		return err
	}
	// Dropping it at the restart itself would race with the client's next command, and verdicts would vary.
	if s.trial.data.restarted && !c.afterRestart {
		return io.EOF
	}
	c.out.Reset()
	if err := c.run(words); err != nil {
		return err
	}
	c.noteRefusal()
	replies.Raw(c.out.Reader())
	if commands.Is(words[0], "QUIT") {
		return io.EOF
	}
	return nil
}

// run leaves it to the session to check a transaction, but runs its commands itself. Otherwise the
// trial would not see them.
func (c *connection) run(words [][]byte) error {
	if refusal := c.misrouted(words); refusal != "" {
		c.session.Do(argv.Words("?"), new(reply.Buffer)) // Any refused command dooms a transaction.
		c.out.Error(refusal)
		return c.server.spend(c.out.Len())
	}
	c.server.trial.noteCommand(words)
	if !c.session.InTransaction() {
		c.queue = nil
		return c.runOne(words)
	}
	if len(words) == 1 && commands.Is(words[0], "EXEC") && c.session.CanExec() {
		return c.runQueue()
	}
	c.session.Do(words, &c.out)
	if c.out.Reader().Text() == "QUEUED" {
		c.queue = append(c.queue, words)
	}
	return c.server.spend(c.out.Len())
}

func (c *connection) runQueue() error {
	c.session.Do(argv.Words("DISCARD"), new(reply.Buffer))
	if refusal := c.misrouted(c.queue...); refusal != "" {
		c.out.Error(refusal)
		return nil
	}
	c.out.Array(len(c.queue))
	for _, words := range c.queue {
		if err := c.runOne(words); err != nil {
			return err
		}
	}
	return nil
}

func (c *connection) runOne(words [][]byte) error {
	t, start := c.server.trial, c.out.Len()
	var err error
	switch {
	case c.answerHandshake(words):
	case t.cluster && c.answerAsNode(words):
	case !t.cluster && commands.Is(words[0], "CLUSTER"):
		c.out.Error(errNoCluster) // Some clients go by these words to do without a cluster.
		t.clusterQuestions++
		if t.clusterQuestions > mostRepeats && len(t.calls) == 0 {
			err = errNeedsCluster
		}
	default:
		err = t.do(c.server.run, c.session, c.node, words, &c.out)
	}
	if err != nil {
		return err
	}
	return c.server.spend(c.out.Len() - start)
}

// noteRefusal records a command that a check lacks, and takes the advice to use -u out of its error.
func (c *connection) noteRefusal() {
	const mostNoted = 100
	answer, t := c.out.Reader(), c.server.trial
	if !answer.IsError() {
		return
	}
	text, _, lacking := strings.Cut(answer.Text(), " needs a real server")
	text, forbidden := strings.CutSuffix(text, notAvailable)
	if !lacking && !forbidden {
		return
	}
	c.out.Reset()
	c.out.Error(text + notAvailable)
	if name := strings.TrimPrefix(text, "ERR "); len(t.refused) < mostNoted && !slices.Contains(t.refused, name) {
		t.refused = append(t.refused, name)
	}
}
