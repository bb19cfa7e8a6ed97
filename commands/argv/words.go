package argv

import "bytes"

// Words returns texts as the words of a command.
func Words(texts ...string) [][]byte {
	words := make([][]byte, len(texts))
	for i, text := range texts {
		words[i] = []byte(text)
	}
	return words
}

// Clone returns a copy of words that outlasts the batch they came in.
func Clone(words [][]byte) [][]byte {
	clone := make([][]byte, len(words))
	for i, word := range words {
		clone[i] = bytes.Clone(word)
	}
	return clone
}
