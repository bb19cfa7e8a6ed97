//go:build js && wasm

package main

import (
	"context"
	"io"
	"strings"
	"syscall/js"

	"scansh/repl/learn/check"
)

// runLoop runs a user's loop in a worker of its own, until it ends or ctx does.
func runLoop(ctx context.Context, code string, server *check.Server) (failure string, _ error) {
	stdout, stderr := server.Output()
	requests, toServer := io.Pipe()
	ended := make(chan string, 1)
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch kind, text := args[0].String(), args[1].String(); kind {
		case "request":
			_, _ = io.WriteString(toServer, text) // It fails only if the server has hung up, which the loop is told.
		case "stdout":
			_, _ = io.WriteString(stdout, text) // Too much of it ends ctx.
		case "stderr":
			_, _ = io.WriteString(stderr, text)
		case "end":
			ended <- text
		}
		return nil
	})
	defer listener.Release()

	loop := host.Call("startLoop", code, strings.Join(server.Variables(), "\n"), listener)
	served := make(chan struct{})
	go func() {
		defer close(served)
		server.Serve(link{requests, loop})
		_ = requests.Close()
		loop.Call("hangUp")
	}()
	select {
	case failure = <-ended:
	case <-ctx.Done():
		failure = "killed"
	}
	loop.Call("stop")
	_ = toServer.Close()
	<-served
	return failure, nil
}

// A link is the server's end of a loop's connection.
type link struct {
	io.Reader
	loop js.Value
}

func (l link) Write(replies []byte) (int, error) {
	bytes := js.Global().Get("Uint8Array").New(len(replies))
	js.CopyBytesToJS(bytes, replies)
	l.loop.Call("reply", bytes)
	return len(replies), nil
}
