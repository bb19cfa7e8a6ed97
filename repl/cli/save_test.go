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
	for i := range 40 {
		key, selection := word(fmt.Sprint(":", i)), fmt.Sprintf("SELECT %d\n", random.IntN(3)*7)
		made.WriteString(selection)
		read.WriteString(selection)
		kind := random.IntN(5)
		for j := range []int{1, 5, 250}[random.IntN(3)] {
			name := word(strings.Repeat(fmt.Sprint(j), j%2))
			fmt.Fprintln(&made, []string{
				"APPEND " + key + " " + name, "HSET " + key + " " + name + " " + word(""), "SADD " + key + " " + name,
				fmt.Sprint("ZADD ", key, " ", scores[random.IntN(len(scores))], " ", name), "RPUSH " + key + " " + name,
			}[kind])
			fmt.Fprint(&read, []string{"", "HGET " + key + " " + name + "\n", "SISMEMBER " + key + " " + name + "\n", "", ""}[kind])
		}
		if random.IntN(3) == 0 {
			fmt.Fprintln(&made, "PEXPIREAT", key, 9e12+random.Int64N(1e12))
		}
		fmt.Fprintf(&read, []string{"GET %s", "HLEN %s", "SCARD %s", "ZRANGE %s 0 -1 WITHSCORES", "LRANGE %s 0 -1"}[kind]+"\n", key)
		fmt.Fprintf(&read, "TYPE %[1]s\nPEXPIRETIME %[1]s\nDBSIZE\n", key)
	}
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

func TestRedisLoadsASavedFile(t *testing.T) {
	server := redistest.Start(t)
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
			t.Fatalf("seed %d: Redis holds other data", seed)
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
func TestSaveFormat1Opens(t *testing.T) {
	got := run("GET text\nPEXPIRETIME text\nHGETALL hash\nSMEMBERS set\nZSCORE zset m\nSELECT 9\nLRANGE list 0 -1", "--json", "--load", "testdata/format-1.redis")
	want := `"a\u0000\udcff é"` + "\n9000000000000\n{\"f\":\"v\"}\n[\"m\"]\n1.5\n\"OK\"\n[\"a\",\"\",\"#\"]\n"
	if got != (outcome{stdout: want}) {
		t.Errorf("got %+v", got)
	}
}
