package reply

import (
	"slices"
	"testing"
)

func TestFieldsReadsBothProtocols(t *testing.T) {
	const pairs = "$4\r\nmode\r\n+cluster\r\n$7\r\nmodules\r\n*1\r\n:7\r\n"
	for _, wire := range []string{"%2\r\n" + pairs, "*4\r\n" + pairs} {
		fields := Reader(wire).Fields()
		if fields["mode"].Text() != "cluster" || fields["modules"].Values()[0].Text() != "7" {
			t.Errorf("%q has the fields %q", wire, fields)
		}
		if missing := fields["other"]; missing.Text() != "" || len(missing.Values()) > 0 || len(missing.Fields()) > 0 {
			t.Errorf("%q has something under a name that it lacks", wire)
		}
	}
}

func TestPage(t *testing.T) {
	cursor, items, ok := Reader("*2\r\n$2\r\n12\r\n*2\r\n$1\r\na\r\n$1\r\nb\r\n").Page()
	var names []string
	for _, item := range items.Values() {
		names = append(names, item.Text())
	}
	if !ok || string(cursor) != "12" || !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("got cursor %q, names %q, ok %v", cursor, names, ok)
	}
	for _, wire := range []string{
		"", "-ERR no\r\n", "+QUEUED\r\n", "*1\r\n:0\r\n", "*2\r\n:0\r\n:1\r\n", "*2\r\n*1\r\n*0\r\n*0\r\n", "%1\r\n:0\r\n*0\r\n",
	} {
		if _, _, ok := Reader(wire).Page(); ok {
			t.Errorf("%q passes for a page", wire)
		}
	}
}
