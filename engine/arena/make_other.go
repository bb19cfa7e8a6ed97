//go:build !linux

package arena

// Make is make for memory that will be read at random. Only Linux takes advice on that.
func Make[T byte | Ref](n int) []T { return make([]T, n) }
