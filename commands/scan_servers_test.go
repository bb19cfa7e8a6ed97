package commands_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine"
	"scansh/engine/dict"
)

// A scanServer is either side of a comparison. In its methods, the key "" stands for the keyspace.
type scanServer interface {
	Do(words ...string) reply.Reader
	// settledSize lets any resize end, and returns the number of buckets, or 0 if there are none.
	settledSize(key string) int
}

type embeddedServer struct{ *commands.Session }

func newEmbedded(t *testing.T, model dict.Model, seed string) embeddedServer {
	t.Helper()
	parsed, err := dict.ParseSeed(seed)
	if err != nil {
		t.Fatal(err)
	}
	e := engine.New(parsed, time.Now)
	e.SetModel(model)
	return embeddedServer{commands.NewSession(e)}
}

func (s embeddedServer) Do(words ...string) reply.Reader {
	var out reply.Buffer
	s.Session.Do(argv.Words(words...), &out)
	return out.Reader()
}

func (s embeddedServer) settledSize(key string) int {
	k := s.Engine.DB(s.DB()).Peek([]byte(key))
	scope := engine.Scope{DB: s.DB()}
	if key != "" {
		scope.Key, scope.Type = key, max(k.Type(), engine.Hash)
	}
	if view := s.Engine.View(scope); view.Len() > 0 {
		return view.Shape().Size
	}
	return 0
}

// A pinnedServer is a real server whose hash key is known.
type pinnedServer struct {
	*redistest.Client
	model dict.Model
}

func newPinned(t *testing.T, model dict.Model) pinnedServer {
	t.Helper()
	return pinnedServer{redistest.StartProgramPinned(t, model.String()+"-server", "--hz", "500").Dial(t), model}
}

// forEachModel runs a test once for Redis and once for Valkey.
func forEachModel(t *testing.T, test func(t *testing.T, model dict.Model)) {
	for _, model := range []dict.Model{dict.Redis, dict.Valkey} {
		t.Run(model.String(), func(t *testing.T) { test(t, model) })
	}
}

var (
	tableSizes = regexp.MustCompile(`table size: (\d+)`)
	selectedDB = regexp.MustCompile(` db=(\d+)`)
)

func (s pinnedServer) settledSize(key string) int {
	for {
		stats := s.tableStats(key)
		if strings.Contains(stats, "rehashing target") {
			s.lookUpMany(key)
			continue
		}
		// A keyspace that has just ended one resize may start another.
		if key != "" || stats == s.tableStats(key) {
			if match := tableSizes.FindStringSubmatch(stats); match != nil {
				size, _ := strconv.Atoi(match[1])
				return size / s.model.BucketRoom()
			}
			return 0
		}
	}
}

func (s pinnedServer) tableStats(key string) string {
	if key != "" {
		return s.Text("DEBUG", "HTSTATS-KEY", key)
	}
	// Redis's timer falls due during the sleep, so its idle work runs before the next command.
	s.Do("DEBUG", "SLEEP", "0.003")
	stats := s.Text("DEBUG", "HTSTATS", selectedDB.FindStringSubmatch(s.Text("CLIENT", "INFO"))[1])
	keyspace, _, _ := strings.Cut(stats, "[Expires HT]")
	return keyspace
}

// lookUpMany moves a resize along: each lookup moves a bucket.
func (s pinnedServer) lookUpMany(key string) {
	command := "EXISTS"
	if key != "" {
		command = map[string]string{"hash": "HMGET", "set": "SMISMEMBER", "zset": "ZMSCORE"}[s.Text("TYPE", key)]
	}
	s.Do(append([]string{command, key}, slices.Repeat([]string{"absent"}, 1000)...)...)
}

var (
	wordPattern  = regexp.MustCompile(`"(\\.|[^"\\])*"|\S+`)
	rangePattern = regexp.MustCompile(`^(\d+)\.\.(\d+)$`)
)

// expandWords splits a line into words, which may be quoted as in Go. The words after a range such as
// 1..3 are repeated for each number in it, with the number in place of #. LONG is 65 bytes.
func expandWords(line string) []string {
	words := wordPattern.FindAllString(strings.ReplaceAll(line, "LONG", strings.Repeat("x", 65)), -1)
	for i, word := range words {
		if word[0] == '"' {
			words[i], _ = strconv.Unquote(word)
		}
	}
	at := slices.IndexFunc(words, rangePattern.MatchString)
	if at < 0 {
		return words
	}
	bounds, expanded := rangePattern.FindStringSubmatch(words[at]), slices.Clone(words[:at])
	first, _ := strconv.Atoi(bounds[1])
	last, _ := strconv.Atoi(bounds[2])
	for n := first; n <= last; n++ {
		for _, word := range words[at+1:] {
			expanded = append(expanded, strings.ReplaceAll(word, "#", strconv.Itoa(n)))
		}
	}
	return expanded
}

// A scanCall is the words of a cursor command.
type scanCall []string

func (c scanCall) key() string {
	if c.cursorAt() == 1 || len(c) < 2 {
		return ""
	}
	return c[1]
}

func (c scanCall) cursorAt() int { return len(c[0]) - len("CAN") }

// page makes the call, and returns the cursor and then the elements. Order within a bucket is not
// promised, so the elements of a table are sorted.
func (c scanCall) page(s scanServer, hasTable bool) []string {
	answer := s.Do(c...)
	texts := redistest.Strings(answer)
	if answer.IsError() {
		return texts
	}
	width := 1
	omitsValues := func(word string) bool {
		return strings.EqualFold(word, "NOVALUES") || strings.EqualFold(word, "NOSCORES")
	}
	if (c[0] == "ZSCAN" || c[0] == "HSCAN") && !slices.ContainsFunc(c, omitsValues) {
		width = 2
	}
	var elements []string
	for element := range slices.Chunk(texts[1:], width) {
		for i, text := range element {
			if quoted := strconv.Quote(text); text == "" || quoted[1:len(quoted)-1] != text {
				element[i] = quoted
			}
		}
		elements = append(elements, strings.Join(element, "="))
	}
	if hasTable {
		slices.Sort(elements)
	}
	return append(texts[:1], elements...)
}

// walk follows the cursor until it is 0, and returns each page as a line.
func (c scanCall) walk(s scanServer, hasTable bool) (pages []string) {
	for c = slices.Clone(c); ; {
		page := c.page(s, hasTable)
		pages = append(pages, strings.Join(page, " "))
		if next, _ := strconv.ParseUint(page[0], 10, 64); next == 0 {
			return pages
		}
		c[c.cursorAt()] = page[0]
	}
}
