package cli

import (
	"io"
	"strings"
	"testing"
)

func TestAMisplacedPasswordIsNotQuoted(t *testing.T) {
	const url = "redis://ann:hunter2@host"
	for args, cause := range map[string]string{
		"-Zahunter2": "unknown flag: -Z", "-P=hunter2": "unknown flag: -P", "--password=hunter2": "--password", "---pass=hunter2": "dashes",
		"--askpass=hunter2": "--askpass", "-n -ahunter2": "-n: give a whole number", "-p " + url: "-p: give a number",
		"--load " + url: "cannot read", url: "unknown command", "-u host:hunter2": "[[USER]:PASSWORD@]HOST",
	} {
		got := run("", strings.Fields(args)...)
		if all := got.stdout + got.stderr; got.status == 0 || strings.Contains(all, "hunter2") || !strings.Contains(all, cause) {
			t.Errorf("scansh %s gave %+v, want %q", args, got, cause)
		}
	}
}

func TestEchoMasksAPasswordInAComment(t *testing.T) {
	if got := run("# AUTH hunter2", "--echo"); got != (outcome{stdout: "# AUTH (redacted)\n"}) {
		t.Errorf("got %+v", got)
	}
}

// As in redis-cli, so that $(scansh -e GET k) never takes an error for a value.
func TestAOneShotErrorUnderDashEGoesToStandardError(t *testing.T) {
	for _, format := range []string{"--raw", "--json"} {
		if got := run("", format, "-e", "GET"); got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, "ERR wrong number") {
			t.Errorf("%s gave %+v", format, got)
		}
	}
}

func TestHelpFailsIfItCannotBeWritten(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	for _, flag := range []string{"--help", "--version"} {
		if status := Run("", []string{flag}, nil, closed, io.Discard); status != statusFailed {
			t.Errorf("%s gave status %d", flag, status)
		}
	}
}

func TestAnUnsetHostDoesNotMeanTheDefaultServer(t *testing.T) {
	for _, url := range []string{"redis://", "redis:///2", "rediss://ann:pw@:7000"} {
		if _, err := parse([]string{"-u", url}); err == nil || !strings.Contains(err.Error(), "no host") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
