package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/redact"
)

// A Mark is the words before the colon that give a comment its part.
type Mark string

// The marks.
const (
	Narration       Mark = ""
	Title           Mark = "Lesson"
	Predict         Mark = "Predict"
	Answer          Mark = "Answer"
	IfYouSaid       Mark = "If you said"
	Try             Mark = "Try"
	Check           Mark = "Check"
	Otherwise       Mark = "Otherwise"
	Hint            Mark = "Hint"
	OnPaper         Mark = "On paper"
	Why             Mark = "Why"
	BehindTheScenes Mark = "Behind the scenes" // narration, whose commands are not shown
	InProduction    Mark = "In production"
	InATerminal     Mark = "In a terminal" // narration that the web page leaves out
	InThePage       Mark = "In the page"   // narration for the web page alone
)

// A Script is a file divided into blocks. It need not be a lesson.
type Script struct {
	File   string // what messages call it
	Blocks []Block
	digest uint32
}

// A Block is one command, or comment lines up to the next mark, command or blank line.
type Block struct {
	Command *argv.Line // nil for a comment
	Mark    Mark
	Text    string // without the mark and the # of each line
	Line    int
	Unseen  bool // a command that runs without being shown
	joined  bool // no blank line comes before it
}

// IsQuestion reports whether the block asks something of the learner.
func (b Block) IsQuestion() bool { return b.Mark == Predict || b.Mark == Try }

// maxSize is the most bytes in a script, which is held in memory.
const maxSize = 16 << 20

// Read divides a script into blocks. newReader is the shell's way of reading lines.
func Read(file string, in io.Reader, newReader func(io.Reader) *argv.Reader) (*Script, error) {
	content, err := io.ReadAll(io.LimitReader(in, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxSize {
		return nil, fmt.Errorf("it is over the limit of %d MiB; keep the data in another file, and :load it", maxSize>>20)
	}
	s := &Script{File: file, digest: crc32.ChecksumIEEE(content)}
	var lines []argv.Line
	for reader := newReader(bytes.NewReader(content)); err == nil; {
		var batch argv.Batch // a new one each time, because the lines point into it
		err = reader.Read(&batch)
		lines = append(lines, batch.Lines...)
	}
	if syntax, ok := errors.AsType[*argv.SyntaxError](err); ok {
		return nil, s.errorAt(syntax.Line, "%v", syntax)
	}
	s.divide(lines)
	return s, nil
}

// IsLesson reports whether the script opens with a lesson's title. Only then do marks count.
func (s *Script) IsLesson() bool { return len(s.Blocks) > 0 && s.Blocks[0].Mark == Title }

// LeaveOut drops the narration for the other front, which has a mark of InATerminal or InThePage.
func (s *Script) LeaveOut(mark Mark) {
	s.Blocks = slices.DeleteFunc(s.Blocks, func(b Block) bool { return b.Mark == mark })
}

func (s *Script) divide(lines []argv.Line) {
	for i := 0; i < len(lines); i++ {
		block := Block{Line: lines[i].Number, joined: i > 0 && lines[i-1].Kind != argv.Blank}
		switch lines[i].Kind {
		case argv.Blank, argv.Reply:
			continue
		case argv.Comment:
			var length int
			block.Mark, block.Text, length = s.comment(lines[i:])
			i += length - 1
		default:
			block.Command = &lines[i]
			if block.joined && len(s.Blocks) > 0 {
				above := s.Blocks[len(s.Blocks)-1]
				block.Unseen = above.Unseen || above.Mark == BehindTheScenes
			}
		}
		s.Blocks = append(s.Blocks, block)
	}
}

// comment reads the block that lines start with, and returns how many of them it takes.
func (s *Script) comment(lines []argv.Line) (_ Mark, text string, length int) {
	mark, first := cutMark(uncommented(&lines[0]))
	marksCount := s.IsLesson() || len(s.Blocks) == 0 && mark == Title
	if !marksCount {
		mark, first = Narration, uncommented(&lines[0])
	}
	texts := []string{first}
	for i := 1; mark != Title && i < len(lines) && lines[i].Kind == argv.Comment; i++ {
		if next, _ := cutMark(uncommented(&lines[i])); marksCount && next != Narration {
			break
		}
		texts = append(texts, uncommented(&lines[i]))
	}
	return mark, strings.TrimRight(strings.Join(texts, "\n"), "\n"), len(texts)
}

func uncommented(line *argv.Line) string {
	_, text, _ := strings.Cut(string(redact.MaskComment(line.Text)), "#")
	return strings.TrimRight(strings.TrimPrefix(strings.ReplaceAll(text, "\t", " "), " "), " ")
}

func cutMark(text string) (_ Mark, rest string) {
	for _, mark := range [...]Mark{Title, Predict, Answer, IfYouSaid, Try, Check, Otherwise, Hint, OnPaper, Why, InProduction, BehindTheScenes, InATerminal, InThePage} {
		lead := string(mark) + ":"
		if mark == IfYouSaid { // Its colon comes after what was said.
			lead = string(mark) + " "
		}
		if rest, found := strings.CutPrefix(text, lead); found {
			return mark, strings.TrimSpace(rest)
		}
	}
	return Narration, text
}

// CommandsIn returns the commands among blocks.
func CommandsIn(blocks []Block) []argv.Line {
	var lines []argv.Line
	for _, block := range blocks {
		if block.Command != nil {
			lines = append(lines, *block.Command)
		}
	}
	return lines
}
