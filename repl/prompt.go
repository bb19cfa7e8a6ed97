package repl

import (
	"context"
	"os"
)

// Interact runs the prompt until the user leaves.
func (s *Shell) Interact(ctx context.Context) error { return s.RunScript(ctx, "stdin", os.Stdin) }
