package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// mostMemory is all that the shell can take, even after a CONFIG SET has lifted its own limit.
const mostMemory = 1 << 30

// limitMemory gives a module's memory a maximum, which Go's linker has no flag for.
func limitMemory(wasm []byte) ([]byte, error) {
	const headerSize, memorySection, pageSize = 8, 5, 64 << 10
	const oneMemory, noMaximum, hasMaximum = 1, 0, 1
	for at := headerSize; at < len(wasm); {
		size, sizeLength := binary.Uvarint(wasm[at+1:])
		start := at + 1 + sizeLength
		end := start + int(size)
		if wasm[at] == memorySection && wasm[start] == oneMemory && wasm[start+1] == noMaximum {
			section := binary.AppendUvarint(append([]byte{oneMemory, hasMaximum}, wasm[start+2:end]...), mostMemory/pageSize)
			return slices.Concat(wasm[:at+1], []byte{byte(len(section))}, section, wasm[end:]), nil
		}
		at = end
	}
	return nil, errors.New("the compiled shell has no memory section of the usual form")
}
