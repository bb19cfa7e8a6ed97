package check

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"scansh/commands/redistest"
)

var (
	aloneOptions   = Options{Pattern: new("session:*"), DB: 2}
	clusterOptions = Options{Pattern: new("session:*"), Cluster: true}
	djangoOptions  = Options{Pattern: new(":1:invoice:*"), DB: 2}
)

// projects are correct clean-up functions, each with a faulty twin and how that must be caught.
var projects = []struct {
	file, mode string
	options    Options
	twin       string
	scenario   string
	cause      Cause
}{
	{"redis-py.py", "alone", aloneOptions, "one-call", "many pages", EarlyStop},
	{"redis-py.py", "cluster", clusterOptions, "one-node", "many pages", MissedNode},
	{"ioredis.js", "alone", aloneOptions, "prefix-twice", "one page", PrefixedTwice},
	{"ioredis.js", "cluster", clusterOptions, "whole-page", "many pages", CrossSlot},
	{"cleanup.go", "alone", aloneOptions, "empty-page", "empty pages", EarlyStop},
	{"cleanup.go", "cluster", clusterOptions, "any-node", "empty pages", ForeignCursor},
	{"rueidis.go", "alone", aloneOptions, "last-page", "keys on the last page", Unhandled},
	{"rueidis.go", "cluster", clusterOptions, "one-node", "many pages", MissedNode},
	{"django-redis.py", "alone", djangoOptions, "wide", "one page", WrongFilter},
}

// project returns the command line for one of those files.
func project(t *testing.T, file string) []string {
	t.Helper()
	path := filepath.Join("testdata", "projects", file)
	switch {
	case filepath.Ext(file) == ".go":
		return []string{compiled(t, file)}
	case file != "django-redis.py":
		return interpreted(t, path)
	case exec.Command("python3-django", "-c", "import django_redis").Run() != nil:
		redistest.Missing(t, "python3-django, a Python with django-redis")
	}
	return []string{"python3-django", path}
}

func ofProject(t *testing.T, options Options, program []string, args ...string) *Check {
	return with(t, options, ofProcess(Delete, append(program[:len(program):len(program)], args...)))
}

func TestClientsInProjectsPassAndTheirTwinsFail(t *testing.T) {
	needClients(t)
	for _, p := range projects {
		t.Run(p.file+"/"+p.mode, func(t *testing.T) {
			t.Parallel()
			program := project(t, p.file)
			wantEachPass(t, ofProject(t, p.options, program, p.mode))
			wantCause(t, ofProject(t, p.options, program, p.mode, p.twin), p.scenario, p.cause)
		})
	}
}

func TestClientsInProjectsAreToldWhatToChange(t *testing.T) {
	needClients(t)
	for _, test := range []struct {
		file, args string
		options    Options
		want       string
	}{
		{"redis-py.py", "cluster", Options{}, "give -c."},
		{"ioredis.js", "cluster", Options{}, "give -c."},
		{"cleanup.go", "cluster", Options{}, "give -c."},
		{"rueidis.go", "alone", Options{}, "give -n 2."},
		{"django-redis.py", "alone", Options{DB: 2}, "give --pattern ':1:invoice:*'."},
		{"django-redis.py", "alone keys", djangoOptions, "Use SCAN: see :lesson 9"},
		{"redis-py.py", "alone lua", aloneOptions, "sends plain commands."},
	} {
		t.Run(test.file+"/"+test.args, func(t *testing.T) {
			t.Parallel()
			wantEnding(t, only(t, ofProject(t, test.options, project(t, test.file), strings.Fields(test.args)...), "one page"), test.want)
		})
	}
}
