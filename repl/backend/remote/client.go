// Package remote is the backend for a real Redis, Valkey or cluster. It keeps each reply as it came.
//
// A command is sent again only when a cluster node has answered that it did not run it. Any other
// failure ends every connection and is reported; the next command connects afresh, with the same
// user, database and protocol.
//
// Each layer uses only those before it: a conn is one connection, a pool makes and keeps them, a
// router knows which node has a key, a session runs one command, and a pipeline or a scan runs many.
package remote

import (
	"context"
	"errors"
	"iter"
	"time"

	"scansh/commands/reply"
	"scansh/repl/backend"
)

// A Client is the backend for one server or cluster. It is for one goroutine at a time.
type Client struct {
	main *session // runs the user's commands
	side *session // runs what the user did not ask for; nil until it is needed

	room []request // the last pipeline's memory, for the next

	running bool   // a batch is under way
	lost    bool   // the connection to home broke, and no command has worked since
	note    string // for the next reply
}

var _ backend.Backend = (*Client)(nil)

// Dial connects to a server, and finds out whether it is part of a cluster.
func Dial(ctx context.Context, options Options) (*Client, error) {
	pool, err := newPool(options)
	if err != nil {
		return nil, err
	}
	if err := pool.connectFirst(ctx); err != nil {
		return nil, err
	}
	if options.Replicas && !pool.isCluster() && !pool.server.replica && pool.isUnlocked() {
		pool.close()
		return nil, errors.New("--replicas: " + pool.home + " is a primary, and not part of a cluster; give its replica's address instead")
	}
	return &Client{main: newSession(pool), note: protocolNote(pool)}, nil
}

// Close ends every connection. A later command would connect afresh.
func (c *Client) Close() {
	c.main.close()
	c.closeSide()
}

// Aside implements backend.Backend. It connects when it is first used.
func (c *Client) Aside(db int) backend.Backend {
	pool := c.main.pool.sibling()
	pool.options.DB, pool.options.noTouch = db, true
	return &Client{main: &session{pool: pool, router: c.main.router.sibling(pool)}}
}

// PreferReplicas implements backend.Backend.
func (c *Client) PreferReplicas(prefer bool) {
	c.main.router.prefersReplicas = prefer && c.main.pool.options.Replicas
	c.main.router.standIns = nil // Each job chooses afresh.
}

// About implements backend.Backend.
func (c *Client) About() backend.About {
	pool := c.main.pool
	about := backend.About{Addr: pool.home, Software: pool.server.software, Cluster: pool.isCluster(), Remote: true}
	about.IdleTimes = pool.server.primary || pool.routes() && pool.server.mode == "cluster"
	about.Distant = pool.server.isDistant()
	about.ReadsTouch = pool.touches.Load()
	memory := pool.server.memory
	if pool.routes() {
		memory = pool.memories.tightest()
	}
	about.MaxMemory, about.UsedMemory, about.MemoryKnown = memory.limit, memory.used, memory.known
	about.RoughSizes = memory.onDisk
	about.SlotInCursor = about.Cluster && keepsSlotInCursor(about.Software)
	about.Advice = advice(pool)
	about.OneNode = about.Cluster && pool.options.OneNode
	switch {
	case pool.server.mode == "sentinel":
		about.Role = "sentinel"
	case pool.server.replica:
		about.Role = "replica"
	}
	return about
}

// Primaries implements backend.Backend.
func (c *Client) Primaries(ctx context.Context) ([]string, error) {
	s := c.idleSession()
	if !s.pool.routes() {
		return nil, nil
	}
	if err := s.router.loadSlots(ctx, s.pool.home); err != nil {
		return nil, c.noteFailure(failUnlessInStep(s, err))
	}
	return s.router.primaries, nil
}

// DB implements backend.Backend.
func (c *Client) DB() int { return c.main.pool.options.DB }

// InTransaction implements backend.Backend.
func (c *Client) InTransaction() bool { return c.main.tx.open }

// Run implements backend.Backend. A cluster's nodes work at the same time, so there the order holds
// among the commands for one slot.
func (c *Client) Run(ctx context.Context, batch backend.Batch) error {
	c.running = true
	defer func() { c.running = false }()
	p := pipeline{session: c.main, batch: batch, pendingNote: c.noteSuccess, room: c.room}
	defer func() {
		clear(p.room) // or it would keep the batch's words alive
		c.room = p.room[:0]
	}()
	return c.noteFailure(p.run(ctx))
}

// Scan implements backend.Backend.
func (c *Client) Scan(ctx context.Context, query backend.Query) iter.Seq2[*backend.Page, error] {
	return func(yield func(*backend.Page, error) bool) {
		visit := func(page *backend.Page) bool {
			if query.Purpose != backend.Look {
				page.Note = joinNotes(c.noteSuccess(), page.Note)
			}
			return yield(page, nil)
		}
		var err error
		switch {
		case query.Purpose == backend.Look && c.lost:
			err = errNotConnected
		case query.Purpose == backend.Look:
			err = scanInSteps(ctx, c.aside(), query, visit)
		case query.Purpose != backend.Bulk, isClusterScan(query), !startsIteration(query):
			err = c.noteFailure(scanInSteps(ctx, c.main, query, visit))
		case query.InKey:
			err = c.noteFailure(scanKeyInBulk(ctx, c.main, query, visit))
		default:
			err = c.noteFailure(scanInBulk(ctx, c.main, query, visit))
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// peekTimeout is short because someone is typing.
const peekTimeout = time.Second

// errNotConnected saves each key that is typed from waiting to find that out.
var errNotConnected = errors.New("not connected")

// Peek implements backend.Backend. It uses a second connection, where it cannot disturb a transaction.
func (c *Client) Peek(ctx context.Context, words [][]byte) (reply.Reader, error) {
	if c.lost {
		return nil, errNotConnected
	}
	ctx, cancel := context.WithTimeout(ctx, peekTimeout)
	defer cancel()
	side := c.aside()
	var out reply.Buffer
	if err := side.do(ctx, "", words, &out); err != nil {
		return nil, side.fail(err)
	}
	return out.Reader(), nil
}

// Refresh implements backend.Backend. It lets go of connections that servers have closed, so that
// the next command goes out on a new one.
func (c *Client) Refresh() error {
	pool := c.main.pool
	wasConnected := pool.isConnected()
	err := c.main.dropClosed()
	if wasConnected && !pool.isConnected() {
		c.lost = true
	}
	if c.side != nil {
		_ = c.side.dropClosed() // It holds no transaction.
	}
	return err
}

// idleSession returns one in which the client can ask a question of its own.
func (c *Client) idleSession() *session {
	if c.running || c.main.tx.open {
		return c.aside()
	}
	return c.main
}

// aside returns a second session with the user, database and protocol of the main one.
func (c *Client) aside() *session {
	if c.side == nil || c.side.pool.options != c.main.pool.options || c.side.pool.home != c.main.pool.home {
		c.closeSide()
		c.side = newSession(c.main.pool.sibling())
	}
	return c.side
}

func (c *Client) closeSide() {
	if c.side != nil {
		c.side.close()
		c.side = nil
	}
}

// noteFailure remembers whether err came of a lost connection, and returns it.
func (c *Client) noteFailure(err error) error {
	if isConnectionError(err) && !c.main.pool.isConnected() {
		c.lost = true
		c.closeSide()
	}
	return err
}

// noteSuccess is called for each reply. It returns what the user has yet to be told.
func (c *Client) noteSuccess() string {
	note := c.note
	if c.lost {
		note = joinNotes(reconnectedNote, note)
	}
	c.lost, c.note = false, ""
	return note
}
