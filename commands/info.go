package commands

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"scansh/engine"
)

var infoCommands = []Command{
	{
		Name: "INFO", Arity: -1, Syntax: "[SERVER] [MEMORY] [KEYSPACE]", run: info, vet: info,
		Summary: "Describe the engine, its memory and its databases.",
		Example: "MSET a 1 b 2\nINFO keyspace",
	},
}

// redisVersion is the release whose behaviour the engine follows.
const redisVersion = "8.8.0"

// absentSections are those of Redis's INFO that the engine has nothing to say in.
const absentSections = "clients persistence threads stats replication cpu hotkeys modules commandstats " +
	"errorstats latencystats cluster keysizes"

func info(c *call) {
	asked := func(name string) bool {
		return slices.ContainsFunc(c.args[1:], func(word []byte) bool { return Is(word, strings.ToUpper(name)) })
	}
	for name := range strings.FieldsSeq(absentSections) {
		if asked(name) {
			fail(needsServer("INFO " + name))
		}
	}
	everything := len(c.args) == 1 || asked("default") || asked("all") || asked("everything")
	var sections []string
	for _, section := range []struct {
		title string
		lines func(*engine.Engine) []string
	}{{"Server", serverInfo}, {"Memory", memoryInfo}, {"Keyspace", keyspaceInfo}} {
		if everything || asked(section.title) {
			lines := append([]string{"# " + section.title}, section.lines(c.Engine)...)
			sections = append(sections, strings.Join(lines, "\r\n")+"\r\n")
		}
	}
	c.out.Verbatim(strings.Join(sections, "\r\n"))
}

func serverInfo(e *engine.Engine) []string {
	seed := e.Seed()
	return []string{
		"redis_version:" + redisVersion,
		"server_name:scansh",
		"redis_mode:standalone",
		fmt.Sprintf("run_id:%.20x", sha256.Sum256(seed[:])), // A new seed stands for a restart.
		fmt.Sprint("server_time_usec:", e.Clock.Time().UnixMicro()),
	}
}

func memoryInfo(e *engine.Engine) []string {
	return []string{
		fmt.Sprint("used_memory:", e.UsedMemory()),
		"used_memory_human:" + humanSize(e.UsedMemory()),
		fmt.Sprint("maxmemory:", e.MaxMemory),
		"maxmemory_human:" + humanSize(e.MaxMemory),
		"maxmemory_policy:noeviction",
	}
}

func keyspaceInfo(e *engine.Engine) (lines []string) {
	for i := range engine.Databases {
		if db := e.DB(i); db.Len() > 0 {
			lines = append(lines, fmt.Sprintf("db%d:keys=%d,expires=%d,avg_ttl=%d,subexpiry=%d",
				i, db.Len(), db.Volatile(), db.MeanTTL(), db.TimedHashes()))
		}
	}
	return lines
}

func humanSize(bytes int64) string {
	size := float64(bytes)
	for _, unit := range "KMGTP" {
		size /= 1024
		if size >= 1 && size < 1024 {
			return fmt.Sprintf("%.2f%c", size, unit)
		}
	}
	return fmt.Sprint(bytes, "B")
}
