package prose

import (
	"fmt"
	"math"
	"strconv"
)

// An Estimate is a number of keys, judged from a sample.
type Estimate struct {
	Estimate int     `json:"estimate"`
	Low      int     `json:"low"` // of the 95% interval
	High     int     `json:"high"`
	Share    float64 `json:"sample"` // of the keys that were looked at; 1 if the number is exact
}

func (e *Estimate) isRough() bool { return e.Share < 1 }

func (e *Estimate) basis(noun string) string {
	share := strconv.FormatFloat(e.Share*100, 'f', -1, 32)
	return fmt.Sprintf("from a %s%% sample; 95%% interval: %s to %s", share, Number(e.Low), Count(e.High, noun))
}

// Estimate is the answer of :count --sample.
func (p *Painter) Estimate(e *Estimate, noun string) Screen {
	s := p.sheet()
	if e.isRough() {
		s.row("about %s", p.Strong.Paint(Count(e.Estimate, noun)))
		s.row("%s", p.Faint.Paint(e.basis(noun)))
	} else {
		s.row("exactly %s", p.Strong.Paint(Count(e.Estimate, noun)))
	}
	return s.screen(e)
}

// ScaleUp turns the figures of a sample into estimates for all keys.
func (stats *Stats) ScaleUp(e *Estimate) {
	stats.Estimate = e
	stats.scaleUp(e.Share)
	stats.Other.scaleUp(e.Share)
	for i := range stats.Types {
		stats.Types[i].scaleUp(e.Share)
	}
	scalePrefixes(stats.Prefixes, e.Share)
}

func scalePrefixes(prefixes []*Prefix, share float64) {
	for _, prefix := range prefixes {
		prefix.scaleUp(share)
		scalePrefixes(prefix.Children, share)
	}
}

func (s *Sum) scaleUp(share float64) {
	s.Keys = int(math.Round(float64(s.Keys) / share))
	if s.Bytes != unknownBytes {
		s.Bytes = TotalBytes(math.Round(float64(s.Bytes) / share))
	}
	s.NoTTL = int(math.Round(float64(s.NoTTL) / share))
}

// Scanning starts the progress line of a job's scan. A share of 0 is unknown.
func Scanning(seen int, noun string, share float64) string {
	text := "scanning · " + Count(seen, noun)
	if share > 0 {
		text += " · " + percent(share)
	}
	return text
}
