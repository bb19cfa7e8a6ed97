package stretch

import (
	"math"
	"math/rand/v2"
	"slices"

	"scansh/commands/reply"
)

// A Sample asks for a part of the keys, in which each key has the same chance to be.
type Sample struct {
	Share float64 // that chance; 0 asks for no sample
	Seed  uint64
}

// OfNode returns the sample for one node of several. If all drew the same places, their errors would
// add up and not cancel.
func (s Sample) OfNode(node int) Sample {
	s.Seed = rand.NewPCG(s.Seed, uint64(node)).Uint64()
	return s
}

// A sampler covers one window, at a random place, in each of many parts of the line. In a newer
// cluster the parts are the slots, so a heavy hash tag counts for neither more nor less than it is.
//
// A window's last call runs past its end. One more call, from that end, shows which names to drop.
// But if a resize ends between the two, the first took a wider bucket than the second. So the last
// call is then made again, and only names that come both times are kept.
type sampler struct {
	line      *Line
	count     int    // of a window's first call
	mostCount int    // of a later one
	longest   uint64 // a call that covers more than this has jumped
	windows   []window
	started   int
	done      int
	ready     []int // the windows under way whose next call is yet to be made
	hasMoved  bool  // a made-up cursor has brought some other answer than 0
}

type window struct {
	at, end  uint64
	count    int
	stage    stage
	lastPage reply.Reader
}

// A stage is what a window's next call is for.
type stage uint8

const (
	covering stage = iota
	trimming
	confirming
)

// from returns the point at which the next call starts.
func (w *window) from() uint64 {
	if w.stage == trimming {
		return w.end
	}
	return w.at
}

// Plan makes a few calls to find the line, and plans the sample. Their names are no part of it.
// No call of the plan has a COUNT above mostCount. slots are as for Find.
func (s Sample) Plan(slots []int, mostCount int, call Caller) (Plan, error) {
	const probeCount, fewestKeys = 100, 4000
	line, err := Find(slots, probeCount, call)
	if err != nil {
		return nil, err
	}
	keys := probeCount * float64(line.end()) / float64(line.pageWidth)
	if keys < fewestKeys {
		return nil, ErrTooFew
	}
	if err := line.CheckEnd(call); err != nil {
		return nil, err
	}
	// Slots may be empty, so any jump is possible. The first few say little of the size of the rest.
	parts, longest, firstCount := uint64(len(line.slots)), line.end(), min(16, mostCount)
	if line.slots == nil {
		// An interrupted delete leaves the line uneven. With this many parts, that adds little to chance.
		cells := line.end() / line.cell()
		parts = min(cells, max(64, uint64(4*math.Sqrt(float64(cells)*s.Share))))
		longest, firstCount = line.end()/4, mostCount
	}
	firstCount = int(min(keys*s.Share/float64(parts)+1, float64(firstCount)))
	p := &sampler{line: line, count: firstCount, mostCount: mostCount, longest: longest}
	p.placeWindows(s, parts)
	return p, nil
}

// placeWindows gives each part its share of cells. A window that would leave its part wraps round.
func (p *sampler) placeWindows(s Sample, parts uint64) {
	random := rand.New(rand.NewPCG(s.Seed, 0))
	cell := p.line.cell()
	cells := p.line.end() / cell
	add := func(from, to uint64) {
		if from < to {
			p.windows = append(p.windows, window{at: from * cell, end: to * cell, count: p.count})
		}
	}
	owed := random.Float64() // Fractions of a cell are carried over.
	for i := range parts {
		first, end := i*cells/parts, (i+1)*cells/parts
		owed += float64(end-first) * s.Share
		width := uint64(owed)
		owed -= float64(width)
		from := first + random.Uint64N(end-first)
		inside := min(width, end-from)
		add(from, from+inside)
		add(first, first+width-inside)
	}
}

func (p *sampler) Next() (Call, bool) {
	i := p.started
	switch {
	case len(p.ready) > 0:
		i, p.ready = p.ready[0], p.ready[1:]
	case i == len(p.windows):
		return Call{}, false
	default:
		p.started++
	}
	w := &p.windows[i]
	return Call{Cursor: p.line.cursor(w.from()), Count: w.count, part: i}, true
}

func (p *sampler) Take(call Call, cursor string, names reply.Reader) (reply.Reader, error) {
	w := &p.windows[call.part]
	to, err := p.line.advance(w.from(), cursor, p.longest)
	if err != nil {
		return nil, err
	}
	p.hasMoved = p.hasMoved || cursor != "0"
	switch {
	case w.stage == trimming:
		names = without(w.lastPage, names, 1)
		if len(names) > 0 {
			w.stage, w.lastPage = confirming, names
			p.ready = append(p.ready, call.part)
			return nil, nil
		}
	case w.stage == confirming && to >= w.end:
		names = without(w.lastPage, without(slices.Clone(w.lastPage), names, 1), 1)
	case w.stage == confirming: // It stopped short, so it proves nothing.
		names = w.lastPage
	case to < w.end:
		w.at, w.count = to, min(w.count*2, p.mostCount)
		p.ready = append(p.ready, call.part)
		return names, nil
	case to > w.end && len(names) > 0:
		w.stage, w.lastPage = trimming, slices.Clone(names)
		p.ready = append(p.ready, call.part)
		return nil, nil
	}
	w.lastPage = nil
	p.done++
	if p.done == len(p.windows) && !p.hasMoved {
		return nil, ErrUntrusted
	}
	return names, nil
}

func (p *sampler) Share() float64 { return float64(p.done) / float64(len(p.windows)) }
