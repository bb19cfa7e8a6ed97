package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// greet gives a connection the pool's user, protocol and database, and learns who answers.
// A server that wants a password and was given none is left waiting for AUTH.
func (p *pool) greet(ctx context.Context, to *conn) error {
	for _, step := range []func(context.Context, *conn) error{p.logIn, p.sayHello, p.selectDB, identify} {
		err := step(ctx, to)
		if broken, ok := errors.AsType[*brokenError](err); ok {
			err = broken.cause
			if p.tls == nil && !errors.Is(err, errMalformed) {
				err = fmt.Errorf("%w; does it need --tls?", err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pool) logIn(ctx context.Context, to *conn) error {
	switch o := p.options; {
	case o.User != "":
		return to.require(ctx, "AUTH", o.User, o.Password)
	case o.Password != "":
		return to.require(ctx, "AUTH", o.Password)
	}
	return nil
}

func (p *pool) selectDB(ctx context.Context, to *conn) error {
	if p.options.DB == 0 {
		return nil
	}
	return to.require(ctx, "SELECT", strconv.Itoa(p.options.DB))
}

func (p *pool) sayHello(ctx context.Context, to *conn) error {
	protocol := "2"
	if p.options.RESP3 {
		protocol = "3"
	}
	answer, err := to.ask(ctx, "HELLO", protocol)
	if err != nil {
		return err
	}
	switch message := answer.Text(); {
	case !answer.IsError():
		p.noteHello(answer)
		return nil
	case strings.HasPrefix(message, "NOAUTH"):
		to.locked = true
		return nil
	case strings.HasPrefix(message, "DENIED"), strings.HasPrefix(message, "ERR max number of clients"):
		return errors.New(message)
	case p.options.RESP3:
		return fmt.Errorf("%w; -2 asks for the older protocol", refusal("HELLO 3", answer))
	}
	// Before Redis 6 there is no HELLO to tell a cluster by.
	answer, err = to.ask(ctx, "CLUSTER", "MYID")
	if err == nil && !answer.IsError() {
		p.clustered = true
	}
	return err
}

func (p *pool) noteHello(answer reply.Reader) {
	fields := answer.Fields()
	p.software = strings.TrimSpace(fields["server"].Text() + " " + fields["version"].Text())
	p.clustered = fields["mode"].Text() == "cluster"
}

func identify(ctx context.Context, to *conn) error {
	answer, err := to.ask(ctx, "INFO", "server")
	if err != nil {
		return err
	}
	to.process = backend.Process{ID: infoField(answer.Text(), "run_id")}
	if to.process.ID == "" {
		to.process = backend.Process{ID: rand.Text(), Guessed: true}
	}
	return nil
}

func infoField(info, name string) string {
	_, rest, _ := strings.Cut(info, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}
