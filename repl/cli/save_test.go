package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scansh/commands/redistest"
	"scansh/engine"
)

// randomKeyspace returns a script that makes awkward data, and one that reads all of it back.
func randomKeyspace(seed uint64) (build, probe string) {
	random := rand.New(rand.NewPCG(seed, 0))
	awkward := []string{"", "#", " ", "\"", "'", "\\", "\n", "\r", "\x00", "\xff", "“", "\u00a0", "\ufeff", "é", "日本", "*", ">", "12", "-7", "a", "\x1b["}
	word := func(suffix string) string {
		text := ""
		for range random.IntN(4) {
			text += awkward[random.IntN(len(awkward))]
		}
		quoted := `"`
		for _, char := range []byte(text + suffix) {
			quoted += fmt.Sprintf(`\x%02x`, char)
		}
		return quoted + `"`
	}
	scores := []float64{0, 1.1, -3, 1e-300, math.MaxFloat64, math.Inf(1), math.Inf(-1), 1 << 53, 0.1 + 0.2}
	var made, read strings.Builder
	// Each maker adds the nth element to a key, and asks for it.
	makers := map[engine.Type]func(key, name string, n int){
		engine.String: func(key, name string, _ int) { fmt.Fprintln(&made, "APPEND", key, name) },
		engine.Hash: func(key, name string, _ int) {
			fmt.Fprintln(&made, "HSET", key, name, word(""))
			if random.IntN(3) == 0 {
				fmt.Fprintln(&made, "HPEXPIREAT", key, 9e12+random.Int64N(1e12), "FIELDS 1", name)
			}
			fmt.Fprintf(&read, "HGET %[1]s %[2]s\nHPEXPIRETIME %[1]s FIELDS 1 %[2]s\n", key, name)
		},
		engine.Set: func(key, name string, _ int) {
			fmt.Fprintln(&made, "SADD", key, name)
			fmt.Fprintln(&read, "SISMEMBER", key, name)
		},
		engine.SortedSet: func(key, name string, _ int) {
			fmt.Fprintln(&made, "ZADD", key, scores[random.IntN(len(scores))], name)
			fmt.Fprintf(&read, "ZSCORE %[1]s %[2]s\nZRANK %[1]s %[2]s\n", key, name)
		},
		engine.List: func(key, name string, _ int) { fmt.Fprintln(&made, "RPUSH", key, name) },
		engine.Stream: func(key, name string, n int) {
			fmt.Fprintln(&made, "XADD", key, fmt.Sprint("7-", n), name, word(""), "f", n)
			if random.IntN(2) == 0 {
				fmt.Fprintln(&made, "XDEL", key, fmt.Sprint("7-", n))
			}
			if n == 0 { // The next ID shows the last one, even if that entry is gone.
				fmt.Fprintln(&read, "XADD", key, "7-* next 1")
			}
		},
	}
	for i := range 40 {
		key, selection := word(fmt.Sprint(":", i)), fmt.Sprintf("SELECT %d\n", random.IntN(3)*7)
		made.WriteString(selection)
		read.WriteString(selection)
		t := engine.Types()[i%len(engine.Types())]
		for n := range []int{1, 5, 250}[random.IntN(3)] {
			makers[t](key, word(strings.Repeat(fmt.Sprint(n), n%2)), n)
		}
		if random.IntN(3) == 0 {
			fmt.Fprintln(&made, "PEXPIREAT", key, 9e12+random.Int64N(1e12))
		}
		if t.Facts().Scan == "" {
			fmt.Fprintln(&read, strings.Replace(t.Facts().Read, "%", key, 1))
		}
		fmt.Fprintf(&read, "%s %s\nTYPE %[2]s\nPEXPIRETIME %[2]s\nDBSIZE\n", t.Facts().Count, key)
	}
	for n := range 1 + random.IntN(3000) { // These are stored as strings and sorted sets.
		fmt.Fprintf(&made, "PFADD visitors %d\nSETBIT seen %d 1\nGEOADD places %f %f p%d\n",
			n, random.IntN(9999), random.Float64()*170, random.Float64()*80, n%200)
	}
	read.WriteString("PFCOUNT visitors\nBITCOUNT seen\nGEOHASH places p0\nGEOSEARCH places FROMMEMBER p0 BYRADIUS 2000 km ASC\n")
	return made.String(), read.String()
}

// saveRandom saves a random keyspace as "saved", and returns a probe with the answers of the original.
func saveRandom(t *testing.T, seed uint64) (probe, want string) {
	build, probe := randomKeyspace(seed)
	inFolder(t, map[string]string{"build": build + ":save saved"})
	got := run(probe, "--no-raw", "--load", "build")
	if got.status != 0 {
		t.Fatal(got.stderr)
	}
	return probe, got.stdout
}

func TestSaveThenLoadChangesNothing(t *testing.T) {
	for seed := range uint64(10) {
		probe, want := saveRandom(t, seed)
		if got := run(probe, "--no-raw", "-n", "4", "--load", "saved", "--load", "saved"); got != (outcome{stdout: want}) {
			t.Fatalf("seed %d: the data differs. %s", seed, got.stderr)
		}
	}
}

func TestRedisLoadsASavedFile(t *testing.T) { loadOnto(t, redistest.Start(t)) }

func TestValkeyLoadsASavedFile(t *testing.T) { loadOnto(t, redistest.StartProgram(t, "valkey-server")) }

func loadOnto(t *testing.T, server *redistest.Server) {
	client := func(stdin string) string {
		command := exec.Command(redistest.Need(t, "redis-cli"), "-s", server.Socket, "--no-raw")
		command.Stdin = strings.NewReader(stdin)
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	for seed := range uint64(3) {
		probe, want := saveRandom(t, seed)
		if client("FLUSHALL\n" + read(t, "saved")); client(probe) != want {
			t.Fatalf("seed %d: the server holds other data", seed)
		}
	}
}

func TestSaveKeepsLongValuesAndTimeToLive(t *testing.T) {
	inFolder(t, nil)
	run("SETRANGE long 3000000 x\n:clock +5000\nSET k v EX 1000\nSELECT 3\nSET other 1\n:save saved")
	got := strings.Fields(run("STRLEN long\nGETRANGE long -1 -1\nTTL k", "--load", "saved").stdout)
	if len(got) != 3 || got[0] != "3000001" || got[1] != "x" || got[2] != "1000" && !strings.HasPrefix(got[2], "9") {
		t.Errorf("got %q", got)
	}
}

func TestSaveLeavesOutExpiredFieldsAndKeepsTheRest(t *testing.T) {
	inFolder(t, nil)
	saved := run("DEBUG SET-ACTIVE-EXPIRE 0\nHSETEX gone EX 5 FIELDS 1 a 1\nHSETEX h EX 5 FIELDS 1 a 1\n"+
		"HSETEX h EX 6000 FIELDS 1 b 2\n:clock +5000\n:save saved", "--json")
	got := strings.Fields(run("KEYS *\nHKEYS h\nHTTL h FIELDS 1 b", "--load", "saved").stdout)
	if saved.status != 0 || len(got) != 3 || got[0] != "h" || got[1] != "b" || got[2] != "1000" && !strings.HasPrefix(got[2], "9") {
		t.Errorf("got %q after %+v", got, saved)
	}
}

func TestSaveReplacesOnlyItsOwnFiles(t *testing.T) {
	inFolder(t, map[string]string{"notes": "SET precious 1"})
	if got := run(":save notes\n:save .\n:save no/folder"); strings.Count(got.stderr, "cannot save") != 3 || read(t, "notes") != "SET precious 1" {
		t.Errorf("got %+v", got)
	}
	run(":save own")
	if err := os.Symlink("own", "link"); err != nil {
		t.Skip(err)
	}
	run("SET new 1\n:save --replace link")
	if files, _ := filepath.Glob("*"); !strings.Contains(read(t, "own"), "SET new 1") || !slices.Equal(files, []string{"link", "notes", "own"}) {
		t.Errorf("saving through a link left %v", files)
	}
}

// Every release must open what an earlier one saved.
func TestEverySaveFormatOpens(t *testing.T) {
	const probe = "GET text\nPEXPIRETIME text\nHGETALL hash\nSMEMBERS set\nZSCORE zset m\nSELECT 9\nLRANGE list 0 -1"
	want := `"a\u0000\udcff é"` + "\n9000000000000\n{\"f\":\"v\"}\n[\"m\"]\n1.5\n\"OK\"\n[\"a\",\"\",\"#\"]\n"
	for _, file := range []string{"testdata/format-1.redis", "testdata/format-2.redis"} {
		if got := run(probe, "--json", "--load", file); got != (outcome{stdout: want}) {
			t.Errorf("%s gives %+v", file, got)
		}
	}
}

func TestAScriptWithTheOtherTypesRuns(t *testing.T) {
	got := run(read(t, "testdata/other-types.redis"), "--json")
	if got.status != 0 || !strings.HasSuffix(got.stdout, "\n1\n1\n0\n1\n[1]\n[\"0\",[\"events\"]]\n") {
		t.Errorf("got %+v", got)
	}
}
