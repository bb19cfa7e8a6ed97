// A project's clean-up function: see ../projects/README.md.
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/redis/go-redis/v9"
)

func main() {
	address := os.Getenv("REDIS_HOST") + ":" + os.Getenv("REDIS_PORT")
	if address == ":" {
		log.Fatal("run this with scansh --check")
	}
	if err := run(context.Background(), address); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address string) error {
	if os.Args[1] == "alone" {
		return clean(ctx, redis.NewClient(&redis.Options{Addr: address, DB: 2, Password: "hunter2"}))
	}
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{address}, Username: "app", Password: "hunter2"})
	if slices.Contains(os.Args, "any-node") {
		return clean(ctx, cluster)
	}
	return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return clean(ctx, node) })
}

func clean(ctx context.Context, client redis.Cmdable) error {
	for cursor := uint64(0); ; {
		keys, next, err := client.Scan(ctx, cursor, "session:*", 100).Result()
		if err != nil {
			return err
		}
		for _, key := range keys {
			if err := client.Unlink(ctx, key).Err(); err != nil {
				return err
			}
		}
		if next == 0 || len(keys) == 0 && slices.Contains(os.Args, "empty-page") {
			return nil
		}
		cursor = next
	}
}
