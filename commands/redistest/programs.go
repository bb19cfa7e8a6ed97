package redistest

import (
	"os/exec"
	"strings"
	"testing"
)

// These are the names on PATH of the other servers that tests run. Any function that takes a program takes them,
// except that Kvrocks forms no cluster.
const (
	Redis62 = "redis-server-6.2"
	Redis74 = "redis-server-7.4"
	Kvrocks = "kvrocks-2.14"
)

// Need returns the path of a program. Redis's programs count only in version 8.8, unless the name gives another.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program)
	}
	if wanted := wantedVersion(program); wanted != "" {
		version, err := exec.Command(path, "--version").Output()
		if err != nil || !strings.Contains(string(version), wanted+".") {
			Missing(t, program+" in version "+wanted)
		}
	}
	return path
}

func wantedVersion(program string) string {
	switch {
	case program == Redis62, program == Redis74, program == Kvrocks:
		return program[strings.LastIndex(program, "-")+1:]
	case strings.HasPrefix(program, "redis-"):
		return "8.8"
	}
	return ""
}

// ownOptions make a program keep its log and data in a folder, and allow DEBUG.
func ownOptions(program, dir, log string) []string {
	switch program {
	case Kvrocks:
		return []string{"--dir", dir, "--log-dir", "stderr", "--workers", "2"}
	case Redis62:
		return []string{"--dir", dir, "--logfile", log, "--save", ""}
	}
	return []string{"--dir", dir, "--logfile", log, "--save", "", "--enable-debug-command", "yes"}
}
