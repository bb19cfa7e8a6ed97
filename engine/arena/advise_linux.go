package arena

import (
	"os"

	"golang.org/x/sys/unix"
)

// Both calls are only advice, so an error costs nothing but speed or memory. The kernel refuses
// memory that does not start on a page.

func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// release leaves out a last, partial page, which other data may share.
func release(memory []byte) {
	_ = unix.Madvise(memory[:len(memory)&^(os.Getpagesize()-1)], unix.MADV_DONTNEED)
}
