package check

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/repl/learn/check/local"

	"github.com/mediocregopher/radix/v4"
)

// A client is a program that runs inside the test, which is far quicker than a process.
type client struct {
	ctx     context.Context
	address string
	conn    radix.Conn
	out     strings.Builder

	pattern, prefix, key string // from its environment
}

// A crash unwinds a client's program.
type crash struct{ error }

func must(err error) {
	if err != nil {
		panic(crash{err})
	}
}

func (c *client) dial() {
	if c.conn != nil {
		_ = c.conn.Close()
	}
	conn, err := radix.Dial(c.ctx, "tcp", c.address)
	must(err)
	c.conn = conn
}

func (c *client) try(into any, words ...string) error {
	return c.conn.Do(c.ctx, radix.Cmd(into, words[0], words[1:]...))
}

func (c *client) do(words ...string) { must(c.try(nil, words...)) }

func (c *client) number(words ...string) (n int) {
	must(c.try(&n, words...))
	return n
}

func (c *client) print(lines ...string) {
	for _, line := range lines {
		c.out.WriteString(line + "\n")
	}
}

// ofProcess returns a check of a program, which is given with its arguments.
func ofProcess(exercise Exercise, program []string) *Check {
	return New(exercise, func(ctx context.Context, server *Server) (string, error) { return local.Run(ctx, program, server) })
}

// onPort returns a check of a function that is given the server's address.
func onPort(exercise Exercise, program func(ctx context.Context, server *Server, address string) (string, error)) *Check {
	return New(exercise, func(ctx context.Context, server *Server) (string, error) {
		address, stop, err := local.Listen(ctx, server)
		if err != nil {
			return "", err
		}
		defer stop()
		return program(ctx, server, address)
	})
}

// inProcess returns a check of a function.
func inProcess(exercise Exercise, program func(*client)) *Check {
	check := onPort(exercise, func(ctx context.Context, server *Server, address string) (failure string, _ error) {
		c := &client{ctx: ctx, address: address}
		for _, variable := range server.Variables() {
			name, text, _ := strings.Cut(variable, "=")
			*map[string]*string{"SCAN_PATTERN": &c.pattern, "SCAN_PREFIX": &c.prefix, "SCAN_KEY": &c.key}[name] = text
		}
		stdout, stderr := server.Output()
		defer func() {
			switch caught := recover().(type) {
			case nil:
			case crash:
				failure = "exit status 1"
				fmt.Fprint(stderr, caught.Error())
			default:
				panic(caught)
			}
			fmt.Fprint(stdout, c.out.String())
			if c.conn != nil {
				_ = c.conn.Close()
			}
		}()
		c.dial()
		program(c)
		return "", nil
	})
	check.limits.silence = time.Hour // A page of 100,000 is slow to read under the race detector.
	return check
}

// only narrows a check to the scenarios with these names.
func only(t testing.TB, check *Check, names ...string) *Check {
	t.Helper()
	check.scenarios = slices.DeleteFunc(check.scenarios, func(s *scenario) bool { return !slices.Contains(names, s.name) })
	if len(check.scenarios) != len(names) {
		t.Fatalf("not all of %q are scenarios", names)
	}
	return check
}

// run returns the report of a check, and what a person would see of it.
func run(t testing.TB, check *Check) (*Report, string) {
	t.Helper()
	var text strings.Builder
	printer := Printer{Out: &text}
	printer.Width = 80
	report, err := check.Run(t.Context(), printer.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	if err := printer.Summary(report); err != nil {
		t.Fatal(err)
	}
	return report, text.String()
}

// A page is a reply, with what a loop knows when it gets it.
type page struct {
	call, count int
	sent, next  string
	names       []string
}

// A loop is correct until one of its parts is replaced.
type loop struct {
	*client
	exercise Exercise
	kind     string // of the key, for Fields
	count    int
	seen     map[string]bool
	total    int

	options func(call int) []string
	names   func(items []string) []string
	handle  func(p page)
	isOver  func(p page) bool
	next    func(p page) string
}

// looping returns a check of a loop that change has had its way with.
func looping(exercise Exercise, count int, change func(*loop)) *Check {
	return inProcess(exercise, func(c *client) {
		l := newLoop(c, exercise, count)
		change(l)
		l.walk()
		l.finish()
	})
}

func newLoop(c *client, exercise Exercise, count int) *loop {
	l := &loop{client: c, exercise: exercise, kind: "hash", count: count, seen: map[string]bool{}}
	l.options = func(int) []string { return []string{"MATCH", l.pattern} }
	l.names = l.namesIn
	l.handle = func(p page) { l.work(p.names...) }
	l.isOver = func(p page) bool { return p.next == "0" }
	l.next = func(p page) string { return p.next }
	return l
}

func (l *loop) walk() {
	command := []string{"SCAN"}
	if l.exercise == Fields {
		command = []string{l.kind[:1] + "scan", l.key}
	}
	for call, cursor := 1, "0"; ; call++ {
		p := page{call: call, count: l.count, sent: cursor}
		var items []string
		words := slices.Concat(command, []string{cursor, "COUNT", strconv.Itoa(l.count)}, l.options(call))
		must(l.try(radix.Tuple{&p.next, &items}, words...))
		p.names = l.names(items)
		l.handle(p)
		if l.isOver(p) {
			break
		}
		cursor = l.next(p)
	}
}

func (l *loop) finish() {
	if l.exercise == Count {
		l.print(fmt.Sprint(l.total))
	}
}

func (l *loop) namesIn(items []string) (names []string) {
	if l.exercise != Fields || l.kind == "set" {
		return items
	}
	for pair := range slices.Chunk(items, 2) {
		names = append(names, pair[0])
	}
	return names
}

// work does the exercise for some names.
func (l *loop) work(names ...string) {
	switch {
	case l.exercise == Delete && len(names) > 0:
		l.do(append([]string{"UNLINK"}, names...)...)
	case l.exercise == Count:
		for _, name := range names {
			if !l.seen[name] {
				l.seen[name] = true
				l.total++
			}
		}
	default:
		l.print(names...)
	}
}

// alsoStop gives the loop another reason to stop.
func (l *loop) alsoStop(when func(p page) bool) {
	l.isOver = func(p page) bool { return p.next == "0" || when(p) }
}

// forEach has the loop do something else with each name.
func (l *loop) forEach(do func(name string)) {
	l.handle = func(p page) {
		for _, name := range p.names {
			do(name)
		}
	}
}

func unsigned(cursor string) uint64 {
	n, err := strconv.ParseUint(cursor, 10, 64)
	must(err)
	return n
}
