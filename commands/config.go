package commands

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"scansh/engine"
	"scansh/engine/glob"
)

var configCommands = []Command{
	{
		Name: "CONFIG GET", Arity: -3, Syntax: "parameter [parameter ...]", Flags: Pairs, run: configGet, vet: configGet,
		Summary: "Read maxmemory and the encoding limits, by name or glob.",
		Example: "CONFIG GET set-max-*",
	},
	{
		Name: "CONFIG SET", Arity: -4, Syntax: "parameter value [parameter value ...]", run: configSet,
		vet:     func(c *call) { parametersToSet(c) },
		Summary: "Change maxmemory, or the size at which a collection gets a table.",
		Example: "CONFIG SET set-max-listpack-entries 4\nSADD tags a b c d e\nOBJECT ENCODING tags",
	},
}

// A parameter is a setting of the engine under one of Redis's names.
type parameter struct {
	name     string
	value    *int64
	hasUnits bool
}

func parameters(e *engine.Engine) []parameter {
	limits := &e.Limits
	return []parameter{
		{"hash-max-listpack-entries", &limits.Hash.Entries, false},
		{"hash-max-listpack-value", &limits.Hash.Value, true},
		{"hash-max-ziplist-entries", &limits.Hash.Entries, false},
		{"hash-max-ziplist-value", &limits.Hash.Value, true},
		{"maxmemory", &e.MaxMemory, true},
		{"set-max-intset-entries", &limits.IntsetEntries, false},
		{"set-max-listpack-entries", &limits.Set.Entries, false},
		{"set-max-listpack-value", &limits.Set.Value, false},
		{"zset-max-listpack-entries", &limits.SortedSet.Entries, false},
		{"zset-max-listpack-value", &limits.SortedSet.Value, true},
		{"zset-max-ziplist-entries", &limits.SortedSet.Entries, false},
		{"zset-max-ziplist-value", &limits.SortedSet.Value, true},
	}
}

// Parameters returns the names that CONFIG GET and CONFIG SET know.
func Parameters() []string {
	var names []string
	for _, p := range parameters(&engine.Engine{}) {
		names = append(names, p.name)
	}
	return names
}

func configGet(c *call) {
	var found []parameter
	for _, word := range c.args[2:] {
		for _, p := range matchingParameters(c.Engine, word) {
			if !slices.ContainsFunc(found, func(other parameter) bool { return strings.EqualFold(other.name, p.name) }) {
				found = append(found, p)
			}
		}
	}
	c.out.Map(len(found))
	for _, p := range found {
		c.out.BulkString(p.name)
		c.out.BulkString(strconv.FormatInt(*p.value, 10))
	}
}

// matchingParameters fails if a name or glob fits only parameters that the engine lacks.
func matchingParameters(e *engine.Engine, word []byte) (found []parameter) {
	pattern, isGlob := bytes.ToLower(word), bytes.ContainsAny(word, "*?[")
	fits := func(name string) bool { return name == string(pattern) || isGlob && glob.Match(pattern, []byte(name)) }
	for _, p := range parameters(e) {
		if fits(p.name) {
			if !isGlob {
				p.name = string(word)
			}
			found = append(found, p)
		}
	}
	if found == nil {
		refuseRedisParameter(fits)
	}
	return found
}

func refuseRedisParameter(fits func(name string) bool) {
	for name := range strings.FieldsSeq(redisParameters) {
		if fits(name) {
			fail(needsServer("the parameter " + name))
		}
	}
}

func parametersToSet(c *call) (chosen []parameter) {
	if len(c.args)%2 != 0 {
		fail(errSyntax)
	}
	for i := 2; i < len(c.args); i += 2 {
		p := parameterNamed(c.Engine, c.args[i])
		if slices.Contains(chosen, p) {
			refuseSetting(string(c.args[i]), "duplicate parameter")
		}
		chosen = append(chosen, p)
	}
	return chosen
}

func configSet(c *call) {
	chosen := parametersToSet(c)
	values := make([]int64, len(chosen))
	for i, p := range chosen {
		values[i] = p.parse(c.args[3+2*i])
	}
	for i, p := range chosen {
		*p.value = values[i]
	}
	c.ok()
}

func parameterNamed(e *engine.Engine, word []byte) parameter {
	fits := func(name string) bool { return Is(word, strings.ToUpper(name)) }
	all := parameters(e)
	at := slices.IndexFunc(all, func(p parameter) bool { return fits(p.name) })
	if at < 0 {
		refuseRedisParameter(fits)
		failf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", cString(word))
	}
	return all[at]
}

func refuseSetting(name, why string) {
	failf("ERR CONFIG SET failed (possibly related to argument '%s') - %s", name, why)
}

func (p parameter) parse(word []byte) int64 {
	n, ok := engine.ParseInt(word)
	if p.hasUnits {
		var size uint64
		size, ok = parseSize(string(word))
		if !ok {
			refuseSetting(p.name, "argument must be a memory value")
		}
		n = int64(size)
		if p.name == "maxmemory" {
			n = int64(min(size, math.MaxInt64))
		}
	}
	switch {
	case !ok:
		refuseSetting(p.name, "argument couldn't be parsed into an integer")
	case n < 0:
		refuseSetting(p.name, "argument must be between 0 and 9223372036854775807 inclusive")
	}
	return n
}

// parseSize reads a number of bytes, such as 100mb. As in Redis, the digits may be missing.
func parseSize(text string) (size uint64, ok bool) {
	units := map[string]uint64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}
	suffix := strings.TrimLeft(text, "0123456789")
	unit, ok := units[strings.ToLower(suffix)]
	size, _ = strconv.ParseUint(strings.TrimSuffix(text, suffix), 10, 64)
	if ok && size > math.MaxUint64/unit {
		return math.MaxUint64, true
	}
	return size * unit, ok
}

// ParseMemory reads a size as CONFIG SET maxmemory does, and also knows KiB, MiB and GiB.
func ParseMemory(word []byte) (size int64, ok bool) {
	text := strings.NewReplacer("kib", "kb", "mib", "mb", "gib", "gb").Replace(strings.ToLower(string(word)))
	n, ok := parseSize(text)
	return int64(min(n, math.MaxInt64)), ok && strings.ContainsAny(text, "0123456789")
}
