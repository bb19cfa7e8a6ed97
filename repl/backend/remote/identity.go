package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// An identity is what a server has said of itself, through HELLO, INFO and ROLE. It may refuse any.
type identity struct {
	software  string
	mode      string // standalone, cluster or sentinel; empty if it has not said
	process   backend.Process
	memory    memory
	asked     time.Time
	roundTrip time.Duration // of its quickest answer

	primary   bool // if it has not told its role, it is neither this nor a replica
	replica   bool
	link      string   // of a replica to its primary: up or down; empty if it has not said
	unsynced  bool     // a replica has never had its primary's data
	promotion string   // changes when a replica becomes a primary
	monitored []string // a Sentinel's names for its primaries
}

func (id *identity) isDistant() bool { return id.roundTrip >= nearby }

func (id *identity) readHello(answer reply.Reader) {
	fields := answer.Fields()
	id.software = strings.TrimSpace(fields["server"].Text() + " " + fields["version"].Text())
	id.mode = fields["mode"].Text()
	id.setRole(fields["role"].Text())
}

// setRole takes any server's word for a role. An empty one changes nothing.
func (id *identity) setRole(role string) {
	if role != "" {
		id.primary = role == "master" || role == "primary"
		id.replica = role == "slave" || role == "replica"
	}
}

// readRole takes the reply to ROLE.
func (id *identity) readRole(answer reply.Reader) {
	const linkState = 3
	values := answer.Values()
	if len(values) > 0 {
		id.setRole(values[0].Text())
	}
	switch {
	case !id.replica || len(values) <= linkState:
	case values[linkState].Text() == "connected":
		id.link = "up"
	default:
		id.link = "down"
	}
}

// readInfo takes the text of INFO, or of a refusal, which holds no fields.
func (id *identity) readInfo(info string) {
	id.asked = time.Now()
	switch runID := infoField(info, "run_id"); {
	case runID != "":
		id.process = backend.Process{ID: runID}
	case !id.process.Guessed:
		id.process = backend.Process{ID: rand.Text(), Guessed: true}
	}
	implied := map[string]string{"0": "standalone", "1": "cluster"}[infoField(info, "cluster_enabled")]
	id.mode = cmp.Or(id.mode, infoField(info, "redis_mode"), infoField(info, "server_mode"), implied)
	id.memory = readMemory(info)
	id.setRole(infoField(info, "role"))
	id.link = infoField(info, "master_link_status")
	id.unsynced = id.link == "down" && (wasNeverLinked(info) || !strings.Contains(info, ":keys="))
	id.promotion = strings.TrimLeft(infoField(info, "master_replid2"), "0")

	id.monitored = nil
	for i := 0; id.mode == "sentinel"; i++ {
		name, _, found := strings.Cut(infoField(info, "master"+strconv.Itoa(i)), ",")
		if !found {
			break
		}
		id.monitored = append(id.monitored, strings.TrimPrefix(name, "name="))
	}
}

// wasNeverLinked reads how long a replica's link has been down. For one that was never up, newer
// servers say -1, and older ones count from 1970.
func wasNeverLinked(info string) bool {
	const longerThanAnyUptime = 1e9
	seconds, _ := strconv.Atoi(infoField(info, "master_link_down_since_seconds"))
	return seconds < 0 || seconds > longerThanAnyUptime
}

func infoField(info, name string) string {
	for line := range strings.Lines(info) {
		if value, found := strings.CutPrefix(line, name+":"); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// askInfo brings c.server up to date, as far as INFO tells.
func (c *conn) askInfo(ctx context.Context) error {
	answer, err := c.ask(ctx, "INFO")
	if err == nil {
		c.server.readInfo(answer.Text())
	}
	return err
}

// identify asks afresh who answers on a connection. A proxy can put another server behind it at any time.
func (c *conn) identify(ctx context.Context) error {
	c.server.primary = false
	if err := c.askInfo(ctx); err != nil {
		return err
	}
	if !c.server.primary && c.server.link == "" && c.protocol != "" { // ACL rules cannot refuse HELLO, which tells the role.
		answer, err := c.ask(ctx, "HELLO", c.protocol)
		if err != nil {
			return err
		}
		if !answer.IsError() {
			c.server.readHello(answer)
		}
	}
	return c.askReplication(ctx)
}

// askReplication finds out what INFO has left untold of a server's role and link.
func (c *conn) askReplication(ctx context.Context) error {
	if c.server.primary || c.server.link != "" || c.server.mode == "sentinel" {
		return nil
	}
	role, err := c.ask(ctx, "ROLE")
	if err != nil {
		return err
	}
	c.server.readRole(role)
	if !c.server.replica || c.server.link == "up" {
		return nil
	}
	// A replica that holds keys has most likely synced.
	answer, err := c.ask(ctx, "SCAN", "0", "COUNT", "1")
	if err != nil {
		return err
	}
	cursor, names, isPage := answer.Page()
	c.server.unsynced = isPage && string(cursor) == "0" && names.Peek().Len == 0
	return nil
}
