package benchmark

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An input writes a script, the same for each of the programs being compared.
type input func(*script)

type script struct {
	*bufio.Writer
	*rand.Rand
	frames bool // write RESP, not lines
}

func (s *script) command(words ...string) {
	if !s.frames {
		s.WriteString(strings.Join(words, " ") + "\n")
		return
	}
	fmt.Fprintf(s, "*%d\r\n", len(words))
	for _, word := range words {
		fmt.Fprintf(s, "$%d\r\n%s\r\n", len(word), word)
	}
}

// write returns the path of a file that holds the input.
func (in input) write(b *testing.B) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "input.redis"))
	must(b, err)
	s := &script{Writer: bufio.NewWriter(file), Rand: rand.New(rand.NewPCG(1, 2))}
	in(s)
	must(b, s.Flush())
	must(b, file.Close())
	return file.Name()
}

// name returns the ith of a series of distinct names, in the shape that -shape asks for.
func name(prefix string, i int) string {
	mixed := uint64(i+1) * 0x9e3779b97f4a7c15
	switch *shape {
	case "uuid":
		return fmt.Sprintf("%s:%08x-%04x-4%03x-a%03x-%012x", prefix, mixed>>32, mixed>>16&0xffff, mixed>>4&0xfff, mixed>>20&0xfff, i)
	case "path":
		return fmt.Sprintf("%s:/srv/%s%d", prefix, strings.Repeat("dir/", int(mixed>>60)), i)
	}
	return fmt.Sprintf("%s:%d", prefix, i)
}

func value(i int) string { return fmt.Sprint("value:", i) }

func sets(options ...string) input {
	return func(s *script) {
		for i := range *keys {
			s.command(append([]string{"SET", name("user", i), value(i)}, options...)...)
		}
	}
}

func asFrames(in input) input {
	return func(s *script) {
		s.frames = true
		in(s)
	}
}

// thenEach follows an input with a command for every key, in random order.
func thenEach(in input, command string) input {
	return func(s *script) {
		in(s)
		for _, i := range s.Perm(*keys) {
			s.command(command, name("user", i))
		}
	}
}

// A collectionType says how to fill and read one type of key.
type collectionType struct {
	name, add string
	element   func(s *script, i int) []string
	read      []string // the words after the key
	readWith  string
}

var collectionTypes = []collectionType{
	{"hash", "HSET", func(_ *script, i int) []string { return []string{name("field", i), value(i)} }, nil, "HGETALL"},
	{"set", "SADD", func(_ *script, i int) []string { return []string{name("member", i)} }, nil, "SMEMBERS"},
	{"zset", "ZADD", func(s *script, i int) []string {
		return []string{fmt.Sprint(s.IntN(1e7)), name("member", i)}
	}, []string{"0", "-1", "WITHSCORES"}, "ZRANGE"},
	{"list", "RPUSH", func(_ *script, i int) []string { return []string{name("item", i)} }, []string{"0", "-1"}, "LRANGE"},
}

// tiedScores is a sorted set in which a hundred scores are shared by all members.
var tiedScores = collectionType{"zset", "ZADD", func(s *script, i int) []string {
	return []string{fmt.Sprint(s.IntN(100)), name("member", i)}
}, []string{"0", "-1", "WITHSCORES"}, "ZRANGE"}

func (t collectionType) readAll(key string) []string {
	return append([]string{t.readWith, key}, t.read...)
}

func (t collectionType) oneLarge(s *script) {
	for i := range *keys {
		s.command(append([]string{t.add, "large"}, t.element(s, i)...)...)
	}
}

func (t collectionType) manySmall(s *script) {
	const size = 10
	for i := range *keys / size {
		words := []string{t.add, name("user", i)}
		for j := range size {
			words = append(words, t.element(s, i*size+j)...)
		}
		s.command(words...)
	}
}

// mixed is n commands on all types, with a few busy keys, many quiet ones, and values up to 2 KiB.
func mixed(n int) input {
	return func(s *script) {
		skewed := func(limit int) int { return s.IntN(1 + s.IntN(1+s.IntN(limit))) }
		for range n {
			id := skewed(max(1, n/5))
			key := func(kind string) string { return name(kind+strings.Repeat(":part", id%16), id) }
			text, member := strings.Repeat("v", 1+skewed(1+skewed(2048))), name("m", skewed(500))
			s.command([][]string{
				{"SET", key("string"), text},
				{"SET", key("string"), text, "EX", "86400"},
				{"GET", key("string")},
				{"APPEND", key("string"), text},
				{"DEL", key("string")},
				{"INCR", key("counter")},
				{"HSET", key("hash"), member, text},
				{"HGET", key("hash"), member},
				{"SADD", key("set"), member},
				{"SISMEMBER", key("set"), member},
				{"ZADD", key("zset"), fmt.Sprint(s.IntN(1000)), member},
				{"ZRANGE", key("zset"), "0", "4"},
				{"RPUSH", key("list"), text},
				{"RPUSH", key("list"), member},
				{"LPOP", key("list")},
			}[s.IntN(15)]...)
		}
	}
}

// sample reads back a hundred of the keys, whose replies --pipe does not show.
func sample(read func(key string) []string, outOf int) input {
	return func(s *script) {
		s.command("DBSIZE")
		for range 100 {
			s.command(read(name("user", s.IntN(outOf)))...)
		}
	}
}
