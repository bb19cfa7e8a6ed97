package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/highlight"
	"scansh/repl/screen"
)

// label starts the prompt.
func (v *server) label() string {
	name := highlight.Text([]byte(v.Addr()))
	if v.IsCluster() {
		return "cluster " + name
	}
	return name
}

func (v *server) banner() string {
	p, kind := &v.shell.painter, "server"
	if v.IsCluster() {
		kind = "cluster"
	}
	software := highlight.Text([]byte(cmp.Or(v.Software(), "version unknown")))
	return p.Wrap("", p.Strong.Paint("scansh")+" · connected to "+p.Warning.Paint("a REAL "+kind)+", "+software) +
		p.Wrap("", "Type "+p.Command.Paint("SCAN 0")+", then Enter for each page. "+p.Command.Paint("HELP")+" shows more. Ctrl-D quits.")
}

// resume is called before each input at the prompt, where a connection may have been idle for long.
func (v *server) resume() error {
	wasConnected := v.Connected()
	if err := v.Prune(); err != nil {
		return v.report(fmt.Errorf("%w, so this line was not run", err))
	}
	v.lost = v.lost || wasConnected && !v.Connected()
	return nil
}

// harm says what a command destroys, if it is one to ask about.
func (v *server) harm(words [][]byte) string {
	place := v.Addr()
	if v.IsCluster() {
		place = "the cluster node " + place
	}
	switch {
	case commands.Is(words[0], "FLUSHALL"):
		return "FLUSHALL deletes every key on " + place + "."
	case commands.Is(words[0], "FLUSHDB"):
		return fmt.Sprintf("FLUSHDB deletes every key of database %d on %s.", v.DB(), place)
	case commands.Is(words[0], "SHUTDOWN"):
		return "SHUTDOWN stops " + place + "."
	}
	return ""
}

// agrees shows what is about to happen, and asks.
func (v *server) agrees(consequence string) bool {
	s := v.shell
	s.out.WriteString(s.painter.Wrap(s.painter.Warning.Paint("!")+" ", highlight.Text([]byte(consequence))))
	_ = s.out.Flush() // proceed will meet the same error
	agreed := s.terminal.Confirm("Go ahead?")
	if !agreed {
		s.out.WriteString("Not run.\n")
	}
	return agreed
}

// approveEach asks before :each runs a command that may write.
func (v *server) approveEach(ctx context.Context, command, keys [][]byte) error {
	if v.shell.terminal == nil || len(keys) == 0 {
		return nil
	}
	if harmless, err := v.OnlyReads(ctx, command[0]); harmless || err != nil {
		return v.report(err)
	}
	place := v.Addr()
	if v.IsCluster() {
		place = "the whole cluster"
	}
	if !v.agrees(fmt.Sprintf("%s will run for %s on %s: %s", screen.Spell(command[:1]), screen.Count(len(keys), "key"), place, screen.Sample(keys))) {
		return ErrStopped
	}
	return nil
}

// Peek shows completion a cluster as one keyspace, by putting a node's number before its cursor.
func (v *server) Peek(ctx context.Context, words [][]byte, out *reply.Buffer) error {
	if v.lost {
		return errors.New("not connected") // and every key typed would wait to find that out
	}
	if !v.IsCluster() || !commands.Is(words[0], "SCAN") {
		return v.Client.Peek(ctx, words, out)
	}
	number, cursor, _ := strings.Cut(string(words[1]), ":")
	node, _ := strconv.Atoi(number)
	var answer reply.Buffer
	nodes, err := v.PeekOnPrimary(ctx, node, append(argv.Words("SCAN", cmp.Or(cursor, "0")), words[2:]...), &answer)
	if err != nil {
		return err
	}
	next, keys, ok := answer.Reader().Page()
	if !ok {
		return errNotAPage
	}
	switch cursor = string(next); {
	case cursor != "0":
		cursor = number + ":" + cursor
	case node+1 < nodes:
		cursor = strconv.Itoa(node + 1)
	}
	out.Array(2)
	out.BulkString(cursor)
	out.Raw(keys)
	return nil
}
