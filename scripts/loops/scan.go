// Loops prints each key that matches a pattern, one a line, in Go's quotes.
//
//	go run ./scripts/loops PATTERN ADDRESS    such as localhost:6379 or /run/redis.sock
//
// A Go string holds any bytes, so any name survives. A key may be printed twice. It covers one
// server: in a cluster, run it for each primary.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/mediocregopher/radix/v4"
)

// scan shows visit every key that matches and is there throughout, at least once. It takes one
// connection and not a pool, so a restart or a failover is an error and never a silent gap.
func scan(ctx context.Context, conn radix.Conn, pattern string, visit func(key string)) error {
	for cursor := "0"; ; {
		var keys []string
		call := radix.Cmd(radix.Tuple{&cursor, &keys}, "SCAN", cursor, "MATCH", pattern, "COUNT", "100")
		if err := conn.Do(ctx, call); err != nil {
			return err
		}
		for _, key := range keys { // There may be none, and that is not the end.
			visit(key)
		}
		if cursor == "0" {
			return nil
		}
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run ./scripts/loops PATTERN ADDRESS")
	}
	ctx, pattern, network, address := context.Background(), os.Args[1], "tcp", os.Args[2]
	if strings.Contains(address, "/") {
		network = "unix"
	}
	conn, err := radix.Dial(ctx, network, address)
	if err == nil {
		err = scan(ctx, conn, pattern, func(key string) {
			fmt.Printf("%q\n", key) // Your work goes here.
		})
	}
	if err != nil {
		log.Fatal(err)
	}
}
