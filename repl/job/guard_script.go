package job

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// guardScript runs the command in ARGV[2] onward if its tests hold. KEYS[1] is the key that they are
// about, and ARGV[1] is the item's name. It returns a list with the command's reply, or an empty one.
// It goes with every call, since a server may forget a script.
const guardScript = `local function within(least,most,n) ` +
	`if type(n)=='table' then n=n[1] end return type(n)=='number' and n>=least and n<=most end ` +
	`if %s then return {redis.pcall(unpack(ARGV,2))} end return {}`

// tryScript says why a script cannot make the tests here, or returns "" if it can.
func (c *changer) tryScript(ctx context.Context, name []byte) (obstacle string, err error) {
	if !c.plan.InScript {
		return "a script may not be able to call this command", nil
	}
	script := ""
	for _, test := range c.tests() {
		script += "redis.call(" + c.luaArguments(test.fact) + ") "
	}
	answer, err := c.finder.askOne(ctx, c.eval([]byte(script+"return 1"), name, c.plan.command(name)))
	if err != nil || string(answer) == ":1\r\n" {
		return "", err
	}
	return complaint([]byte("EVAL"), answer), nil
}

func (c *changer) attemptByScript(ctx context.Context, items []*item) (again []*item, err error) {
	items, err = c.stillSelected(ctx, items)
	if err != nil {
		return nil, err
	}
	script := c.script()
	lines := make([]argv.Line, len(items))
	for i, line := range c.writes.linesFor(items) {
		lines[i].Words = c.eval(script, items[i].name, line.Words)
	}
	err = send(ctx, c.session, lines, func(i int, r reply.Reader) bool {
		results := r.Values()
		switch {
		case len(results) == 1:
			return c.take(items[i], results[0])
		case r.Peek().Kind != reply.Array:
			return c.take(items[i], asError([]byte("EVAL"), r))
		}
		again = append(again, items[i])
		return c.failed == nil
	})
	return again, err
}

// eval returns the call of a script for an item, with the item's command as its arguments.
func (c *changer) eval(script, name []byte, command [][]byte) [][]byte {
	uses := c.plan.Keys
	words := make([][]byte, 0, 5+len(uses)+len(command))
	words = append(words, []byte("EVAL"), script, strconv.AppendInt(nil, int64(1+len(uses)), 10), c.finder.keyOf(name))
	for _, use := range uses {
		words = append(words, command[use.At])
	}
	words = append(words, name)
	return append(words, command...)
}

// script fills guardScript with the tests, each by the way that has just worked.
func (c *changer) script() []byte {
	var tests []string
	for _, test := range c.tests() {
		source := c.finder.sources[test.fact]
		least, most := test.least, test.most
		if unit := source.ways[source.best].unit; unit > 1 && least >= 0 {
			least, most = (least+unit-1)/unit, most/unit
		}
		floor := strconv.FormatInt(least, 10)
		if test.fact == sizeFact && c.finder.selection.In != nil { // A field's name counts toward its size.
			floor += "-#ARGV[1]"
		}
		tests = append(tests, fmt.Sprintf("within(%s,%d,redis.pcall(%s))", floor, most, c.luaArguments(test.fact)))
	}
	return fmt.Appendf(nil, guardScript, strings.Join(tests, " and "))
}

// luaArguments returns the lookup of a fact as a script would call it. No name is ever part of a script.
func (c *changer) luaArguments(f fact) string {
	source := c.finder.sources[f]
	var arguments []string
	for _, word := range source.ways[source.best].words {
		arguments = append(arguments, "'"+string(word)+"'")
	}
	if c.finder.selection.In == nil {
		return strings.Join(arguments, ",") + ",KEYS[1]"
	}
	arguments[1] = "KEYS[1]"
	return strings.Join(arguments, ",") + ",ARGV[1]"
}
