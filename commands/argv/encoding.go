package argv

import "bytes"

// startsOddly spares nearly every line checkEncoding: no command starts with a NUL or a byte-order mark.
func startsOddly(text []byte) bool {
	return len(text) > 1 && (text[0] == 0 || text[1] == 0 || text[0] >= 0xef)
}

// checkEncoding refuses a line that was saved in a way that would be misread. It drops the
// byte-order marks that joining files leaves at the start of one.
func checkEncoding(text []byte) ([]byte, error) {
	if startsOddly(text) {
		text = bytes.TrimLeft(text, "\ufeff")
		if looksLikeUTF16(text) {
			return nil, refuse(StrayUTF16)
		}
	}
	if i := loneReturn(text); i >= 0 {
		return nil, errorAt(text, i, LoneReturn, 0)
	}
	return text, nil
}

// looksLikeUTF16 knows it by its mark, or by the NUL that goes with an ASCII character.
func looksLikeUTF16(text []byte) bool {
	start := text[:min(len(text), 2)]
	return string(start) == "\xff\xfe" || string(start) == "\xfe\xff" || len(start) == 2 && (start[0] == 0) != (start[1] == 0)
}

// loneReturn returns the offset of a carriage return between two words, or -1. Taken for a space, it
// would make a file with such line ends one command, or one comment.
func loneReturn(text []byte) int {
	start, end := skipSpace(text, 0), len(text)
	for end > start && isSpace(text[end-1]) {
		end--
	}
	first := bytes.IndexByte(text[start:end], '\r')
	switch {
	case first < 0:
		return -1
	case text[start] == '#':
		return start + first
	}
	found, gap := -1, start
	s := splitter{keep: 1, visit: func(word Word) {
		if at := bytes.IndexByte(text[gap:word.Start], '\r'); at >= 0 && found < 0 {
			found = gap + at
		}
		gap = word.End
	}}
	_ = s.split(text) // the caller meets the same error
	return found
}
