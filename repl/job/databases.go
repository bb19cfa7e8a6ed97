package job

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/repl/backend"
	"scansh/repl/output/prose"
)

// noteOtherDatabases says which databases besides the job's own hold keys, if the server tells.
func (f *finder) noteOtherDatabases(ctx context.Context) {
	const mostShown = 4
	own := f.session.Backend.DB()
	keys := keysByDatabase(ctx, f.session.Backend)
	delete(keys, own)
	others := slices.Sorted(maps.Keys(keys))
	if len(others) == 0 {
		return
	}
	var parts []string
	for _, db := range others[:min(len(others), mostShown)] {
		parts = append(parts, fmt.Sprintf("database %d has %s", db, prose.Count(keys[db], "key")))
	}
	if len(others) > mostShown {
		parts = append(parts, "and there are keys in "+prose.Number(len(others)-mostShown)+" more")
	}
	f.session.Out.Note(fmt.Sprintf("This is database %d; %s. SELECT or -n chooses one.", own, strings.Join(parts, ", ")))
}

// keysByDatabase counts the keys of each database that has some. It is for a hint, so a failure only leaves some out.
func keysByDatabase(ctx context.Context, b backend.Backend) map[int]int {
	var infos []string
	if b.About().Cluster {
		infos, _ = keyspaceInfos(ctx, b)
	} else if info, err := b.Peek(ctx, argv.Words("INFO", "keyspace")); err == nil { // A proxy may hang up on it.
		infos = []string{info.Text()}
	}
	keys := map[int]int{}
	for _, line := range regexp.MustCompile(`(?m)^db(\d+):keys=([1-9]\d*)`).FindAllStringSubmatch(strings.Join(infos, "\n"), -1) {
		db, _ := strconv.Atoi(line[1])
		n, _ := strconv.Atoi(line[2])
		keys[db] += n
	}
	return keys
}
