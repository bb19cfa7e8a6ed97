package conformance

import (
	"fmt"
	"math/rand/v2"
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
)

// A serverCommand is what COMMAND says of a command or subcommand.
type serverCommand struct {
	name     []string
	arity    int
	flags    []string
	keySpecs []string // every word of them
}

func listCommands(entries reply.Reader) (all []serverCommand) {
	for _, entry := range entries.Values() {
		fields := entry.Values()
		arity, _ := strconv.Atoi(fields[1].Text())
		if subcommands := listCommands(fields[9]); len(subcommands) > 0 {
			all = append(all, subcommands...)
			continue
		}
		name := strings.Split(strings.ToUpper(fields[0].Text()), "|")
		all = append(all, serverCommand{name, arity, redistest.Strings(fields[2]), redistest.Strings(fields[8])})
	}
	return all
}

// call returns the command with some more words than it needs. Each is a number, so that it may be a
// count, and no two are the same.
func (c serverCommand) call(extra int) []string {
	words := slices.Clone(c.name)
	length := c.arity
	if length < 0 {
		length = extra - length
	}
	for len(words) < length {
		words = append(words, strconv.Itoa(len(words)))
	}
	return words
}

func describe(words []string) (commands.Conduct, bool) {
	return commands.Describe(argv.Words(words...))
}

func TestConductMatchesTheServers(t *testing.T) {
	for _, program := range []string{"redis-server", "valkey-server"} {
		server := redistest.StartProgram(t, program).Dial(t)
		for _, c := range listCommands(server.Do("COMMAND")) {
			checkFlags(t, c)
			if slices.Contains(c.keySpecs, "not_key") {
				if at, _ := commands.RoutingWord(argv.Words(c.call(1)...)); at != 1 {
					t.Errorf("%s is routed by word %d", c.name, at)
				}
				continue
			}
			compared := 0
			for extra := range 7 {
				if checkKeys(t, server, c.call(extra)) {
					compared++
				}
			}
			if compared == 0 && len(c.keySpecs) > 0 && !slices.Contains(c.keySpecs, "STREAMS") {
				t.Errorf("%s: %s found the keys of no call", c.name, program)
			}
		}
		for _, line := range []string{
			"XREAD COUNT 1 STREAMS a b 0 0", "XREADGROUP GROUP streams c NOACK STREAMS a b c > > >", "EVAL s 0 a",
			"SORT a BY store GET store LIMIT 0 1", "SORT a STORE b ALPHA store c", "SORT store STORE b",
			"GEORADIUS a 0 0 1 km STOREDIST b", "GEORADIUSBYMEMBER a m 1 km COUNT 1 STORE b",
			"MIGRATE h 1  0 5 AUTH keys KEYS a b", "MIGRATE h 1  0 5 AUTH2 u keys KEYS a", "MSETEX 2 a x b y EX 5",
		} {
			if words := strings.Split(line, " "); !checkKeys(t, server, words) && words[0] != "EVAL" {
				t.Errorf("%s found no key in %q", program, line)
			}
		}
	}
}

func checkFlags(t *testing.T, c serverCommand) {
	t.Helper()
	has := func(flag string) bool { return slices.Contains(c.flags, flag) }
	conduct, known := describe(c.call(0))
	hasKeys := len(c.keySpecs) > 0 && !slices.Contains(c.keySpecs, "not_key")
	switch {
	case !known:
		t.Errorf("%s has no line in names/commands.txt", c.name)
	case conduct.OnlyReads != (has("readonly") && hasKeys),
		conduct.Harmless && has("write"),
		!conduct.Harmless && has("readonly"),
		conduct.InScript && has("noscript"),
		!conduct.InScript && !has("noscript") && len(c.name) == 1:
		t.Errorf("%s: %+v, but the server says %s", c.name, conduct, c.flags)
	}
}

// checkKeys compares a call's keys with the server's, and reports whether the server found any.
func checkKeys(t *testing.T, server *redistest.Client, words []string) bool {
	t.Helper()
	conduct, _ := describe(words)
	answer := server.Do(append([]string{"COMMAND", "GETKEYSANDFLAGS"}, words...)...)
	theirs := answer.Values()
	if answer.IsError() && !strings.Contains(answer.Text(), "no key arguments") {
		return false // The call is malformed.
	}
	if len(theirs) != len(conduct.Keys) {
		t.Errorf("%q: %+v, but the server says %q", words, conduct.Keys, redistest.Strings(answer))
		return true
	}
	for i, key := range conduct.Keys {
		said := redistest.Strings(theirs[i])
		if words[key.At] != said[0] || !flagsAllow(words[0], said[1:], key.Effect) {
			t.Errorf("%q: %+v, but the server says %q", words, key, said)
		}
	}
	return len(theirs) > 0
}

// flagsAllow reports whether a key's flags leave room for an effect. They tell less than the table does.
func flagsAllow(command string, flags []string, effect commands.Effect) bool {
	has := func(flag string) bool { return slices.Contains(flags, flag) }
	among := func(effects ...commands.Effect) bool { return slices.Contains(effects, effect) }
	switch {
	case command[0] == 'V': // Vector sets give every key the same flags.
		return true
	case isOneOf(command, "XREADGROUP XAUTOCLAIM"): // They edit a group, and remove no entry.
		return effect == commands.Changes
	case command == "BITFIELD": // The table takes it for a write, even if it only has GET.
		return effect == commands.Changes
	case command == "PFCOUNT", has("RO"): // PFCOUNT writes only its cached count.
		return effect == commands.Reads
	case has("RM"):
		return effect == commands.Removes
	case has("delete"):
		return among(commands.Trims, commands.Removes)
	case has("insert"), isOneOf(command, "COPY RESTORE RESTORE-ASKING"): // These need REPLACE to overwrite.
		return effect == commands.Changes
	case has("OW"):
		return effect == commands.Overwrites
	}
	return effect != commands.Reads
}

// Where an option or a time decides the effect, the flags do not show it. So each line is run, on a key
// k that has a TTL, and the effect is read from what is left.
func TestEffectsAreWhatRedisDoes(t *testing.T) {
	redis := redistest.Start(t).Dial(t)
	soon := time.Now().Add(time.Hour)
	redis.Do("SET", "other", "new")
	payload := redis.Text("DUMP", "other")
	fill := strings.NewReplacer("<s>", fmt.Sprint(soon.Unix()), "<ms>", fmt.Sprint(soon.UnixMilli()), "<dump>", payload)
	for _, line := range []string{
		"GET k", "GETDEL k", "MOVE k 1", "DELEX k", "GETSET k v", "SETNX k v", "MSETNX k v", "PERSIST k",
		"SET k v", "SET k v nx", "SET k NX", "SET k v XX GET", "SET k v GET NX", "SET k v IFNE nx",
		"MSETEX 1 k v NX", "MSETEX 2 a v k NX", "RENAME k a", "RENAME other k", "RENAMENX k a", "RENAMENX other k",
		"COPY other k", "COPY other k DB 0 replace", "COPY k replace", "RESTORE k 0 <dump>", "RESTORE k 0 <dump> REPLACE",
		"SORT list STORE k", "SUNIONSTORE k set", "BITOP NOT k other",
		"EXPIRE k 0", "EXPIRE k -1", "PEXPIRE k 0 LT", "EXPIRE k 500", "EXPIREAT k 500", "EXPIREAT k <s>", "PEXPIREAT k <s>", "PEXPIREAT k <ms>",
		"GETEX k EX 500", "GETEX k PERSIST", "GETEX k EXAT 500", "GETEX k EXAT <s>", "GETEX k pxat <s>", "GETEX k PXAT <ms>",
		"HDEL k f", "HEXPIRE k 0 FIELDS 1 f", "HEXPIRE k 500 FIELDS 1 f", "HPEXPIREAT k <s> FIELDS 1 f", "HEXPIREAT k <s> FIELDS 1 f",
		"HGETEX k EX 0 FIELDS 1 f", "HGETEX k EX 500 FIELDS 1 f",
	} {
		words := strings.Fields(line)
		for i := range words {
			words[i] = fill.Replace(words[i])
		}
		conduct, _ := describe(words)
		i := slices.IndexFunc(conduct.Keys, func(key commands.KeyUse) bool { return words[key.At] == "k" })
		if seen := observe(redis, words); i < 0 || !slices.Contains(seen, conduct.Keys[i].Effect) {
			t.Errorf("%s: %+v, but Redis did one of %v", line, conduct.Keys, seen)
		}
	}
}

// observe runs a command, and returns the effects that would explain what became of k.
func observe(redis *redistest.Client, words []string) []commands.Effect {
	isHash := words[0][0] == 'H'
	setup := "FLUSHALL,SET other new,RPUSH list 1,SADD set 1,SET k old"
	if isHash {
		setup = "FLUSHALL,HSET k f 1 g 2"
	}
	for line := range strings.SplitSeq(setup+",EXPIREAT k 9000000000", ",") {
		redis.Do(strings.Fields(line)...)
	}
	redis.Do(words...)
	switch {
	case redis.Text("EXISTS", "k") == "0":
		return []commands.Effect{commands.Removes}
	case isHash && redis.Text("HLEN", "k") == "1":
		return []commands.Effect{commands.Trims}
	case !isHash && redis.Text("GET", "k") != "old":
		return []commands.Effect{commands.Overwrites}
	case isHash, redis.Text("EXPIRETIME", "k") != "9000000000":
		return []commands.Effect{commands.Expires}
	}
	return []commands.Effect{commands.Reads, commands.Changes}
}

func TestMigrateWithCopyOnlyReadsItsKeys(t *testing.T) {
	for line, want := range map[string]commands.Effect{
		"MIGRATE h 1 k 0 5": commands.Removes, "MIGRATE h 1 k 0 5 COPY": commands.Reads,
		"MIGRATE h 1 k 0 5 AUTH copy": commands.Removes, "MIGRATE h 1  0 5 KEYS copy": commands.Removes,
	} {
		if got, _ := describe(strings.Split(line, " ")); got.Harmless || len(got.Keys) != 1 || got.Keys[0].Effect != want {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

// The engine tells a subcommand that needs a real server from one that does not exist.
func TestTheTableHasTheSubcommandsOfTheEnginesCommands(t *testing.T) {
	redis := redistest.Start(t).Dial(t)
	var names [][]string
	for _, c := range listCommands(redis.Do("COMMAND")) {
		if len(c.name) == 2 && commands.Lookup([]byte(c.name[0])) != nil {
			names = append(names, c.name)
		}
	}
	for _, line := range redistest.Strings(redis.Do("DEBUG", "HELP"))[1:] {
		if name := regexp.MustCompile(`^[A-Z]\S+`).FindString(line); name != "" {
			names = append(names, []string{"DEBUG", name})
		}
	}
	for _, name := range names {
		if commands.Find(argv.Words(name...)) == nil {
			newEmbedded(time.Now).expect(t, strings.Join(name, " "), "-ERR "+strings.Join(name, " ")+" needs a real server")
		}
	}
}

func TestAnyWordsCanBeDescribed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pool := strings.Split("{key},,0,1,2,-1,9223372036854775807,STORE,STREAMS,GROUP,KEYS,AUTH2,NX,BY,PXAT,USAGE", ",")
	names := strings.Fields("MIGRATE SORT GEORADIUS XREADGROUP EVAL BLMPOP BLPOP RESTORE XINFO SPUBLISH")
	for _, command := range commands.All() {
		names = append(names, strings.Fields(command.Name)[0])
	}
	for _, name := range names {
		for range 300 {
			words := []string{name}
			for range random.IntN(10) {
				words = append(words, pool[random.IntN(len(pool))])
			}
			conduct, known := describe(words)
			outside := func(key commands.KeyUse) bool { return key.At < 1 || key.At >= len(words) }
			if !known || slices.ContainsFunc(conduct.Keys, outside) {
				t.Fatalf("%q: %+v, %v", words, conduct, known)
			}
		}
	}
}
