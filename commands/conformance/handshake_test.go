package conformance

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine/dict"
)

// dataCommands leaves out those whose replies describe the server or the connection.
func dataCommands() []*commands.Command {
	return slices.DeleteFunc(commands.All(), func(command *commands.Command) bool {
		return isOneOf(strings.Fields(command.Name)[0], "HELLO CLIENT COMMAND")
	})
}

func TestHandshakeMatchesRedis(t *testing.T) {
	redis, ours := redistest.Start(t).Dial(t), newEmbedded(time.Now)
	particular := regexp.MustCompile(`(?s)(id\r\n:)\d+|(modules\r\n).*`)
	var out reply.Buffer
	for _, line := range []string{
		"HELLO", "HELLO,1", "HELLO,x", "HELLO,4,foo", "HELLO,3,foo", "HELLO,3,AUTH,a", "HELLO,3,AUTH,a,b", "HELLO,3,SETNAME",
		"HELLO,3,AUTH,a,b,SETNAME,a b", "HELLO,3,SETNAME,n,AUTH,a,b", "CLIENT,GETNAME", "hello,3,auth,default,b,setname,n",
		"HELLO", "CLIENT,GETNAME", "CLIENT,SETNAME,", "CLIENT,GETNAME", "CLIENT,SETNAME,a b", "CLIENT,SETNAME,é", "HELLO,2", "GET,k",
		"CLIENT,SETINFO,lib-name,redis-py(x_v1)", "CLIENT,SETINFO,LIB-VER,a b", "CLIENT,SETINFO,foo,1", "CLIENT,SETINFO,lib-ver",
		"CLIENT,MAINT_NOTIFICATIONS,on", "CLIENT", "CLIENT,ID,1", "COMMAND,foo", "COMMAND,COUNT,x", "COMMAND,DOCS,nope",
	} {
		words := strings.Split(line, ",")
		out.Reset()
		ours.Session.Do(argv.Words(words...), &out)
		got, want := particular.ReplaceAll(out.Reader(), []byte("$1$2")), particular.ReplaceAll(redis.Do(words...), []byte("$1$2"))
		if string(got) != string(want) {
			t.Errorf("%q gave %q, and Redis %q", words, got, want)
		}
	}
}

func TestCommandDescribesTheTable(t *testing.T) {
	ours := newEmbedded(time.Now)
	docs := ours.Do("COMMAND", "DOCS").Fields()
	if count := ours.Do("COMMAND", "COUNT").Text(); count != strconv.Itoa(len(docs)) || docs["config"] == nil {
		t.Errorf("COMMAND COUNT is %s, and COMMAND DOCS has %d", count, len(docs))
	}
	if one := ours.Do("COMMAND", "DOCS", "Get").Fields(); len(one) != 1 || one["get"].Fields()["group"].Text() != "strings" {
		t.Errorf("COMMAND DOCS Get gave %q", one)
	}
	ours.expect(t, "COMMAND", "-ERR COMMAND needs a real server")
	ours.expect(t, "COMMAND INFO get", "-ERR COMMAND INFO needs a real server")
}

func TestRunIDChangesWithTheHashKey(t *testing.T) {
	ours, runID := newEmbedded(time.Now), regexp.MustCompile(`run_id:[0-9a-f]{40}\r`)
	before := runID.FindString(ours.Do("INFO").Text())
	ours.Engine.Reseed(dict.Seed{1})
	if after := runID.FindString(ours.Do("INFO").Text()); before == "" || after == before {
		t.Errorf("it went from %q to %q", before, after)
	}
}
