package remote

import (
	"context"
	"fmt"
	"net"
	"strings"
)

// askSentinel returns the address of the primary that the options name, as of now.
func (p *pool) askSentinel(ctx context.Context) (addr string, err error) {
	sentinel, err := p.openWith(ctx, p.options.address(), p.greetSentinel)
	if err != nil {
		return "", err
	}
	defer sentinel.close()
	name := p.options.Sentinel
	answer, err := sentinel.ask(ctx, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)
	if err != nil {
		return "", err
	}
	parts := answer.Values()
	switch server := sentinel.server; {
	case len(parts) == 2:
		return net.JoinHostPort(parts[0].Text(), parts[1].Text()), nil
	case server.mode != "sentinel" && server.mode != "":
		return "", fmt.Errorf("--sentinel: %s is not a Sentinel", sentinel.addr)
	case answer.IsError():
		return "", fmt.Errorf("%s: %w", sentinel.addr, refusal("SENTINEL", answer))
	}
	return "", fmt.Errorf("the Sentinel at %s knows no primary named %q; %s", sentinel.addr, name, listMonitored(sentinel.server))
}

// greetSentinel logs in only if it must: a Sentinel often has no password where its primary has one.
func (p *pool) greetSentinel(ctx context.Context, to *conn) error {
	answer, err := to.ask(ctx, "PING")
	if err == nil && strings.HasPrefix(answer.Text(), "NOAUTH") {
		err = p.logIn(ctx, to)
	}
	if err != nil {
		return err
	}
	return to.askInfo(ctx)
}

// connectToPrimary is connect for the primary that the Sentinel names now, which becomes home.
func (p *pool) connectToPrimary(ctx context.Context) (*conn, error) {
	addr, err := p.askSentinel(ctx)
	if err != nil {
		return nil, err
	}
	p.home = addr
	c, err := p.open(ctx, addr)
	if err != nil {
		return nil, err
	}
	if c.server.replica {
		c.close()
		return nil, &dialError{addr, fmt.Errorf("it is a replica, though the Sentinel names it as %q; a failover may be under way", p.options.Sentinel)}
	}
	if old := p.conns[addr]; old != nil {
		old.close()
	}
	p.add(c)
	return c, nil
}

// sentinelAdvice is for a user who has dialled a Sentinel as if it held keys.
func sentinelAdvice(addr string, server identity) string {
	return addr + " is a Sentinel, which holds no keys. --sentinel NAME connects to a primary; " + listMonitored(server)
}

func listMonitored(server identity) string {
	if len(server.monitored) == 0 {
		return "it lists none"
	}
	return "it knows " + strings.Join(server.monitored, ", ")
}
