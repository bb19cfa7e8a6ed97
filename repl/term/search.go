package term

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A search mirrors the state of readline's Ctrl-R, which it keeps to itself.
type search struct {
	before buffer // the line to go back to
	query  []rune
}

// steerSearch reports whether an open search used up the event. Any key that means nothing to the
// search ends it, leaving the match on the line.
func (l *lineEdit) steerSearch(e event) bool {
	s := l.search
	if s == nil {
		return false
	}
	switch e.key {
	case keyText, keyPaste:
		for _, r := range string(e.text) {
			if !unicode.IsControl(r) && r != utf8.RuneError && len(s.query) < longestQuery {
				s.query = append(s.query, r)
				l.editor.press(key(r))
			}
		}
	case keyBackspace:
		s.query = s.query[:max(0, len(s.query)-1)]
		l.editor.press(keyBackspace)
	case keySearch:
		l.editor.press(keySearch)
	case keyCancel, keyInterrupt:
		l.editor.press(keyCancel)
		l.editor.set(s.before)
		l.search = nil
	default:
		l.editor.set(l.editor.buffer)
		l.search = nil
		return false
	}
	return true
}

// longestQuery bounds the work of a paste into a search, which looks again after each character.
const longestQuery = 200

func (s *search) status(line []byte) string {
	query := string(s.query)
	if strings.Contains(strings.ToLower(string(line)), strings.ToLower(query)) {
		return "search history: " + query
	}
	return "not in history: " + query
}
