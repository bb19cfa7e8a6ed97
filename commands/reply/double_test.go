package reply

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDoublesAreSpelledAsInRedis(t *testing.T) {
	for f, want := range map[float64]string{ // From ZSCORE in Redis 8.8.
		1e15: "1000000000000000", 1 << 62: "4611686018427387904", 5e18: "5e+18", 1e21: "1e+21",
		1e23: "99999999999999990000000", 1234567.5: "1234567.5", 0.00001: "0.00001", 1.234e-6: "1.234e-6", 1e-320: "1e-320",
	} {
		if got := string(AppendDouble(nil, f)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDoublesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		f := math.Float64frombits(random.Uint64())
		text := string(AppendDouble(nil, f))
		if back, err := strconv.ParseFloat(text, 64); err != nil || back != f && !math.IsNaN(f) {
			t.Fatalf("%v was spelled %s", f, text)
		}
	}
}
