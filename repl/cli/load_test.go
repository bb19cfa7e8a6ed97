package cli

import (
	"strings"
	"testing"

	"scansh/commands/redistest"
)

const (
	wholeSave   = "ECHO \"scansh save format 1\"\nSELECT 3\nSET three saved\nSELECT 0\nSET zero saved\n"
	partialSave = "ECHO \"scansh save format 1\"\nSET part saved\n"
)

var saves = map[string]string{
	"whole": wholeSave, "part": partialSave, "loads": ":load whole\n", "selects": "SELECT 9\n",
	"edited": "\ufeff# Monday\r\n" + strings.ReplaceAll(wholeSave, "\n", "\r\n\r\n# note\r\n"),
}

func TestServerRefusesAWholeSaveOutsideDatabase0(t *testing.T) {
	server := redistest.Start(t)
	judge := server.Dial(t)
	inFolder(t, saves)
	for _, c := range []struct{ stdin, args string }{
		{"", "-n 9 --load whole"},
		{"", "-n 9 --load edited"},
		{"", "-u redis:///9 --load whole"},
		{"", "-n 9 --load part --load whole"},
		{"", "-n 9 --load loads"},
		{"", "--load selects --load whole"},
		{"", "-n 9 :load whole"},
		{"SELECT 9\n:load whole\nSET later 1\n", ""},
		{wholeSave, "-n 9"},
		{wholeSave, "-n 9 --pipe"},
		{saves["edited"], "-n 9 --echo"},
		{"SELECT 9\n" + wholeSave, ""},
	} {
		got := run(c.stdin, append([]string{"-s", server.Socket}, strings.Fields(c.args)...)...)
		if got.status != 1 || !strings.Contains(got.stderr, "not go into database 9") || strings.Contains(got.stdout, "format") {
			t.Errorf("%q gives %+v", c, got)
		}
		if keyspace := judge.Text("INFO", "keyspace"); strings.Contains(keyspace, "keys=") {
			t.Errorf("%q wrote %q", c, keyspace)
			judge.Do("FLUSHALL")
		}
	}
}

func TestSavesLoadWhereTheyAreMeantTo(t *testing.T) {
	onServer := "-s " + redistest.Start(t).Socket
	inFolder(t, saves)
	for _, c := range []struct{ stdin, args, want string }{
		{"GET zero\nSELECT 3\nGET three", onServer + " --load whole", "saved\nOK\nsaved\n"},
		{"", onServer + " -n 0 --load whole --load edited GET zero", "saved\n"},
		{"", onServer + " -n 9 --load part GET part", "saved\n"},
		{partialSave + "SELECT 8\nKEYS *", onServer + " -n 8", "scansh save format 1\nOK\nOK\npart\n"},
		{"", "-n 3 --load whole KEYS *", "three\n"},
	} {
		if got := run(c.stdin, strings.Fields(c.args)...); got != (outcome{stdout: c.want}) {
			t.Errorf("%q gives %+v", c, got)
		}
	}
}
