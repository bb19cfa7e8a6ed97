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

// Quote returns one word as it would be typed.
func Quote[Text ~string | []byte](word Text) string { return string(AppendQuoted(nil, []byte(word))) }

// Spell returns words as they would be typed.
func Spell(words [][]byte) string {
	var text []byte
	for i, word := range words {
		if i > 0 {
			text = append(text, ' ')
		}
		text = AppendQuoted(text, word)
	}
	return string(text)
}

// Values returns what each of the words holds.
func Values(words []Word) [][]byte {
	values := make([][]byte, len(words))
	for i, word := range words {
		values[i] = word.Value
	}
	return values
}
