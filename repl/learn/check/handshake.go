package check

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"scansh/commands"
	"scansh/commands/reply"
)

// clientSettings are accepted, and change nothing. So a client that tracks keys is sent no invalidation.
var clientSettings = []string{"TRACKING", "CACHING", "NO-EVICT", "NO-TOUCH"}

// answerHandshake answers what a client sends to set up a connection, where the engine's own answer
// would not do. It reports whether the command was of that kind.
func (c *connection) answerHandshake(words [][]byte) bool {
	switch name := words[0]; {
	case commands.Is(name, "AUTH") && (len(words) == 2 || len(words) == 3):
		c.server.trial.passwords.add(words[len(words)-1])
		c.out.Status("OK")
	case commands.Is(name, "HELLO"):
		c.hello(words)
	case commands.Is(name, "CLIENT") && len(words) > 2 && slices.Contains(clientSettings, strings.ToUpper(string(words[1]))):
		c.out.Status("OK")
	default:
		return false
	}
	return true
}

// hello lets any user in.
func (c *connection) hello(words [][]byte) {
	t := c.server.trial
	for i := 2; i+2 < len(words); i += 2 { // Only AUTH has more than one argument.
		if commands.Is(words[i], "AUTH") {
			t.passwords.add(words[i+2])
			words = slices.Concat(words[:i], words[i+3:])
			break
		}
	}
	greeting := reply.Buffer{RESP3: c.out.RESP3}
	c.session.Do(words, &greeting)
	wire := []byte(greeting.Reader())
	if t.cluster {
		wire = bytes.Replace(wire, []byte("$10\r\nstandalone"), []byte("$7\r\ncluster"), 1)
	}
	c.out.RESP3 = greeting.RESP3
	c.out.Raw(wire)
}

// passwords are those that a program has logged in with.
type passwords []string

func (p *passwords) add(password []byte) {
	const most = 100
	if len(password) > 0 && len(*p) < most && !slices.Contains(*p, string(password)) {
		*p = append(*p, string(password))
	}
}

var loginInURL = regexp.MustCompile(`://[^/\s]*@`)

// hide takes them out of a program's output, and with them the login in any URL.
func (p passwords) hide(text string) string {
	var pairs []string
	for _, password := range slices.SortedFunc(slices.Values(p), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, password, "***")
	}
	return loginInURL.ReplaceAllString(strings.NewReplacer(pairs...).Replace(text), "://***@")
}
