package arena

import "unsafe"

// This file is for large slices of values with no pointers in them.

// Make is make for memory that will be read at random. It asks for huge pages, with which the
// processor finds an address in a large table several times faster.
func Make[T any](n int) []T {
	const hugePage = 2 << 20
	slice := make([]T, n)
	if memory := bytesOf(slice); len(memory) >= hugePage {
		preferHugePages(memory)
	}
	return slice
}

// Discard gives a slice's memory back now, and not at some later collection. It must not be used again.
func Discard[T any](slice []T) {
	const worthACall = 256 << 10
	if memory := bytesOf(slice); len(memory) >= worthACall {
		release(memory)
	}
}

// Grow is slices.Grow that leaves no old copy in memory.
func Grow[T any](slice []T, n int) []T {
	if len(slice)+n <= cap(slice) {
		return slice
	}
	grown := append(make([]T, 0, 2*(len(slice)+n)), slice...)
	Discard(slice)
	return grown
}

func bytesOf[T any](slice []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(slice))), len(slice)*int(unsafe.Sizeof(value)))
}
