package highlight

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
)

// A replyMaker draws replies of every kind and shape.
type replyMaker struct {
	*rand.Rand
	pieces []string // what strings are made of
	// Whether to include what JSON treats differently from redis-cli: errors, infinities, bytes that
	// are not UTF-8, and aggregates as keys.
	awkward bool
}

func newReplyMaker(awkward bool) *replyMaker {
	m := &replyMaker{Rand: rand.New(rand.NewPCG(1, 2)), awkward: awkward}
	m.pieces = []string{"word", " ", `"`, `\`, "'", ",", "a=-1", "é", "日本", "\u202e", "\u009b", "\ufffd", "\x7f"}
	for c := range ' ' {
		m.pieces = append(m.pieces, string(c))
	}
	if awkward {
		m.pieces = append(m.pieces, "\xff", "\xc3", "\xed\xa0\x80")
	}
	return m
}

func (m *replyMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *replyMaker) reply() reply.Reader { return reply.Reader(m.value(3)) }

func (m *replyMaker) value(depth int) string {
	if depth == 0 || m.IntN(3) == 0 {
		return m.leaf()
	}
	kind, n := m.pick("*", "*", "~", "%"), []int{0, 1, 1, 2, 2, 3, 10}[m.IntN(7)]
	text := fmt.Sprintf("%s%d\r\n", kind, n)
	for range n {
		if kind == "%" && m.awkward {
			text += m.value(m.IntN(depth))
		} else if kind == "%" {
			text += m.leaf()
		}
		text += m.value(depth - 1)
	}
	return text
}

func (m *replyMaker) leaf() string {
	var text string
	for range m.IntN(5) {
		text += m.pick(m.pieces...)
	}
	line := strings.NewReplacer("\r", "", "\n", "", "\x00", "").Replace(text)
	bulk := fmt.Sprintf("$%d\r\n%s", len(text), text)
	leaves := []string{
		bulk, bulk, bulk, "+" + line, fmt.Sprintf("=%d\r\ntxt:%s", len(text)+4, text), fmt.Sprint(":", int64(m.Uint64())>>m.IntN(64)),
		m.pick("_", "$-1", "*-1"), m.pick("#t", "#f"), m.pick(",0", ",-1.5", ",1e+100", ",3.0000000000000004"),
	}
	if m.awkward {
		leaves = append(leaves, "-ERR "+line, m.pick(",inf", ",-inf", ",nan"))
	}
	return m.pick(leaves...) + "\r\n"
}

// replay starts a server that answers ECHO with each of replies in turn, and returns its socket.
// Unlike Redis, it can send any shape.
func replay(t *testing.T, replies []reply.Reader) string {
	dir, err := os.MkdirTemp("", "scansh") // t.TempDir's path can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		for reader, batch := argv.NewReader(conn), new(argv.Batch); reader.Read(batch) == nil; {
			answer := wire("%0|")
			if string(batch.Lines[0].Words[0]) == "ECHO" {
				answer, replies = replies[0], replies[1:]
			}
			_, _ = conn.Write(answer)
		}
	}()
	return listener.Addr().String()
}

func runRedisCLI(t *testing.T, socket, script string, args ...string) string {
	cli := exec.Command(redistest.Need(t, "redis-cli"), append([]string{"-s", socket}, args...)...)
	cli.Stdin = strings.NewReader(script)
	out, err := cli.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

var redisCLIFormats = []struct {
	flags   []string
	printer *Printer
}{
	{[]string{"--raw"}, plainPrinter(Raw)},
	{[]string{"--raw", "-d", ", ", "-D", ""}, &Printer{Format: Raw, Delimiter: ", "}},
	{[]string{"--no-raw", "-d", ",", "-D", ";"}, &Printer{Format: NoRaw, Delimiter: ",", Terminator: ";"}},
	{[]string{"--csv", "-d", ":", "-D", ";"}, &Printer{Format: CSV, Delimiter: ":", Terminator: ";"}},
	{[]string{"--json"}, plainPrinter(JSON)},
	{[]string{"--quoted-json"}, plainPrinter(QuotedJSON)},
}

// expectInOrder compares our text for each reply with the next part of redis-cli's output.
func expectInOrder(t *testing.T, want string, replies []reply.Reader, printer func(i int) *Printer) {
	t.Helper()
	for i, r := range replies {
		got := printed(printer(i), r)
		switch printer(i).Format { // undo the differences that are meant
		case CSV:
			got = strings.NewReplacer(`\x22`, `\"`, `"\x40`, `"@`).Replace(got)
		case QuotedJSON:
			got = strings.NewReplacer(`\\\\`, `\\\\`, `\\\"`, `\\"`).Replace(got)
		}
		if !strings.HasPrefix(want, got) {
			t.Fatalf("%q gives\n%q\nbut redis-cli prints\n%.*q", r, got, len(got)+20, want)
		}
		want = want[len(got):]
	}
	if want != "" {
		t.Errorf("redis-cli also prints %q", want)
	}
}

func TestRandomRepliesAgainstRedisCLI(t *testing.T) {
	redistest.Need(t, "redis-cli")
	for _, c := range redisCLIFormats {
		t.Run(c.flags[0], func(t *testing.T) {
			maker, replies := newReplyMaker(!c.printer.Format.IsJSON()), []reply.Reader{wire(everyKind)}
			for range 1000 {
				replies = append(replies, maker.reply())
			}
			want := runRedisCLI(t, replay(t, replies), strings.Repeat("ECHO\n", len(replies)), c.flags...)
			expectInOrder(t, want, replies, func(int) *Printer { return c.printer })
		})
	}
}

func TestRealRepliesAgainstRedisCLI(t *testing.T) {
	server := redistest.Start(t)
	commands := []string{"CLIENT HELP", "COMMAND INFO get", "COMMAND DOCS scan", "SCAN 0", "HGETALL missing"}
	for kind := range strings.FieldsSeq("string integer double null array set map verbatim true false") {
		commands = append(commands, "DEBUG PROTOCOL "+kind)
	}
	notForJSON := []string{
		"NOSUCH a", "info cluster", "INFO nosuch", "DEBUG HTSTATS 0", "DEBUG HTSTATS-KEY missing", "DEBUG CLIENT-EVICTION",
		"LATENCY DOCTOR", "LATENCY GRAPH x", "CLUSTER INFO", "CLUSTER NODES", "CLIENT LIST TYPE pubsub", "CLIENT INFO x",
		"MEMORY DOCTOR x", "MEMORY MALLOC-STATS x", "LOLWUT VERSION 1", "PROXY INFO", "CLUSTER INFO x", "LATENCY DOCTOR x",
	}
	for _, protocol := range []string{"2", "3"} {
		client := server.Dial(t)
		client.Do("HELLO", protocol)
		for _, c := range redisCLIFormats {
			commands := commands
			if !c.printer.Format.IsJSON() {
				commands = slices.Concat(commands, notForJSON)
			}
			var replies []reply.Reader
			for _, command := range commands {
				replies = append(replies, client.Do(strings.Fields(command)...))
			}
			want := runRedisCLI(t, server.Socket, strings.Join(commands, "\n")+"\n", append([]string{"-" + protocol}, c.flags...)...)
			expectInOrder(t, want, replies, func(i int) *Printer { return c.printer.For(argv.Words(strings.Fields(commands[i])...)) })
		}
	}
}

func TestNamesAgainstRedisCLI(t *testing.T) {
	const name = "é \"\\\n\xff"
	server := redistest.Start(t)
	server.Dial(t).Do("SET", name, "")
	for flag, format := range map[string]Format{"--raw": Raw, "--no-raw": NoRaw} {
		got := written(func(w *bufio.Writer) { plainPrinter(format).PrintName(w, []byte(name)) })
		if want := runRedisCLI(t, server.Socket, "", flag, "--scan"); got != want {
			t.Errorf("%s gives %q, want %q", flag, got, want)
		}
	}
}
