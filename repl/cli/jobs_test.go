package cli

import (
	"strings"
	"testing"
)

func TestALimitTakesOnlySoManyKeys(t *testing.T) {
	got := run("DEBUG POPULATE 50000\n:count --limit 20000\n:count --no-ttl --limit 7 key:1*\n:each --limit 3 * DEL {key}\n:count", "--json")
	if want := "\"OK\"\n20000\n7\n3\n49997\n"; got.stdout != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestACopyForPracticeCanOutlastItsKeys(t *testing.T) {
	inFolder(t, nil)
	got := run("SET a 1 EX 100\nHSET h f v\nHEXPIRE h 100 FIELDS 1 f\n:save timed *\n:save --without-ttls lasting *")
	if strings.Count(got.stdout, "--without-ttls") != 1 || strings.Count(read(t, "timed"), "EXPIREAT") != 2 || strings.Contains(read(t, "lasting"), "EXPIRE") {
		t.Errorf("got %+v, and the lasting file holds:\n%s", got, read(t, "lasting"))
	}
}

func TestADryRunShowsWhichPrefixesAPatternCatches(t *testing.T) {
	got := run("DEBUG POPULATE 500 cache\nDEBUG POPULATE 5 cache_tags\n:each --dry-run cache* UNLINK {key}")
	if !strings.Contains(got.stderr, "cache:* cache_tags:*") {
		t.Errorf("it said %s", got.stderr)
	}
}
