package main

import (
	"strings"
	"testing"
)

// capped is a command line for the program under a ulimit. Each thread's stack counts against that,
// so their number must not depend on the machine.
func capped(ulimit, args string) string {
	return "(ulimit " + ulimit + "; GOMAXPROCS=2 $SCANSH " + args + ")"
}

func TestDefaultMaxMemoryFollowsTheCap(t *testing.T) {
	value := strings.Repeat("v", 100)
	for _, c := range []struct{ ulimit, fill string }{
		{"-d 262144", "SET k{i} " + value},
		{"-d 262144", "SET k{i} x EX 1000"},
		{"-d 262144", "APPEND k " + strings.Repeat(value, 10)},
		{"-d 262144", "WATCH k{i}"},
		{"-d 262144", "SETRANGE k 500000000 x"},
		{"-d 262144", "SETBIT k 4000000000 1"},
		{"-v 2500000", "SET k{i} " + value},
	} {
		output, status := inBash(t, `printf 'SET kept 1\nSCAN 0\n:for 1..99999999 `+c.fill+`\nKEYS *\nMGET kept\n' |
			`+capped(c.ulimit, "--json")+` | tail -1; exit ${PIPESTATUS[1]}`)
		if status != 1 || !strings.HasPrefix(output, "stdin:3: OOM") || !strings.HasSuffix(output, "[\"1\"]\n") {
			t.Errorf("%.30s under ulimit %s: status %d, printed %.300q", c.fill, c.ulimit, status, output)
		}
	}
}

func TestForgottenWalkStaysWithinMaxMemory(t *testing.T) {
	name := strings.Repeat("n", 1000)
	output, status := inBash(t, `{
		printf ':for 1..100 SET k{i} x\nSCAN 0\n'
		for round in {1..30}; do printf ':for 1..10000 SET '$round':{i}`+name+` x\nFLUSHDB\n'; done
		echo :report
	} | `+capped("-d 262144", "--json --maxmemory 20mb")+` | tail -1; exit ${PIPESTATUS[1]}`)
	if status != 0 || !strings.Contains(output, `"distinct":null,"added":300000,"removed":300100`) {
		t.Errorf("status %d, printed %.300q", status, output)
	}
}

func TestLineOfManyWordsIsRefusedUnderACap(t *testing.T) {
	output, status := inBash(t, `{ printf 'RPUSH k'; yes ' a' | head -n 10000000 | tr -d '\n'; } | `+capped("-d 262144", ""))
	if status != 1 || !strings.Contains(output, "stdin:1:") || !strings.Contains(output, "--maxmemory") {
		t.Errorf("status %d, printed %.300q", status, output)
	}
}
