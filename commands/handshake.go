package commands

import (
	"bytes"
	"slices"
	"strings"

	"scansh/commands/reply"
)

// handshakeCommands are what client libraries send when they connect.
var handshakeCommands = []Command{
	{
		Name: "CLIENT GETNAME", Arity: 2, run: getClientName,
		Summary: "Read this connection's name.",
		Example: "CLIENT SETNAME worker\nCLIENT GETNAME",
	},
	{
		Name: "CLIENT ID", Arity: 2, run: getClientID,
		Summary: "Read this connection's number.",
		Example: "CLIENT ID",
	},
	{
		Name: "CLIENT SETINFO", Arity: 4, Syntax: "(LIB-NAME name|LIB-VER version)", run: setClientInfo,
		Summary: "Announce the client library's name or version.",
		Example: "CLIENT SETINFO LIB-NAME redis-py",
	},
	{
		Name: "CLIENT SETNAME", Arity: 3, Syntax: "name", run: setClientName,
		Summary: "Name this connection.",
		Example: "CLIENT SETNAME worker",
	},
	{
		Name: "COMMAND", Arity: -1, Syntax: "(COUNT|DOCS [name ...])", run: describeCommands, vet: describeCommands,
		Summary: "Count the commands, or give the summary and group of each.",
		Example: "COMMAND DOCS scan",
	},
	{
		Name: "HELLO", Arity: -1, Syntax: "[protover [AUTH username password] [SETNAME name]]", run: hello,
		Summary: "Describe the server, and switch to RESP2 or RESP3.",
		Example: "HELLO 3",
	},
}

// needPlainName refuses a name that is not one word of printable ASCII.
func needPlainName(what string, name []byte) {
	if slices.ContainsFunc(name, func(char byte) bool { return char <= ' ' || char > '~' }) {
		failf("ERR %s cannot contain spaces, newlines or special characters.", what)
	}
}

func getClientName(c *call) { c.bulkOrNull([]byte(c.clientName), c.clientName != "") }

func getClientID(c *call) { c.count(c.ID) }

func setClientName(c *call) {
	needPlainName("Client names", c.args[2])
	c.clientName = string(c.args[2])
	c.ok()
}

// setClientInfo keeps nothing, since no command here would show it.
func setClientInfo(c *call) {
	attribute := c.args[2]
	if !Is(attribute, "LIB-NAME") && !Is(attribute, "LIB-VER") {
		failf("ERR Unrecognized option '%s'", clip(attribute, longestQuote))
	}
	needPlainName(string(attribute), c.args[3])
	c.ok()
}

// hello changes the protocol of the buffer that it replies to. A caller keeps it by reusing that buffer.
func hello(c *call) {
	protocol := int64(2)
	if c.out.RESP3 {
		protocol = 3
	}
	if len(c.args) > 1 {
		protocol = integerOr(c.args[1], "ERR Protocol version is not an integer or out of range")
		if protocol != 2 && protocol != 3 {
			fail("NOPROTO unsupported protocol version")
		}
		c.clientName = readHelloOptions(c.args[2:], c.clientName)
	}
	c.out.RESP3 = protocol == 3
	c.out.Map(7)
	writeField(c.out, "server", "redis")
	writeField(c.out, "version", redisVersion)
	c.out.BulkString("proto")
	c.out.Int(protocol)
	c.out.BulkString("id")
	c.count(c.ID)
	writeField(c.out, "mode", "standalone")
	writeField(c.out, "role", "master")
	c.out.BulkString("modules")
	c.out.Array(0)
}

// readHelloOptions returns the name that the client has after them. Like a Redis with no password
// set, it lets the default user in with any.
func readHelloOptions(options [][]byte, name string) string {
	user := "default"
	for len(options) > 0 {
		switch {
		case Is(options[0], "AUTH") && len(options) >= 3:
			user, options = string(options[1]), options[3:]
		case Is(options[0], "SETNAME") && len(options) >= 2:
			needPlainName("Client names", options[1])
			name, options = string(options[1]), options[2:]
		default:
			failf("ERR Syntax error in HELLO option '%s'", clip(options[0], longestQuote))
		}
	}
	if user != "default" {
		fail("WRONGPASS invalid username-password pair or user is disabled.")
	}
	return name
}

func writeField(out *reply.Buffer, name, value string) {
	out.BulkString(name)
	out.BulkString(value)
}

// describeCommands reads its own subcommand, because COMMAND alone is a valid call too.
func describeCommands(c *call) {
	if len(c.args) == 1 {
		fail(needsServer("COMMAND"))
	}
	switch subcommand := c.args[1]; {
	case Is(subcommand, "COUNT") && len(c.args) > 2:
		fail(wrongArity(&Command{Name: "COMMAND COUNT"}))
	case Is(subcommand, "COUNT"):
		c.count(len(TopLevel()))
	case Is(subcommand, "DOCS"):
		documentCommands(c.args[2:], c.out)
	default:
		fail(unknownCommand(c.args))
	}
}

// TopLevel is All with a parent such as CONFIG in the place of its subcommands.
func TopLevel() []*Command {
	var commands []*Command
	for _, command := range All() {
		name, _, _ := bytes.Cut([]byte(command.Name), []byte(" "))
		commands = append(commands, Lookup(name))
	}
	return slices.Compact(commands)
}

func documentCommands(names [][]byte, out *reply.Buffer) {
	commands := TopLevel()
	if len(names) > 0 {
		commands = slices.DeleteFunc(commands, func(command *Command) bool {
			return !slices.ContainsFunc(names, func(name []byte) bool { return Is(name, command.Name) })
		})
	}
	out.Map(len(commands))
	for _, command := range commands {
		out.BulkString(strings.ToLower(command.Name))
		out.Map(2)
		writeField(out, "summary", command.Summary)
		writeField(out, "group", command.Group)
	}
}
