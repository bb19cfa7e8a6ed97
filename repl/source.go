package repl

// A source is where the line being run came from, and how that place wants its lines run.
type source struct {
	file        string // empty for a typed line or a one-shot command
	line        int
	depth       int  // of nested :load commands
	quiet       bool // print no replies
	echo        bool // print each line before its reply
	paging      bool // a tall reply goes through the pager
	writes      *int // counts replies to writes, if only the first few are printed
	stopOnError bool
	scripted    bool // a lesson or a presentation runs the line, and not the user
}

// inFile returns the source for a file's lines, when they run in place of one line from here.
func (from source) inFile(name string) source {
	from.file, from.paging = name, false
	return from
}

// switchSource runs lines on the terms of another source, until restore is called.
func (s *Shell) switchSource(from source) (restore func()) {
	outer := s.source
	s.source = from
	return func() { s.source = outer }
}

// isTyped reports whether the line being run came from someone at the prompt, and not from a file.
func (s *Shell) isTyped() bool { return s.terminal != nil && s.file == "" }
