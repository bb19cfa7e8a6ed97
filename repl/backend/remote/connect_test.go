package remote

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
)

func at(t *testing.T, url string) (o Options) {
	t.Helper()
	if err := o.SetURL(url); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestURLs(t *testing.T) {
	for url, want := range map[string]Options{
		"redis://host":                   {Host: "host"},
		"redis://secret@host:7/":         {Host: "host", Port: 7, Password: "secret"},
		"redis://:a%2Fb@c@[::1]:7/3":     {Host: "::1", Port: 7, Password: "a/b@c", DB: 3},
		"rediss://ann:secret@host:65535": {Host: "host", Port: 65535, User: "ann", Password: "secret", TLS: true},
	} {
		if got := at(t, url); got != want {
			t.Errorf("%s: got %+v", url, got)
		}
	}
	for _, url := range []string{
		"", "host:6379", "http://:secret@host", "redis://host:65536", "redis://host/x", "redis://host/-1", "redis:secret@host",
		"redis://:secret/x@host", "redis://secret:1/x@host", "redis://secret:1#@host", "redis://:secret%@host", "redis://host?password=secret",
	} {
		if err := new(Options).SetURL(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestFailuresToConnectAreOneClearLine(t *testing.T) {
	t.Parallel()
	ports := redistest.FreePorts(t, 3)
	good, stranger := redistest.NewCertificate(t, "127.0.0.1"), redistest.NewCertificate(t, "127.0.0.1")
	server := redistest.Start(t, append(good.ServerOptions(ports[0]), "--port", ports[1], "--requirepass", "right")...)
	noAuth := redistest.Start(t, "--rename-command", "AUTH", "")
	secure := func(host, authority string, identity redistest.Certificate) Options {
		o := at(t, "rediss://:right@"+host+":"+ports[0])
		o.CACert, o.Cert, o.Key = authority, identity.Cert, identity.Key
		return o
	}
	dial(t, secure("127.0.0.1", good.Cert, good)).check("PING => +PONG")

	for want, options := range map[string]Options{
		"connection refused":              at(t, "redis://:secret@127.0.0.1:"+ports[2]),
		"AUTH failed: WRONGPASS":          at(t, "redis://:secret@127.0.0.1:"+ports[1]),
		"unknown command 'AUTH'":          {Socket: noAuth.Socket, Password: "secret"},
		"DB index is out of range":        {Socket: server.Socket, Password: "right", DB: 99},
		"does it need --tls?":             at(t, "redis://127.0.0.1:"+ports[0]),
		"unknown authority":               secure("127.0.0.1", stranger.Cert, good),
		"is for 127.0.0.1, not localhost": secure("localhost", good.Cert, good),
		"holds no PEM certificate":        secure("127.0.0.1", good.Key, good),
		"does not match public key":       secure("127.0.0.1", good.Cert, redistest.Certificate{Cert: good.Cert, Key: stranger.Key}),
		"cannot connect to 127.0.0.":      secure("127.0.0.1", good.Cert, stranger),
		"not in Redis's protocol": {Host: "127.0.0.1", Port: redistest.Listen(t, func(c net.Conn) {
			_, _ = io.WriteString(c, "HTTP/1.1 400 Bad Request\r\n")
			_, _ = io.Copy(io.Discard, c)
		})},
	} {
		_, err := Dial(t.Context(), options)
		wantError(t, err, want)
		if err != nil && (strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("%s: got %q", want, err)
		}
	}
}

func TestConnectingTimesOut(t *testing.T) {
	t.Parallel()
	silent := redistest.Listen(t, func(c net.Conn) { _, _ = io.Copy(io.Discard, c) })
	_, err := Dial(t.Context(), Options{Host: "127.0.0.1", Port: silent, ConnectTimeout: 100 * time.Millisecond})
	wantError(t, err, "no answer within 100ms")
}

func TestTheGreetingIsFinishedAfterALateAuth(t *testing.T) {
	server := redistest.Start(t, "--requirepass", "right")
	client := dial(t, Options{Socket: server.Socket, RESP3: true})
	client.check("GET k => -NOAUTH", "AUTH right => +OK", "GET k => _")
	if !strings.HasPrefix(client.About().Software, "redis 8.8") {
		t.Errorf("software %q", client.About().Software)
	}
}
