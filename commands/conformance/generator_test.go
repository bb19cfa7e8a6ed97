package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"scansh/commands"
	"scansh/engine"
)

// A climate is the kind of data that one round of a test works on.
type climate int

const (
	compact climate = iota // nothing gets a table, so even the order of replies is certain
	cramped                // the encoding limits are low, and change
	bulky                  // values and collections pass the default limits
	climates
)

// A generator makes calls from the syntax in the command table, and now and then spoils one.
type generator struct {
	*rand.Rand
	climate climate
	table   []*commands.Command
	command *commands.Command
	epoch   int // the milliseconds around which stream IDs lie; they creep up
}

var (
	keysByType = map[engine.Type][]string{
		engine.String:    {"a", "b", "", "a-name-that-leaves-little-room-for-text"},
		engine.Hash:      {"h1", "h2"},
		engine.Set:       {"s1", "s2", "s3"},
		engine.SortedSet: {"z1", "z2", "z3"},
		engine.List:      {"l1", "l2"},
		engine.Stream:    {"x1", "x2"},
	}
	edgeIntegers = strings.Fields(`0 -1 127 128 -4097 32768 8388608 2147483647 2147483648 -2147483649 4611686018427387904
		9223372036854775807 -9223372036854775807 -9223372036854775808 9223372036854775808 9223372036854776
		-9223372036854776 -0 +1 01 1.0 x`)
	edgeFloats = append(strings.Fields(`inf -inf +inf Infinity nan -nan -0 0.0 -0.0 .5 5. . 1e 1e3 1E-3 +1.5 0x10 0x1.8p1 0x 1_0
		1e308 -1e308 1e309 5e-324 1e-400 0e999 1e23 1e4932 1e4933 1e-4940 1e-5000 1e-999999999 1e999999999 0.1 1.1 9007199254740993 0b1 1p2 --1 infx
		3.0e-17 0.000000000000000015 123456789012345678901234567890 18446744073709551615`), "", " 1", "1 ")
	oddWords = []string{"", " ", "é", "\xff\xfe", "line\r\nbreak", "nul\x00byte", "(", "[", "-", "+", "*"}
)

func allKeys() (keys []string) {
	for _, t := range engine.Types() {
		keys = append(keys, keysByType[t]...)
	}
	return keys
}

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), table: dataCommands()}
}

func (g *generator) oneIn(n int) bool             { return g.IntN(n) == 0 }
func (g *generator) oneOf(words ...string) string { return words[g.IntN(len(words))] }
func (g *generator) between(low, high int) string { return strconv.Itoa(low + g.IntN(high-low+1)) }

// keepTo has most calls from now on be for these types.
func (g *generator) keepTo(types ...engine.Type) {
	g.table = slices.DeleteFunc(g.table, func(c *commands.Command) bool { return !slices.Contains(types, c.Type) })
}

// next returns a call. Adding is favoured over emptying, or most calls would meet missing keys.
func (g *generator) next() []string {
	for {
		g.command = g.table[g.IntN(len(g.table))]
		if g.oneIn(5) {
			g.command = commands.Lookup([]byte(g.oneOf("SET", "HSET", "SADD", "SADD", "ZADD", "ZADD", "RPUSH", "LPUSH", "HSET", "XADD", "EXEC")))
		}
		if rare := isOneOf(g.command.Name, "FLUSHALL FLUSHDB SWAPDB SELECT"); !rare || g.oneIn(8) {
			break
		}
	}
	spaced := strings.NewReplacer("[", " [ ", "]", " ] ", "(", " ( ", ")", " ) ", "|", " | ").Replace(g.command.Syntax)
	words := append(strings.Fields(g.command.Name), g.expand(strings.Fields(spaced))...)
	if g.command.Name == "XREAD" {
		words = g.matchIDs(words)
	}
	g.fillCount(words)
	if g.command.Name == "ZADD" && words[1] == "z3" { // Ranges of names are meant for equal scores.
		for i := len(words) - 2; i > 1 && strings.ContainsAny(words[i], "0123456789"); i -= 2 {
			words[i] = "0"
		}
	}
	for g.oneIn(10) {
		words = g.spoil(words)
	}
	return words
}

// expand returns words for one of the alternatives in some syntax.
func (g *generator) expand(syntax []string) (words []string) {
	var alternatives [][]string
	for start, i := 0, 0; i <= len(syntax); i++ {
		if i == len(syntax) || syntax[i] == "|" {
			alternatives, start = append(alternatives, syntax[start:i]), i+1
		} else {
			i += groupLen(syntax[i:]) - 1
		}
	}
	for rest := alternatives[g.IntN(len(alternatives))]; len(rest) > 0; rest = rest[groupLen(rest):] {
		switch token := rest[0]; {
		case token == "(" || token == "[":
			inner := rest[1 : groupLen(rest)-1]
			for range g.times(token, inner) {
				words = append(words, g.expand(inner)...)
			}
		case token == "...":
		case token == strings.ToUpper(token):
			words = append(words, g.oneOf(token, strings.ToLower(token)))
		default:
			words = append(words, g.fill(token))
		}
	}
	return words
}

func groupLen(syntax []string) int {
	for i, depth := 0, 0; ; i++ {
		switch syntax[i] {
		case "[", "(":
			depth++
		case "]", ")":
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
}

func (g *generator) times(bracket string, inner []string) int {
	switch {
	case bracket == "(":
		return 1
	case inner[len(inner)-1] != "...":
		return g.IntN(5) / 3
	case inner[0] == "key" || inner[0] == "weight" || inner[0] == "parameter":
		return g.IntN(3)
	case g.climate == bulky && g.oneIn(4):
		return g.IntN(700)
	}
	return g.IntN(5)
}

// fillCount replaces numkeys or numfields with the right number.
func (g *generator) fillCount(words []string) {
	if at := slices.Index(words, "numfields"); at >= 0 {
		words[at] = strconv.Itoa(len(words) - at - 1)
		if g.command.Name == "HSETEX" {
			words[at] = strconv.Itoa((len(words) - at - 1) / 2)
		}
	}
	if at := slices.Index(words, "numkeys"); at >= 0 {
		n := 0
		for at+n+1 < len(words) && slices.Contains(allKeys(), words[at+n+1]) {
			n++
		}
		words[at] = strconv.Itoa(n)
	}
}

func (g *generator) spoil(words []string) []string {
	if len(words) == 1 {
		return append(words, g.text())
	}
	at, other := 1+g.IntN(len(words)-1), 1+g.IntN(len(words)-1)
	switch g.IntN(8) {
	case 0:
		return slices.Delete(words, at, at+1)
	case 1:
		return words[:at]
	case 2:
		return append(words, words[at:min(at+2, len(words))]...)
	case 3:
		words[at], words[other] = words[other], words[at]
	case 4:
		return append(words, g.oneOf(strings.Fields("NX XX GT LT GET REV BYSCORE BYLEX WITHSCORES KEEPTTL PERSIST FIELDS FNX EX ~ 1")...))
	case 5:
		words[0] = g.oneOf(strings.ToLower(words[0]), words[0]+"ZZ", g.table[g.IntN(len(g.table))].Name)
	default:
		words[at] = g.oneOf(g.oneOf(edgeIntegers...), g.oneOf(edgeFloats...), g.text())
	}
	return words
}

// fill returns a word for a placeholder.
func (g *generator) fill(placeholder string) string {
	if word, ok := g.overlayWord(placeholder); ok {
		return word
	}
	name := g.command.Name
	if g.command.Type == engine.Stream && isOneOf(placeholder, "id start end") {
		return g.streamID(placeholder != "id")
	}
	switch placeholder {
	case "numkeys", "numfields":
		return placeholder
	case "key", "newkey", "source", "destination":
		return g.key()
	case "field", "member", "element", "pivot", "value", "old", "message":
		if name == "CONFIG SET" {
			return g.oneOf(g.between(0, 6), g.between(0, 12), g.between(20, 600), g.oneOf("1kb", "2K", "b", "", "-1", "1.5", "1tb"))
		}
		return g.text()
	case "score", "weight":
		return g.float()
	case "min", "max", "start", "stop":
		return g.bound()
	case "increment":
		if strings.HasSuffix(name, "FLOAT") || name == "ZINCRBY" {
			return g.float()
		}
	case "count", "limit", "length", "offset":
		if !g.oneIn(4) {
			return g.between(0, 6)
		}
	case "seconds", "milliseconds":
		return g.oneOf("1", "1", "1", g.integer())
	case "unix-seconds":
		return g.oneOf(g.between(2e9, 2e9+3)+"0", g.between(2e9, 2e9+3)+"0", g.integer())
	case "unix-milliseconds":
		return g.oneOf(g.between(2e9, 2e9+3)+"0000", g.between(2e9, 2e9+3)+g.between(1000, 9999), g.integer())
	case "db", "db1", "db2":
		return g.oneOf("0", "0", "0", "1", "15", "16", g.oneOf(edgeIntegers...))
	case "cursor":
		return "0"
	case "pattern":
		return g.oneOf("*", "?", "[a-m]*", "*1", "[^s]?", "", `\a`)
	case "type":
		return g.oneOf(engine.Types()[g.IntN(len(engine.Types()))].String(), "HASH", "none")
	case "parameter":
		return g.oneOf(g.oneOf(commands.Parameters()...), g.oneOf(commands.Parameters()...), g.oneOf("[hz][as]*-max-*", "SET-MAX-INTSET-ENTRIES", "none"))
	case "prefix":
		return g.oneOf("key", "p")
	}
	return g.integer()
}

func (g *generator) key() string {
	t := g.command.Type
	if t == engine.SortedSet && strings.Contains(g.command.Syntax, "numkeys") && g.oneIn(4) {
		t = engine.Set
	}
	if t == engine.None || g.oneIn(25) {
		return g.oneOf(allKeys()...)
	}
	return g.oneOf(keysByType[t]...)
}

func (g *generator) integer() string {
	switch {
	case g.oneIn(8):
		return g.oneOf(edgeIntegers...)
	case g.climate == bulky && g.oneIn(2):
		return g.between(-900, 900)
	}
	return g.between(-6, 8)
}

func (g *generator) float() string {
	switch g.IntN(12) {
	case 0:
		if g.climate != bulky || g.oneIn(100) { // Or no long ZADD would ever succeed.
			return g.oneOf(edgeFloats...)
		}
	case 1:
		return fmt.Sprint(g.NormFloat64() * math.Pow10(g.IntN(50)-25))
	case 2, 3, 4:
		return g.between(-9, 9) + "." + g.between(0, 99)
	}
	return g.between(-3, 6)
}

func (g *generator) bound() string {
	name := g.command.Name
	switch open := strings.Contains(g.command.Syntax, "BYLEX"); {
	case strings.Contains(name, "LEX") || open && g.oneIn(4):
		return g.oneOf("-", "+", "["+g.text(), "("+g.text())
	case strings.Contains(name, "SCORE") || name == "ZCOUNT" || open && g.oneIn(4):
		return g.oneOf("", "", "(") + g.oneOf(g.float(), g.float(), g.oneOf("-inf", "+inf"))
	}
	return g.integer()
}

// streamID returns an ID, or with isEnd one end of a range of them.
func (g *generator) streamID(isEnd bool) string {
	const greatest = "18446744073709551615"
	if g.command.Name == "XADD" {
		g.epoch += g.IntN(2)
	}
	ms := g.between(max(0, g.epoch-6), g.epoch+1)
	if g.command.Name == "XADD" && !g.oneIn(4) {
		ms = strconv.Itoa(g.epoch)
	}
	id := ms + g.oneOf("", "-0", "-1", "-2", "-"+g.between(0, 3))
	switch {
	case g.oneIn(25):
		return g.oneOf("0", "0-0", "0-*", "-", "+", "$", ">", "(", "(-", "1-", "-1", " 1-+01", "1-1-1", "(0-0", ms+"-"+greatest,
			g.oneOf(greatest, greatest+"-"+greatest, "("+greatest+"-"+greatest, greatest+"0"))
	case isEnd:
		return g.oneOf("-", "+", id, "("+id)
	case g.command.Name == "XADD":
		return g.oneOf(id, ms+"-*")
	case g.command.Name == "XREAD":
		return g.oneOf(id, id, "0", "$", "+")
	}
	return id
}

// matchIDs gives a call of XREAD as many IDs as it has keys.
func (g *generator) matchIDs(words []string) []string {
	first := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "STREAMS") }) + 1
	end := first
	for slices.Contains(allKeys(), words[end]) {
		end++
	}
	words = words[:end]
	for range end - first {
		words = append(words, g.streamID(false))
	}
	return words
}

func (g *generator) text() string {
	switch n := g.IntN(40); {
	case n == 0:
		return g.oneOf(oddWords...)
	case n == 1:
		return g.oneOf(edgeIntegers...)
	case n == 2:
		return g.float()
	case n == 3 && g.climate != bulky:
		return strings.Repeat("x", g.IntN(45))
	case n == 3 && g.oneIn(5):
		return strings.Repeat("x", []int{62, 122, 2000, 4094, 8180, 8190}[g.IntN(6)]+g.IntN(6))
	case n < 20 && g.climate == bulky:
		return g.oneOf("", "m") + g.between(0, 999)
	case n < 24:
		return g.between(-2, 7)
	}
	return g.oneOf("a", "b", "c", "d", "e", "ab")
}
