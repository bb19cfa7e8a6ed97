package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

// A loop is one of the example programs.
type loop struct {
	command func(t *testing.T, pattern, socket string) *exec.Cmd
	end     string                       // of each name that it prints
	decode  func(string) (string, error) // a printed name
}

// TestMain lets the test binary stand in for the Go program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_THE_LOOP") != "" {
		main()
		return
	}
	m.Run()
}

var loops = map[string]loop{
	"bash": {
		command: func(t *testing.T, pattern, socket string) *exec.Cmd {
			redistest.Need(t, "redis-cli")
			return exec.Command(redistest.Need(t, "bash"), "scan.sh", pattern, "-s", socket)
		},
		end: "\x00", decode: func(name string) (string, error) { return name, nil },
	},
	"python": {
		command: func(t *testing.T, pattern, socket string) *exec.Cmd {
			for _, python := range []string{"/usr/bin/python3", "python3"} {
				if exec.Command(python, "-c", "import redis").Run() == nil {
					return exec.Command(python, "scan.py", pattern, "unix://"+socket)
				}
			}
			redistest.Missing(t, "Python with the redis package")
			return nil
		},
		end: "\n", decode: func(literal string) (string, error) {
			body := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`).Replace(literal[len("b'") : len(literal)-1])
			return strconv.Unquote(`"` + body + `"`)
		},
	},
	"node": {
		command: func(t *testing.T, pattern, socket string) *exec.Cmd {
			if exec.Command("node", "-e", `require.resolve("redis")`).Run() != nil {
				redistest.Missing(t, "Node with the redis package on NODE_PATH")
			}
			return exec.Command("node", "scan.js", pattern, "unix://"+socket)
		},
		end: "\n", decode: strconv.Unquote,
	},
	"go": {
		command: func(_ *testing.T, pattern, socket string) *exec.Cmd {
			command := exec.Command(os.Args[0], pattern, socket)
			command.Env = append(os.Environ(), "RUN_THE_LOOP=1")
			return command
		},
		end: "\n", decode: strconv.Unquote,
	},
}

func eachLoop(t *testing.T, test func(*testing.T, loop, *redistest.Server)) {
	for name, l := range loops {
		t.Run(name, func(t *testing.T) { test(t, l, redistest.Start(t)) })
	}
}

// run returns the names that a loop prints, sorted, and what it says on standard error.
func (l loop) run(t *testing.T, pattern, socket string) (names []string, complaint string, err error) {
	t.Helper()
	var stderr strings.Builder
	command := l.command(t, pattern, socket)
	command.Stderr = &stderr
	output, err := command.Output()
	printed := strings.Split(string(output), l.end)
	for _, text := range printed[:len(printed)-1] {
		name, err := l.decode(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names, stderr.String(), err
}

func fill(client *redistest.Client, format string, n int) []string {
	var names []string
	words := []string{"MSET"}
	for i := range n {
		names = append(names, fmt.Sprintf(format, i))
		words = append(words, names[i], "x")
	}
	client.Do(words...)
	return names
}

func TestLoopsFindRareKeysAmongEmptyPages(t *testing.T) {
	eachLoop(t, func(t *testing.T, l loop, server *redistest.Server) {
		client := server.Dial(t)
		if got, _, err := l.run(t, "*", server.Socket); err != nil || got != nil {
			t.Errorf("an empty database gave %q, %v", got, err)
		}
		fill(client, "user:%d", 3000)
		want := fill(client, "admin:%d", 3)
		if got, complaint, err := l.run(t, "admin:*", server.Socket); err != nil || !slices.Equal(slices.Compact(got), want) {
			t.Errorf("got %q, %v %s", got, err, complaint)
		}
	})
}

func TestLoopsKeepAwkwardNames(t *testing.T) {
	eachLoop(t, func(t *testing.T, l loop, server *redistest.Server) {
		client := server.Dial(t)
		want := append(fill(client, "user:%d", 300), "", "0", "-n", "two words", "line\nend\n", `a","b`, `it's "so"`, `back\`, `\"`,
			`\x00`, `\c`, `\\n`, "%s", "*", "$(exit) `exit`", "名前", "&")
		for b := 1; b < 256; b++ {
			want = append(want, string([]byte{'<', byte(b), '1', '>'}))
		}
		for _, name := range want {
			client.Do("SET", name, "x")
		}
		slices.Sort(want)
		if got, complaint, err := l.run(t, "*", server.Socket); err != nil || !slices.Equal(slices.Compact(got), want) {
			t.Errorf("got %q\nwant %q\n%v %s", got, want, err, complaint)
		}
	})
}

func TestLoopsKeepOrReportANUL(t *testing.T) {
	eachLoop(t, func(t *testing.T, l loop, server *redistest.Server) {
		server.Dial(t).Do("MSET", "a\x00b", "x", "c", "x")
		got, complaint, err := l.run(t, "*", server.Socket)
		if l.end == "\x00" {
			if err == nil || !strings.Contains(complaint, `a\x00b`) || !slices.Equal(got, []string{"c"}) {
				t.Errorf("got %q, %v %s", got, err, complaint)
			}
		} else if err != nil || !slices.Equal(got, []string{"a\x00b", "c"}) {
			t.Errorf("got %q, %v %s", got, err, complaint)
		}
	})
}

func TestLoopsFailWhenScanDoes(t *testing.T) {
	eachLoop(t, func(t *testing.T, l loop, server *redistest.Server) {
		server.Dial(t).Do("ACL", "SETUSER", "default", "-scan")
		for _, socket := range []string{server.Socket, filepath.Join(server.Dir, "absent")} {
			if got, complaint, err := l.run(t, "*", socket); err == nil || complaint == "" || got != nil {
				t.Errorf("%s: got %q, %v %s", socket, got, err, complaint)
			}
		}
	})
}

func TestLoopsFailWhenTheServerIsReplaced(t *testing.T) {
	eachLoop(t, func(t *testing.T, l loop, server *redistest.Server) {
		// The names overfill a pipe, so the loop cannot finish before the test reads on.
		client, successor := server.Dial(t), redistest.Start(t)
		fill(client, strings.Repeat("k", 400)+"%d", 2000)
		command := l.command(t, "*", server.Socket)
		pipe, err := command.StdoutPipe()
		if err == nil {
			err = command.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		output := bufio.NewReader(pipe)
		if _, err := output.Peek(1); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(successor.Socket, server.Socket); err != nil {
			t.Fatal(err)
		}
		client.Do("CLIENT", "KILL", "TYPE", "normal")
		_, _ = io.Copy(io.Discard, output)
		if command.Wait() == nil {
			t.Error("the loop reported success")
		}
	})
}
