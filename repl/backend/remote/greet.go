package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// optionalCommands are those of the client's own that it can do without.
var optionalCommands = []string{"HELLO", "INFO", "ROLE", "CLIENT", "CLUSTER", "EXISTS", "ASKING"}

// connectFirst makes the first connection. Some proxies hang up on a command that they do not support, so
// it dials again after a hang-up, and learns which commands to avoid.
func (p *pool) connectFirst(ctx context.Context) error {
	_, err := p.connect(ctx, p.home)
	if _, hungUp := errors.AsType[*hangUpError](err); !hungUp {
		return err
	}
	for {
		c, err := p.openWith(ctx, p.home, p.greetAfterPing)
		if err == nil {
			p.add(c)
			return nil
		}
		hangUp, hungUp := errors.AsType[*hangUpError](err)
		if !hungUp || !slices.Contains(optionalCommands, hangUp.command) {
			return err
		}
		p.avoided[hangUp.command] = true
		p.avoided["COMMAND"], p.avoided["CLIENT"] = true, true // These are sent later, when a hang-up would cost more.
	}
}

// greetAfterPing tells a server that hangs up on some commands from one that hangs up on all.
func (p *pool) greetAfterPing(ctx context.Context, to *conn) error {
	_, err := to.ask(ctx, "PING")
	switch {
	case err == nil:
		return p.greet(ctx, to)
	case isHangUp(err) && p.tls == nil:
		return fmt.Errorf("%w; does it need --tls?", errClosed)
	}
	return err
}

// greet gives a connection the pool's user, protocol, name and database, and learns who answers.
func (p *pool) greet(ctx context.Context, to *conn) error {
	err := p.logIn(ctx, to)
	if err == nil {
		err = p.introduce(ctx, to)
	}
	if err == nil && p.options.DB != 0 {
		err = to.require(ctx, "SELECT", strconv.Itoa(p.options.DB))
	}
	if isHangUp(err) {
		return &hangUpError{command: string(to.awaited[0])}
	}
	return err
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

// introduce is the part of the greeting that a server may refuse. One that wants a password and was
// given none is left locked, and introduced again after AUTH.
func (p *pool) introduce(ctx context.Context, to *conn) error {
	to.locked = false
	if err := p.sayHello(ctx, to); err != nil {
		return err
	}
	if to.locked {
		to.server.readInfo("")
		return nil
	}
	if p.options.noTouch { // A server before Redis 7.2 refuses this, and there is no other way.
		answer, err := to.ask(ctx, "CLIENT", "NO-TOUCH", "ON")
		if err != nil {
			return err
		}
		if answer.IsError() {
			p.touches.Store(true)
		}
	}
	if p.options.Name != "" {
		if _, err := to.ask(ctx, "CLIENT", "SETNAME", p.options.Name); err != nil {
			return err
		}
	}
	if err := to.askInfo(ctx); err != nil {
		return err
	}
	if err := to.askReplication(ctx); err != nil {
		return err
	}
	if to.server.replica && to.server.mode != "standalone" && (p.options.Replicas || p.options.OneNode) {
		if _, err := to.ask(ctx, "READONLY"); err != nil { // Without it, a cluster's replica redirects every read.
			return err
		}
	}
	if p.server.mode != "" {
		return nil
	}
	return to.probeMode(ctx)
}

// sayHello leaves the connection in RESP2 if the server has no other protocol.
func (p *pool) sayHello(ctx context.Context, to *conn) error {
	protocol := p.options.protocol()
	answer, err := to.ask(ctx, "HELLO", protocol)
	if err != nil {
		return err
	}
	switch message := answer.Text(); {
	case !answer.IsError():
		to.protocol = protocol
		to.server.readHello(answer)
	case strings.HasPrefix(message, "NOAUTH"):
		to.locked = true
	case strings.HasPrefix(message, "DENIED"), strings.HasPrefix(message, "ERR max number of clients"):
		return errors.New(message)
	}
	return nil
}
