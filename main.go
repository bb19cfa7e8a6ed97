// Scansh is a shell for running, seeing and teaching Redis's cursor commands.
package main

import (
	"os"
	"runtime/debug"
	"time"

	"scansh/commands/reply"
	"scansh/repl/cli"
)

// version is set by scripts/release.
var version = "dev"

func main() {
	// The data holds almost no pointers, so collecting often is cheap, and keeps memory close to it.
	// A short run ends before that begins, or starting up would set off a collection.
	time.AfterFunc(20*time.Millisecond, func() { debug.SetGCPercent(25) })
	reply.Limit = cli.ReplyLimit()
	os.Exit(cli.Run(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
