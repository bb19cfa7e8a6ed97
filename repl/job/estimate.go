package job

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"scansh/repl/backend"
	"scansh/repl/backend/stretch"
	"scansh/repl/output/prose"
)

// DefineSample adds --sample, which sets a share from 0 to 1.
func DefineSample(options *pflag.FlagSet, share *float64) {
	options.Func("sample", "estimate from a `SHARE` of the keys, such as 1%", func(text string) error {
		number, isPercent := strings.CutSuffix(text, "%")
		n, err := strconv.ParseFloat(number, 64)
		if isShare := n >= 0.0001 && n <= 100; err != nil || !isPercent || !isShare {
			return errors.New("give a share from 0.0001% to 100%, such as 1%")
		}
		*share = n / 100
		return nil
	})
}

// sampleSeed is a variable so that a test can draw the same samples each time.
var sampleSeed = rand.Uint64

// A keySample is the sample that a finder takes. The zero value is all keys.
type keySample struct {
	stretch.Sample

	// A slot's window may be narrower than a bucket, whose keys are then taken or left together.
	// That adds to the variance.
	inSlots        bool
	names, clumped int
}

// trySample does work on a share of the keys. If no fair sample can be had, it says why, and does
// the work again on all of them.
func (f *finder) trySample(share float64, work func() error) error {
	if share == 0 || share == 1 {
		return work()
	}
	reason := errors.New("only keys are sampled, and not what is in one")
	if f.selection.In == nil {
		about := f.session.Backend.About()
		mayBeInSlots := about.SlotInCursor || about.Cluster && about.Software == ""
		f.sample = keySample{Sample: stretch.Sample{Share: share, Seed: sampleSeed()}, inSlots: mayBeInSlots}
		switch err := work(); {
		case errors.Is(err, stretch.ErrTooFew):
			reason = stretch.ErrTooFew
		case errors.Is(err, stretch.ErrUntrusted):
			reason = stretch.ErrUntrusted
		default:
			return err
		}
	}
	f.session.Out.Note("No sample: " + reason.Error() + ". Counting exactly.")
	f.sample, f.seen, f.found = keySample{}, 0, 0
	return work()
}

func (s *keySample) notePage(page *backend.Page) {
	const fullestBucket = 7 // on average, in Valkey
	s.names += page.Len
	if s.inSlots {
		s.clumped += min(page.Len*(page.Len-1), fullestBucket*fullestBucket)
	}
}

// estimate judges how many keys there are, if the sample had so many. The interval is Wilson's: all
// the totals from which this sample would be no surprise.
func (s *keySample) estimate(found int) *prose.Estimate {
	if s.Share == 0 {
		return &prose.Estimate{Estimate: found, Low: found, High: found, Share: 1}
	}
	const z = 1.96
	n := float64(found)
	variance := (1 - s.Share) * (1 + float64(s.clumped)/float64(max(s.names, 1))) // for each key expected
	middle := n + z*z*variance/2
	margin := z * math.Sqrt(variance*n+z*z*variance*variance/4)
	return &prose.Estimate{
		Estimate: int(math.Round(n / s.Share)),
		Low:      max(found, int((middle-margin)/s.Share)),
		High:     int(math.Ceil((middle + margin) / s.Share)),
		Share:    s.Share,
	}
}
