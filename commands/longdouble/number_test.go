package longdouble

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSumsMatchBigFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var (
			sum   Number
			texts []string
		)
		model := new(big.Float).SetPrec(precision)
		for range 2 {
			f := random.NormFloat64() * math.Pow10(random.IntN(42)-20)
			if random.IntN(4) == 0 { // Few bits make for ties.
				f = math.Ldexp(float64(random.IntN(17)-8), -random.IntN(70))
			}
			text := fmt.Sprintf([]string{"%.*f", "%.*e", "%.*x"}[random.IntN(3)], random.IntN(21), f)
			exact, _ := new(big.Rat).SetString(text)
			model.Add(model, new(big.Float).SetPrec(precision).SetRat(exact))
			n, _ := Parse([]byte(text))
			sum, _ = sum.Add(n)
			texts = append(texts, text)
		}
		want := strings.TrimSuffix(strings.TrimRight(model.Text('f', 17), "0"), ".")
		if got := string(sum.Append(nil)); got != want && (got != "0" || want != "-0") {
			t.Fatalf("%q: got %s, want %s", texts, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", " 1", "1 ", "1.2.3", "nan", "1_0", "0b1", "1p2", "1e4933", "1e-5000", "1e-999999999", strings.Repeat("0", 5120) + "1e0",
	} {
		if n, ok := Parse([]byte(text)); ok {
			t.Errorf("%.20q was read as %v", text, n)
		}
	}
}
