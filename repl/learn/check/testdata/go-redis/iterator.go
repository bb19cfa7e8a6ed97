// This module is apart from scansh's, so that only the test of real clients fetches and compiles go-redis.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"
)

func main() {
	options, err := redis.ParseURL(os.Getenv("REDIS_URL") + "?protocol=" + os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	keys := redis.NewClient(options).Scan(ctx, 0, os.Getenv("SCAN_PATTERN"), 0).Iterator()
	for keys.Next(ctx) {
		fmt.Println(keys.Val())
	}
	if err := keys.Err(); err != nil {
		log.Fatal(err)
	}
}
