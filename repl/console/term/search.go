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

func (l *lineEdit) startSearch() {
	l.search = &search{before: l.editor.buffer}
	l.editor.press(keySearch)
}

// handleSearch reports whether an open search used up the event. Any key that means nothing to the
// search ends it, leaving the match on the line.
func (l *lineEdit) handleSearch(e Event) bool {
	s := l.search
	if s == nil {
		return false
	}
	switch e.Key {
	case KeyText, KeyPaste:
		for _, r := range string(e.Text) {
			if !unicode.IsControl(r) && r != utf8.RuneError && len(s.query) < longestQuery {
				s.query = append(s.query, r)
				l.editor.send(string(r))
			}
		}
	case KeyBackspace:
		s.query = s.query[:max(0, len(s.query)-1)]
		l.editor.press(KeyBackspace)
	case keySearch:
		l.editor.press(keySearch)
	case keyCancel, KeyInterrupt:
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
