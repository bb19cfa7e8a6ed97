package dict

import (
	"strings"
	"testing"
)

func TestSumMatchesRedis(t *testing.T) {
	for name, want := range map[string]uint64{
		"":                 0x58a5b1e4e2658745,
		"mkey1":            0x74e07f3014c4f5a6,
		"user:1000":        0x0313d7e08350c26a,
		"0123456789abcdef": 0x41b9bf83d90c4f04,
	} {
		if got := DefaultSeed.Sum([]byte(name)); got != want {
			t.Errorf("Sum(%q) = %016x, want %016x", name, got, want)
		}
	}
}

func TestParseSeed(t *testing.T) {
	for text, want := range map[string]Seed{
		"18":                           DefaultSeed,
		"valkey:abc":                   Seed([]byte("\xba\x78\x16\xbf\x8f\x01\xcf\xea\x41\x41\x40\xde\x5d\xae\x22\x23")),
		"0":                            {},
		"aBc":                          {14: 0x0a, 15: 0xbc},
		"f1" + strings.Repeat("0", 30): {0: 0xf1},
	} {
		got, err := ParseSeed(text)
		if again, _ := ParseSeed(got.String()); err != nil || got != want || again != want {
			t.Errorf("ParseSeed(%q) = %v, %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0x18", "-1", " 18", "g", "valkey", "valkey:", strings.Repeat("1", 33)} {
		if seed, err := ParseSeed(text); err == nil {
			t.Errorf("ParseSeed(%q) = %v, want an error", text, seed)
		}
	}
	first, _ := ParseSeed("random")
	if second, err := ParseSeed("RANDOM"); err != nil || first == second {
		t.Errorf("two random seeds are %v and %v, %v", first, second, err)
	}
}
