package arena

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Make is make for memory that will be read at random. It asks for huge pages, with which the
// processor finds an address in a large table several times faster.
func Make[T byte | Ref](n int) []T {
	const hugePage = 2 << 20
	memory := make([]T, n)
	if size := n * int(unsafe.Sizeof(T(0))); size >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&memory[0])), size), unix.MADV_HUGEPAGE) // only advice
	}
	return memory
}
