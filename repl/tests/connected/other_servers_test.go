package connected_test

import (
	"fmt"
	"strconv"
	"testing"

	"scansh/commands/redistest"
)

// An otherServer is a server or a cluster that is not Redis 8.8.
type otherServer struct {
	nodes []*redistest.Node
	owner func(key string) *redistest.Node
	spare *redistest.Node // a Redis 8.8 for loading files back
}

func TestEveryJobOnOtherServers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		program              string
		cluster              bool
		fieldTTLs, idleTimes bool
	}{
		{program: redistest.Kvrocks},
		{program: redistest.Redis62, idleTimes: true},
		{program: redistest.Redis62, idleTimes: true, cluster: true},
		{program: redistest.Redis74, idleTimes: true, fieldTTLs: true},
		{program: redistest.Redis74, idleTimes: true, fieldTTLs: true, cluster: true},
	} {
		t.Run(fmt.Sprintf("%s cluster=%v", c.program, c.cluster), func(t *testing.T) {
			t.Parallel()
			s := startOtherServer(t, c.program, c.cluster)
			sized, forWrites := bySize, []modelSelection{byPattern, byNoTTL, bySize}
			if c.program == redistest.Kvrocks { // Its sizes are rough: it has given 4 bytes of text more than 12,000.
				sized, forWrites = modelSelection{"--size-above 1 *", everything.chooses}, forWrites[:2]
			}
			for _, selection := range []modelSelection{everything, byPattern, byType, byNoTTL, byTTL, sized} {
				t.Run("read "+selection.words, func(t *testing.T) { s.checkReads(t, selection) })
			}
			for _, selection := range forWrites {
				for _, write := range keyWrites {
					t.Run(selection.words+" "+write.words, func(t *testing.T) { s.checkWrite(t, selection, write) })
				}
			}
			t.Run("whole save", s.checkWholeSave)
			t.Run("in", func(t *testing.T) { s.checkElements(t, c.fieldTTLs) })
			t.Run("idle", func(t *testing.T) { s.checkIdleTimes(t, c.idleTimes) })
		})
	}
}

func startOtherServer(t *testing.T, program string, asCluster bool) otherServer {
	spare := redistest.StartNode(t)
	if asCluster {
		cluster := redistest.StartCluster(t, redistest.ClusterPlan{Program: program})
		return otherServer{cluster.Primaries, cluster.Owner, spare}
	}
	node := redistest.StartProgramNode(t, program)
	return otherServer{[]*redistest.Node{node}, func(string) *redistest.Node { return node }, spare}
}

func (s otherServer) run(t *testing.T, job string) result {
	t.Helper()
	return run(t, job, at(s.nodes[0].Port, "--json")...)
}

// hold replaces all the data.
func (s otherServer) hold(data keyspace) keyspace {
	for _, node := range s.nodes {
		node.Must("FLUSHALL")
	}
	for name, h := range data {
		h.put(s.owner(name), name)
	}
	return data
}

// everyType has each type under each prefix, with a TTL and without.
func everyType() keyspace {
	data := keyspace{}
	for i, h := range sampleValues {
		for _, prefix := range []string{"a", "b"} {
			data[modelName(prefix, 2*i)], data[modelName(prefix, 2*i+1)] = h, h.expiring(true)
		}
	}
	return data
}

func (s otherServer) checkReads(t *testing.T, selection modelSelection) {
	chosen := s.hold(everyType()).where(selection.chooses)
	if got := s.run(t, ":count "+selection.words).want(t, 0); got.stdout != strconv.Itoa(len(chosen))+"\n" {
		t.Errorf("it counts %s, want %d", got.stdout, len(chosen))
	}
	s.run(t, ":stats "+selection.words).want(t, 0, fmt.Sprintf(`{"keys":%d,`, len(chosen)))
	wantRows(t, s.run(t, ":show "+selection.words), chosen, showsRightly)
	wantRows(t, s.run(t, ":each "+selection.words+" TYPE {key}"), chosen, func(row jobRow, h held) bool { return row.Reply == h.kind })

	file := newSaveFile(t)
	s.run(t, ":save "+file+" "+selection.words).want(t, 0)
	restored(t, s.spare, file).want(t, chosen)
}

func (s otherServer) checkWrite(t *testing.T, selection modelSelection, write modelWrite) {
	before := s.hold(everyType())
	s.run(t, ":each "+selection.words+" "+write.words).want(t, 0)
	keyspaceOf(s.nodes...).want(t, write.after(before, before.where(selection.chooses)))
}

func (s otherServer) checkWholeSave(t *testing.T) {
	data, file := s.hold(everyType()), newSaveFile(t)
	s.run(t, ":save "+file).want(t, 0)
	restored(t, s.spare, file).want(t, data)
	s.hold(nil)
	s.run(t, ":load "+file).want(t, 0)
	keyspaceOf(s.nodes...).want(t, data)
}

// checkElements uses a pattern that is no prefix, since Kvrocks matches a key's elements by prefix alone.
func (s otherServer) checkElements(t *testing.T, fieldTTLs bool) {
	hash, left := held{kind: "hash", value: "a 1 b 2 c 3"}, held{kind: "hash", value: "c 3"}
	if fieldTTLs {
		hash.timedFields, left = "b", held{kind: "hash", value: "b 2 c 3", timedFields: "b"}
	}
	s.hold(keyspace{"h": hash, "s": {kind: "set", value: "a b c"}, "z": {kind: "zset", value: "1 a 2 b 3 c"}})
	file := newSaveFile(t)
	s.run(t, ":count --in h [ab]\n:count --in s [ab]\n:count --in z [ab]\n:show --in z b\n:save "+file+" --in h *").want(t, 0, "2\n2\n2\n", `"value":"2"`)
	restored(t, s.spare, file).want(t, keyspace{"h": hash})

	s.run(t, ":each --in h --no-ttl [ab] HDEL {key} {field}\n:each --in s [ab] SREM {key} {field}\n:each --in z --no-ttl [ab] ZREM {key} {field}").want(t, 0)
	keyspaceOf(s.nodes...).want(t, keyspace{"h": left, "s": {kind: "set", value: "c"}, "z": {kind: "zset", value: "3 c"}})
}

func (s otherServer) checkIdleTimes(t *testing.T, known bool) {
	data, status := s.hold(keyspace{"stale": sampleValues[0], "fresh": sampleValues[0]}), 1
	if known {
		makeIdle(s.owner("stale"), "stale")
		delete(data, "stale")
		status = 0
	}
	s.run(t, ":each --idle-above 30d * UNLINK {key}").want(t, status)
	keyspaceOf(s.nodes...).want(t, data)
}
