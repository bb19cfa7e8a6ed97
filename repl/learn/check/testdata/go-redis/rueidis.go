// A project's clean-up function: see ../projects/README.md. rueidis finds out by itself whether it has
// a cluster, and turns on tracking.
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/redis/rueidis"
)

func main() {
	address := os.Getenv("REDIS_HOST") + ":" + os.Getenv("REDIS_PORT")
	if address == ":" {
		log.Fatal("run this with scansh --check")
	}
	options := rueidis.ClientOption{InitAddress: []string{address}, Username: "app", Password: "hunter2"}
	if os.Args[1] == "alone" {
		options.SelectDB = 2
	}
	client, err := rueidis.NewClient(options)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	for _, node := range client.Nodes() {
		if err := clean(context.Background(), node); err != nil {
			log.Fatal(err)
		}
		if slices.Contains(os.Args, "one-node") {
			return
		}
	}
}

func clean(ctx context.Context, node rueidis.Client) error {
	for cursor := uint64(0); ; {
		page, err := node.Do(ctx, node.B().Scan().Cursor(cursor).Match("session:*").Count(100).Build()).AsScanEntry()
		if err != nil {
			return err
		}
		if page.Cursor == 0 && slices.Contains(os.Args, "last-page") {
			return nil
		}
		for _, key := range page.Elements {
			if err := node.Do(ctx, node.B().Unlink().Key(key).Build()).Error(); err != nil {
				return err
			}
		}
		if cursor = page.Cursor; cursor == 0 {
			return nil
		}
	}
}
