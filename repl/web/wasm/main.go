//go:build js && wasm

// Command wasm is the Go half of the web page. It runs in a worker, beside page/workers/shell.js.
package main

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"syscall/js"

	"scansh/commands/reply"
	"scansh/repl/web"
)

// host is what shell.js offers.
var host = js.Global().Get("host")

func main() {
	reply.Limit = web.MaxMemory / 2
	debug.SetMemoryLimit(8 * web.MaxMemory)
	page := web.New(web.Host{Show: func(u *web.Update) { send(u, false) }, StartLoop: runLoop})
	requests := make(chan string, 1) // The page waits for each answer, so a callback never blocks here.
	host.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		requests <- args[0].String()
		return nil
	}))
	for text := range requests {
		var request web.Request
		if err := json.Unmarshal([]byte(text), &request); err != nil {
			panic(err)
		}
		send(page.Handle(context.Background(), request), true)
	}
}

func send(update *web.Update, isLast bool) {
	text, err := json.Marshal(update)
	if err != nil {
		panic(err)
	}
	host.Call("send", string(text), isLast)
}
