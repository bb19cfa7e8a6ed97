package connected_test

import (
	"strconv"
	"testing"

	"scansh/commands/redistest"
)

// withoutCommands returns the options for a server that lacks these commands.
func withoutCommands(commands ...string) (options []string) {
	for _, command := range commands {
		options = append(options, "--rename-command", command, "")
	}
	return options
}

var halfTimedHash = held{kind: "hash", value: "lasting 1 timed 2", timedFields: "timed"}

func TestAFieldsTTLIsReadByWhateverTheServerHas(t *testing.T) {
	t.Parallel()
	allButHTTL := []string{"HPTTL", "HPEXPIRETIME", "HEXPIRETIME"}
	check := func(t *testing.T, node *redistest.Node, flags []string) {
		halfTimedHash.put(node, "h")
		spare := redistest.StartNode(t)
		for _, selection := range []string{"", "--in h *"} {
			file := newSaveFile(t)
			run(t, ":save "+file+" "+selection, flags...).want(t, 0)
			restored(t, spare, file).want(t, keyspace{"h": halfTimedHash})
			if ttl, _ := strconv.Atoi(redistest.Strings(spare.Do("HTTL", "h", "FIELDS", "1", "timed"))[0]); ttl < 8900 || ttl > 9001 {
				t.Errorf("a TTL of 9000 was saved as %d", ttl)
			}
		}
		run(t, ":each --in h --no-ttl * HDEL {key} {field}", flags...).want(t, 0)
		keyspaceOf(node).want(t, keyspace{"h": {kind: "hash", value: "timed 2", timedFields: "timed"}})
	}
	t.Run("renamed", func(t *testing.T) {
		node := redistest.StartNode(t, withoutCommands(allButHTTL...)...)
		check(t, node, at(node.Port))
	})
	t.Run("ACL", func(t *testing.T) {
		node := redistest.StartNode(t)
		check(t, node, at(node.Port, asUser("~* +@all -hpttl -hpexpiretime -hexpiretime", node)...))
	})
	for _, wording := range []string{"ERR unknown command 'HPTTL'", "ERR Command is not available", "unsupported command"} {
		t.Run(wording, func(t *testing.T) {
			node := redistest.StartNode(t)
			check(t, node, at(node.Front(t, redistest.Refuse(wording, allButHTTL...))))
		})
	}
}

func TestAFieldsTTLThatCannotBeReadFailsTheJob(t *testing.T) {
	t.Parallel()
	getters := []string{"HPTTL", "HTTL", "HPEXPIRETIME", "HEXPIRETIME"}
	check := func(t *testing.T, node *redistest.Node, flags []string) {
		halfTimedHash.put(node, "profile")
		run(t, ":count --in profile --no-ttl *", flags...).want(t, 1)
		run(t, ":save "+newSaveFile(t), flags...).wantNamed(t, "profile")
		run(t, ":save --without-ttls "+newSaveFile(t), flags...).want(t, 0)
		run(t, ":each --in profile --no-ttl * HDEL {key} {field}", flags...).want(t, 1)
		if node.Must("HLEN", "profile") != "2" {
			t.Error("a field was deleted")
		}
	}
	t.Run("renamed", func(t *testing.T) {
		node := redistest.StartNode(t, withoutCommands(getters...)...)
		check(t, node, at(node.Port))
	})
	t.Run("ACL", func(t *testing.T) {
		node := redistest.StartNode(t)
		check(t, node, at(node.Port, asUser("~* +@read +info -hpttl -httl -hpexpiretime -hexpiretime +hdel", node)...))
	})
	t.Run("front", func(t *testing.T) {
		node := redistest.StartNode(t)
		check(t, node, at(node.Front(t, redistest.Refuse("ERR unknown command", getters...))))
	})
}

func TestNoFieldExpiresOnAServerWithoutFieldExpiry(t *testing.T) {
	t.Parallel()
	node, spare := redistest.StartProgramNode(t, redistest.Redis62), redistest.StartNode(t)
	send(node, "HSET h a 1 b 2", "EXPIRE h 9000")
	otherWording := node.Front(t, func(words []string) string {
		if string(node.Do("COMMAND", "INFO", words[0])) == "*1\r\n"+redistest.Nil {
			return "-ERR Command is not available\r\n"
		}
		return ""
	})
	for name, flags := range map[string][]string{
		"administrator":   at(node.Port),
		"reader":          at(node.Port, asUser("~* +@read", node)...),
		"another wording": at(otherWording),
	} {
		t.Run(name, func(t *testing.T) {
			file := newSaveFile(t)
			run(t, ":count --in h --no-ttl *\n:save "+file+" *", flags...).want(t, 0, "2\n")
			restored(t, spare, file).want(t, keyspaceOf(node))
		})
	}
	run(t, ":each --in h --no-ttl a HDEL {key} {field}", at(node.Port)...).want(t, 0)
	keyspaceOf(node).want(t, keyspace{"h": {kind: "hash", value: "b 2", expires: true}})
}
