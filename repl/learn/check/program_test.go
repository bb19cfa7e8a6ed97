package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for a program. None of them dials anything but what its test listens on.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "act" {
		os.Exit(act(os.Args[2], os.Args[3:]))
	}
	m.Run()
}

func actor(args ...string) []string { return append([]string{os.Args[0], "act"}, args...) }

func act(part string, args []string) (status int) {
	ping := func() {
		conn, err := net.Dial("tcp", strings.TrimPrefix(os.Getenv("REDIS_URL"), "redis://"))
		must(err)
		fmt.Fprint(conn, "SCAN 0\r\n")
		_, _ = conn.Read(make([]byte, 100))
	}
	switch part {
	case "leave a mark":
		must(os.Mkdir(args[0], 0o700)) // A second run fails here.
		fmt.Fprintln(os.Stderr, "no module named \x1b[31mredis")
		return 3
	case "show the environment":
		fmt.Print(strings.Join(os.Environ(), "\n"))
	case "crash":
		ping()
		for i := range 5000 {
			fmt.Fprintln(os.Stderr, "line", i)
		}
		return 1
	case "flood":
		ping()
		for {
			fmt.Print(strings.Repeat("y\n", 1<<15))
		}
	case "hang":
		ping()
		time.Sleep(time.Hour)
	case "be a child": // It holds a connection to the test for as long as it lives.
		conn, err := net.Dial("tcp", args[0])
		must(err)
		must(os.Stdout.Close())
		_, _ = conn.Read(make([]byte, 1))
	case "leave a child", "wait for a child":
		child := exec.Command(os.Args[0], "act", "be a child", args[0])
		ready, _ := child.StdoutPipe()
		must(child.Start())
		_, _ = io.ReadAll(ready)
		if part == "wait for a child" {
			_ = child.Wait()
		}
	}
	return 0
}

func TestAProgramThatDoesNotConnectIsToldSoAndNotRunAgain(t *testing.T) {
	report, text := run(t, ofProcess(Delete, actor("leave a mark", filepath.Join(t.TempDir(), "mark"))))
	want := `✗ an empty database
0 of 16 passed · 15 skipped

✗ an empty database: did not connect, and ended with exit status 3
    │ no module named \x1b[31mredis
    It may have dialled another server, so it was not run again. Take the
    address from REDIS_URL, or from REDIS_HOST and REDIS_PORT. The pattern is in
    SCAN_PATTERN.
`
	if text != want || report.Passed || report.HasLesson() {
		t.Errorf("got\n%s", text)
	}
}

func TestAProgramThatCannotStartIsAnError(t *testing.T) {
	_, err := ofProcess(List, []string{"scansh-no-such-program"}).Run(t.Context(), func(Verdict) {})
	if !errors.Is(err, exec.ErrNotFound) || strings.Count(err.Error(), "scansh-no-such-program") != 1 {
		t.Errorf("got %v", err)
	}
}

func TestTheEnvironmentHasTheAddressAndNoPassword(t *testing.T) {
	for _, name := range []string{"REDISCLI_AUTH", "VALKEYCLI_AUTH", "REDIS_PASSWORD", "REDIS_URL", "REDIS_HOST", "SCAN_PATTERN"} {
		t.Setenv(name, "hunter2")
	}
	t.Setenv("OTHER", "kept")
	check := ofProcess(List, actor("show the environment"))
	_, result, err := check.play(t.Context(), check.scenarios[0])
	if err != nil || strings.Contains(result.output, "hunter2") {
		t.Errorf("a value of the user's was passed on, or %v", err)
	}
	port := regexp.MustCompile(`(?m)^REDIS_PORT=(\d+)$`).FindStringSubmatch(result.output)[1]
	for _, want := range []string{
		"OTHER=kept", "REDIS_PASSWORD=not-the-password", "REDIS_URL=redis://127.0.0.1:" + port, "REDIS_HOST=127.0.0.1",
		"SCAN_PATTERN=scansh-check:user:*", "SCAN_PREFIX=scansh-check:user:", "SCAN_KEY=scansh-check:hash",
	} {
		if !strings.Contains("\n"+result.output+"\n", "\n"+want+"\n") {
			t.Errorf("it lacks %s", want)
		}
	}
}

func TestACrashShowsBothEndsOfTheErrorOutputOnce(t *testing.T) {
	_, text := run(t, only(t, ofProcess(List, actor("crash")), "one page", "many pages"))
	for _, want := range []string{"│ line 0\n", "│ …\n", "│ line 4999\n", "✗ one page: crashed with exit status 1 after call 1"} {
		if strings.Count(text, want) != 1 || strings.Count(text, "\n") > 20 {
			t.Fatalf("want %q once, in\n%s", want, text)
		}
	}
}

func TestALimitEndsTheProgramAndTheCheck(t *testing.T) {
	const brief = 100 * time.Millisecond
	for _, test := range []struct {
		part, want string
		lower      func(*limits)
	}{
		{"flood", "printed more than 32 MiB", func(l *limits) { l.silence = time.Hour }},
		{"hang", "sent nothing for 0.1 s after call 1, and did not exit", func(l *limits) { l.silence = brief }},
		{"hang", "ran for 0.1 s", func(l *limits) { l.run = brief }},
		{"hang", "did not connect, and sent nothing for 0 s", func(l *limits) { l.start = 0 }},
	} {
		check := ofProcess(Count, actor(test.part))
		test.lower(&check.limits)
		report, text := run(t, check)
		if !strings.Contains(report.Scenarios[0].Did, test.want) || report.Scenarios[1].Result != Skipped {
			t.Errorf("want %q, got\n%s", test.want, text)
		}
	}
}

func TestChildrenEndWithTheRun(t *testing.T) {
	for _, part := range []string{"leave a child", "wait for a child"} {
		t.Run(part, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = listener.Close() }()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			ended := make(chan error)
			go func() {
				_, err := ofProcess(List, actor(part, listener.Addr().String())).Run(ctx, func(Verdict) {})
				ended <- err
			}()
			child, err := listener.Accept()
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = child.Close() }()
			var want error
			if part == "wait for a child" {
				interrupt()
				want = context.Canceled
			}
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("the check ended with %v", err)
			}
			_ = child.SetDeadline(time.Now().Add(20 * time.Second))
			if _, err := child.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
				t.Error("the child lives on")
			}
		})
	}
}
