package engine

import (
	"encoding/binary"
	"math"
)

// Scores are the values of a sorted set, as numbers. Its Ranking has their order.
type Scores struct{ *Collection }

// Scores returns the scores of a sorted set.
func (c *Collection) Scores() Scores { return Scores{c} }

// ScoreSize is the length of a sorted set's value.
const ScoreSize = 8

// ScoreOf decodes a sorted set's value.
func ScoreOf(value []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(value)) }

// Score returns a member's score.
func (c Scores) Score(name []byte) (score float64, found bool) {
	value, found := c.Get(name)
	if !found {
		return 0, false
	}
	return ScoreOf(value), true
}

// SetScore is Put for a sorted set.
func (c Scores) SetScore(name []byte, score float64) (added bool) {
	return c.Put(name, appendScore(make([]byte, 0, ScoreSize), score))
}

// AppendScore is Append for a sorted set.
func (c Scores) AppendScore(name []byte, score float64) {
	c.Append(name, appendScore(make([]byte, 0, ScoreSize), score))
}

func appendScore(value []byte, score float64) []byte {
	return binary.LittleEndian.AppendUint64(value, math.Float64bits(score))
}

var zeroScore [ScoreSize]byte

// packable returns a value as it is packed. A listpack keeps whole scores as integers, which have no -0.
func (c encoder) packable(value []byte) []byte {
	if c.kind == SortedSet && ScoreOf(value) == 0 {
		return zeroScore[:]
	}
	return value
}
