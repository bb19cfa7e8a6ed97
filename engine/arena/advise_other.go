//go:build !linux

package arena

// Only Linux is given advice about memory.

func preferHugePages([]byte) {}

func release([]byte) {}
