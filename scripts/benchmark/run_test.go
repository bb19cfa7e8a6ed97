package benchmark

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

// A result is one program's go at a job.
type result struct {
	elapsed time.Duration
	peakKiB int
	answer  string // a digest of what it printed
}

// A step is one run of a program.
type step struct {
	args  []string
	stdin string // a path, or empty
}

// execute runs a step with its output going to a file, and returns its time and that output.
func execute(b *testing.B, program string, s step) (time.Duration, string) {
	out, err := os.Create(filepath.Join(scratch, "output"))
	must(b, err)
	defer func() { _ = out.Close() }()
	var complaints strings.Builder
	command := exec.Command(program, s.args...)
	command.Stdout, command.Stderr = out, &complaints
	if s.stdin != "" {
		in, err := os.Open(s.stdin)
		must(b, err)
		defer func() { _ = in.Close() }()
		command.Stdin = in
	}
	start := time.Now()
	err = command.Run()
	elapsed := time.Since(start)
	if err != nil {
		b.Fatalf("%s: %v\n%.500s", command, err, complaints.String())
	}
	printed, err := os.ReadFile(out.Name())
	must(b, err)
	return elapsed, string(printed)
}

// digest ignores the order of lines, which hash keys decide, and redis-cli's remarks under --pipe.
func digest(output string) string {
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "All data transferred") || strings.HasPrefix(line, "Last reply received")
	})
	slices.Sort(lines)
	return fmt.Sprintf("%d lines, %.8x", len(lines), sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

// onEngine does a job in one scansh process.
func (j *job) onEngine(b *testing.B, scansh string) result {
	s := j.step
	if j.load != "" {
		s.args = append([]string{"--load", j.load}, s.args...)
	}
	var r result
	var printed string
	for range j.times {
		elapsed, output := execute(b, scansh, s)
		r.elapsed, printed = r.elapsed+elapsed, output
	}
	if j.probe != "" {
		_, output := execute(b, scansh, step{[]string{"--load", j.stdin}, j.probe})
		printed += output
	}
	if j.memory > 0 {
		// A child's peak starts at its parent's, so the small time program stands between us.
		report := filepath.Join(scratch, "peak")
		execute(b, redistest.Need(b, "time"), step{append([]string{"-f", "%M", "-o", report, scansh}, s.args...), s.stdin})
		r.peakKiB = numberIn(b, report, `(\d+)`)
	}
	r.answer = digest(printed)
	return r
}

// onServer does a job with a client against a fresh server, whose start is not timed.
func (j *job) onServer(b *testing.B, serverProgram, client string) result {
	server := redistest.StartProgram(b, serverProgram)
	defer func() { _ = server.Process.Kill() }()
	run := func(s step) (time.Duration, string) {
		return execute(b, client, step{append([]string{"-s", server.Socket}, s.args...), s.stdin})
	}
	var r result
	var printed string
	if j.load != "" {
		if elapsed, _ := run(step{[]string{"--pipe"}, j.load}); !j.connected {
			r.elapsed = elapsed
		}
	}
	for range j.times {
		elapsed, output := run(j.step)
		r.elapsed, printed = r.elapsed+elapsed, output
	}
	r.peakKiB = numberIn(b, fmt.Sprintf("/proc/%d/status", server.Process.Pid), `VmHWM:\s*(\d+)`)
	if j.probe != "" {
		_, output := run(step{stdin: j.probe})
		printed += output
	}
	r.answer = digest(printed)
	return r
}

func numberIn(b *testing.B, path, pattern string) int {
	text, err := os.ReadFile(path)
	must(b, err)
	n, err := strconv.Atoi(string(regexp.MustCompile(pattern).FindSubmatch(text)[1]))
	must(b, err)
	return n
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
