// Picture records the README's animation from the real binary in a terminal. From the project's root:
//
//	go run ./scripts/picture > docs/shrink.svg
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// shrink is the story: one walk in two orders meets a shrink, and only Redis's order loses nothing.
var shrink = []scene{
	{keys: ":view\r", shows: "Press o"},
	{keys: "o", shows: "in two orders", hold: 3 * time.Second},
	{keys: "s", shows: "behind the cursor", hold: 5 * time.Second, isAnimated: true},
	{keys: "\r", shows: "No key was missed", hold: 5 * time.Second},
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "picture")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "scansh")
	if output, err := exec.Command("go", "build", "-o", binary, "scansh").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	frames, err := record(binary, dir, 80, 24, shrink)
	if err != nil {
		return err
	}
	_, err = fmt.Print(animate(frames))
	return err
}
