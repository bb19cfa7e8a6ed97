package main

import (
	"strings"
	"testing"

	"scansh/commands/redistest"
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

const pastTheLimit = "MiB, which is set by the memory"

func TestLongInputToAFlagIsRefusedUnderACap(t *testing.T) {
	for _, ulimit := range []string{"-d 1048576", "-v 2097152"} {
		for _, c := range []struct{ input, args, want string }{
			{"head -c 400M /dev/zero", "-x SET k", pastTheLimit},
			{"yes", "-x SET k", pastTheLimit},
			{"yes", "-X v SET k v", pastTheLimit},
			{"true", "--eval <(yes)", pastTheLimit},
			{"cat /dev/zero", "--askpass -s none PING", "64 KiB"},
		} {
			output, status := inBash(t, c.input+" | timeout 8 bash -c '"+capped(ulimit, c.args)+"'")
			if status != 1 || !strings.Contains(output, c.want) {
				t.Errorf("%s under ulimit %s: status %d, printed %.200q", c.args, ulimit, status, output)
			}
		}
	}
}

func TestLongValueWithinTheLimitArrivesWhole(t *testing.T) {
	onServer := "-s " + redistest.Start(t).Socket
	output, _ := inBash(t, `seq 9000000 > value; for where in '' '`+onServer+`'; do
		`+capped("-d 1048576", "$where -D '' -x ECHO")+` < value 2> notes | cmp - value && echo same; done`)
	if output != "same\nsame\n" {
		t.Errorf("printed %.300q", output)
	}
}

func TestLongReplyFromAFullEngineIsRefused(t *testing.T) {
	long := strings.Repeat("n", 200)
	for fill, reads := range map[string][]string{
		"SET " + long + "{i} x":      {"KEYS *", "KEYS *", "SCAN 0 COUNT 99999999"},
		"SADD k " + long + "{i}":     {"SMEMBERS k", "SINTER k k", "SRANDMEMBER k 99999999"},
		"HSET k {i} " + long:         {"HGETALL k", "HVALS k", "HSCAN k 0 COUNT 99999999"},
		"RPUSH k " + long:            {"LRANGE k 0 -1", "LPOP k 99999999"},
		"ZADD k {i} " + long + "{i}": {"ZRANGE k 0 -1 WITHSCORES", "ZINTER 2 k k"},
		"ZADD k {i} k{i}":            {"ZUNION 2 k k"},
		"XADD k * f " + long:         {"XRANGE k - +", "XREAD STREAMS k 0"},
	} {
		script := ":for 1..99999999 " + fill + "\n" + strings.Join(reads, "\n") + "\nPING\n"
		t.Run(reads[0], func(t *testing.T) {
			output, status := inBash(t, "echo '"+script+"' | "+capped("-d 393216", "--json 2>&1 >replies")+"; tail -1 replies")
			if status != 0 || strings.Count(output, pastTheLimit) != len(reads) || !strings.HasSuffix(output, "\"PONG\"\n") {
				t.Errorf("%v: printed %.900q", reads, output)
			}
		})
	}
}

func TestLongReplyFromAServerIsRefused(t *testing.T) {
	server := redistest.Start(t)
	judge := server.Dial(t)
	judge.Do("SETRANGE", "long", "300000000", "x")
	judge.Do("SETRANGE", "short", "1000000", "x")
	for _, command := range []string{"GET long", "MGET" + strings.Repeat(" short", 300)} {
		output, status := inBash(t, capped("-d 262144", "-s "+server.Socket+" "+command+" > reply"))
		if status != 1 || !strings.Contains(output, pastTheLimit) {
			t.Errorf("%.20s: status %d, printed %.300q", command, status, output)
		}
	}
}
