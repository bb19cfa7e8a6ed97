package termtest

import "strings"

// Screen returns the text on the screen, without spaces at the ends of rows or empty rows below.
func (s *Session) Screen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	rows := make([]string, s.screen.Height())
	for y := range rows {
		rows[y] = strings.TrimRight(s.row(y, s.screen.Width()), " ")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// BeforeCursor returns the text to the left of the cursor.
func (s *Session) BeforeCursor() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	cursor := s.screen.CursorPosition()
	return s.row(cursor.Y, cursor.X)
}

func (s *Session) row(y, width int) string {
	var text strings.Builder
	for x := range width {
		if cell := s.screen.CellAt(x, y); cell != nil {
			text.WriteString(cell.Content)
		}
	}
	return text.String()
}

// StyleOf returns the escape sequence for the style in which text starts on the cursor's row.
func (s *Session) StyleOf(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	y := s.screen.CursorPosition().Y
	whole := s.row(y, s.screen.Width())
	for x := range s.screen.Width() {
		if strings.HasPrefix(whole[len(s.row(y, x)):], text) {
			return s.screen.CellAt(x, y).Style.String()
		}
	}
	return ""
}

// Output returns every byte that the program has written.
func (s *Session) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}
