package lesson

import "slices"

// A Beat is what a presenter shows for one Enter: comments, and the command after them.
type Beat struct {
	Blocks   []Block
	Step     int   // that it is part of, counting from 0. A lesson's ending is one past its last
	NewTopic bool  // it needs nothing of what is on the screen
	Asks     *Step // the prediction that it ends on, if any
}

// Beats divides any script. A step starts at each comment that follows a blank line.
func (s *Script) Beats() []Beat {
	var beats []Beat
	step := -1
	for i, block := range s.Blocks {
		startsStep := i == 0 || block.Command == nil && !block.joined && s.Blocks[i-1].Command != nil
		if startsStep {
			step++
		}
		if i == 0 || s.Blocks[i-1].Command != nil {
			beats = append(beats, Beat{Step: step, NewTopic: startsStep})
		}
		last := &beats[len(beats)-1]
		last.Blocks = append(last.Blocks, block)
	}
	return beats
}

// Beats divides a lesson. It also stops after each question and explanation, and keeps its checks
// and hints to itself.
func (l *Lesson) Beats() []Beat {
	var beats []Beat
	for i := range l.Steps {
		step := &l.Steps[i]
		first := len(beats)
		beats = appendBeats(beats, i, append(slices.Clone(step.Opening), step.Question))
		beats[first].NewTopic = i == 0 || len(step.Opening) > 0
		if step.IsPrediction() {
			beats[len(beats)-1].Asks = step
		}
		beats = appendBeats(beats, i, step.resolution())
	}
	first := len(beats)
	beats = appendBeats(beats, len(l.Steps), l.Ending)
	if len(beats) > first {
		beats[first].NewTopic = true
	}
	return beats
}

// resolution returns what follows a question: its answer, its commands and its explanation.
func (s *Step) resolution() []Block {
	var blocks []Block
	if s.IsPrediction() {
		blocks = append(blocks, Block{Mark: Answer, Text: s.Answer()})
	}
	blocks = append(blocks, s.CommandBlocks()...)
	if s.Why != "" {
		blocks = append(blocks, Block{Mark: Why, Text: s.Why})
	}
	return blocks
}

// appendBeats starts a beat, and another after each shown command unless its explanation follows.
func appendBeats(beats []Beat, step int, blocks []Block) []Beat {
	for i, block := range blocks {
		if i == 0 || blocks[i-1].Command != nil && !blocks[i-1].Unseen && block.Mark != Why {
			beats = append(beats, Beat{Step: step})
		}
		last := &beats[len(beats)-1]
		last.Blocks = append(last.Blocks, block)
	}
	return beats
}
