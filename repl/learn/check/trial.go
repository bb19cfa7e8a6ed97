package check

import (
	"cmp"
	"context"
	"slices"

	"scansh/commands"
	"scansh/commands/reply"
	"scansh/engine"
)

// A trial plays one scenario, and records what the program does in it.
type trial struct {
	*task
	scenario *scenario
	data     *database
	effort   int

	dialled   bool
	connected bool // and sent something
	calls     []call
	given     map[place]bool // the cursors that the program may send, beside 0
	uses      map[place]int  // how often it has sent each of them
	madeUp    int            // and how often any other
	running   *commands.Command
	passwords passwords

	// The first command of each kind.
	shortcut  *action       // fetched everything at once
	harm      *action       // removed what had to stay
	script    *action       // was about Lua
	crossSlot *action       // had keys in several slots
	strayScan *engine.Scope // walked something else

	unknownKeys      []string // some that it tried to remove, and that were never made
	refused          []string // commands that a check lacks
	clusterQuestions int      // put to a server that is no cluster
	redirected       bool     // the last command with a key got MOVED
}

// A place is a cursor on one node.
type place struct {
	node   int
	cursor uint64
}

// An action is any other command that a verdict may name.
type action struct {
	command   string
	name      string // that it removed
	afterCall int
}

func newTrial(task *task, s *scenario) *trial {
	t := &trial{task: task, scenario: s, data: newDatabase(task, s), effort: s.effort, given: map[place]bool{}, uses: map[place]int{}}
	t.data.Engine.Observe(&engine.Observer{Scope: t.data.scope, Notify: t.noteChange})
	return t
}

// forbidden are the commands that would lift a limit, or make much data from few words.
var forbidden = []string{"CONFIG SET", "DEBUG POPULATE", "SETRANGE", "SETBIT", "HRANDFIELD", "SRANDMEMBER", "ZRANDMEMBER"}

const notAvailable = " is not available during a check"

var luaCommands = []string{"EVAL", "EVAL_RO", "EVALSHA", "EVALSHA_RO", "FCALL", "FCALL_RO", "FUNCTION", "SCRIPT"}

// noteFirst records a command, unless there has been one of its kind.
func (t *trial) noteFirst(kind **action, command string) {
	if *kind == nil {
		*kind = &action{command: command, afterCall: len(t.calls)}
	}
}

// noteCommand records what a command tells of the program, whether or not it runs.
func (t *trial) noteCommand(words [][]byte) {
	const mostUnknownKeys = 100
	if i := slices.IndexFunc(luaCommands, func(name string) bool { return commands.Is(words[0], name) }); i >= 0 {
		t.noteFirst(&t.script, luaCommands[i])
	}
	conduct, _ := commands.Describe(words)
	for _, key := range conduct.Keys {
		if key.Effect == commands.Removes && len(t.unknownKeys) < mostUnknownKeys && t.data.byName[string(words[key.At])] == nil {
			t.unknownKeys = append(t.unknownKeys, string(words[key.At]))
		}
	}
}

// do runs one of the program's commands. Its error ends the run.
func (t *trial) do(ctx context.Context, session *commands.Session, node int, words [][]byte, out *reply.Buffer) error {
	command := commands.Find(words)
	scan, isScan := commands.ParseScan(words)
	scope := engine.Scope{DB: session.DB(), Type: scan.Type, Key: string(scan.Key)}
	switch {
	case command == nil:
	case slices.Contains(forbidden, command.Name):
		out.Error("ERR " + command.Name + notAvailable)
		return nil
	case isScan && scope == t.scope:
		return t.scan(session, node, words, out)
	case isScan:
		t.strayScan = cmp.Or(t.strayScan, &scope)
	case t.shortcut == nil && (command.Name == "KEYS" || t.fetchesWholeKey(command, words)):
		t.noteFirst(&t.shortcut, command.Name)
		t.data.transcript.shortcut(words)
	}
	t.running = command
	defer func() { t.running = nil }()
	return session.DoContext(ctx, words, out)
}

func (t *trial) fetchesWholeKey(command *commands.Command, words [][]byte) bool {
	if t.exercise != Fields || len(words) < 2 || string(words[1]) != t.scope.Key {
		return false
	}
	switch command.Name {
	case "HGETALL", "HKEYS", "SMEMBERS":
		return len(words) == 2 && command.Type == t.scope.Type
	case "ZRANGE", "ZREVRANGE":
		return len(words) >= 4 && string(words[2]) == "0" && string(words[3]) == "-1"
	}
	return false
}

// noteChange hears from the engine what the program's own commands remove.
func (t *trial) noteChange(event engine.Event, name []byte) {
	e := t.data.byName[string(name)]
	if event != engine.Removed || t.running == nil || e == nil {
		return
	}
	t.data.transcript.removal(e.name)
	if t.harm == nil && (t.exercise != Delete || !e.matches) {
		t.harm = &action{command: t.running.Name, name: e.name, afterCall: len(t.calls)}
	}
}
