package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"scansh/commands/argv"
	"scansh/commands/reply"
	"scansh/commands/spool"
	"scansh/repl/output"
)

// commandFlags are redis-cli's ways of building the one command.
type commandFlags struct {
	lastFromStdin bool
	stdinTag      *string // the argument that standard input stands in for
	script        *string // a Lua file to run with EVAL
	quoted        bool    // each argument is spelled as at the prompt
}

func (o *options) defineCommand() {
	f, c := o.flags, &o.build
	f.BoolVarP(&c.lastFromStdin, "stdin", "x", false, "take COMMAND's last argument from standard input")
	f.FuncP("stdin-for", "X", "take COMMAND's argument `TAG` from standard input", optionalText(&c.stdinTag))
	f.BoolVar(&c.quoted, "quoted-input", false, `read COMMAND's arguments as the prompt does, as in '"a\x00b"'`)
	f.Func("eval", "run the Lua `FILE` with the arguments KEY... , ARG...", optionalText(&c.script))
}

// checkCommand finishes the command, apart from what has to be read.
func (o *options) checkCommand() (err error) {
	if o.flags.Changed("cluster") && len(o.command) > 0 && slices.Contains(clusterManagerCommands, string(o.command[0])) {
		return leftToRedisCLI("--cluster " + string(o.command[0]))
	}
	for i := 0; o.build.quoted && i < len(o.command); i++ {
		o.command[i], err = unquote(o.command[i])
		if err != nil {
			return fmt.Errorf("--quoted-input: word %d: %w", i+1, err)
		}
	}
	if o.build.script != nil {
		o.command = evalCommand(o.command)
	}
	if tag := o.build.stdinTag; tag != nil && len(o.command) > 0 && o.tagIndex() < 0 {
		return errors.New("-X: its tag is not among the command's arguments")
	}
	return o.excludes("stdin", "stdin-for")
}

func unquote(text []byte) ([]byte, error) {
	words, err := argv.Split(text)
	if err != nil || len(words) != 1 {
		return nil, errors.New(`give one word, quoted as at the prompt, such as '"a b\x00"'`)
	}
	return words[0].Value, nil
}

// evalCommand turns keys, a comma and arguments into an EVAL, whose script is still to be read.
func evalCommand(words [][]byte) [][]byte {
	keys, args := words, [][]byte(nil)
	if comma := slices.IndexFunc(words, func(word []byte) bool { return string(word) == "," }); comma >= 0 {
		keys, args = words[:comma], words[comma+1:]
	}
	return slices.Concat(argv.Words("EVAL", "", strconv.Itoa(len(keys))), keys, args)
}

func (o *options) tagIndex() int {
	return slices.IndexFunc(o.command, func(word []byte) bool { return bytes.Equal(word, []byte(*o.build.stdinTag)) })
}

// readCommand fills in the parts of the command that come from a file or from standard input.
func (o *options) readCommand(stdin io.Reader) (err error) {
	switch c := o.build; {
	case c.lastFromStdin:
		o.command = append(o.command, nil)
		o.command[len(o.command)-1], err = readValue("-x: standard input", stdin)
	case c.stdinTag != nil:
		o.command[o.tagIndex()], err = readValue("-X: standard input", stdin)
	}
	if err != nil || o.build.script == nil {
		return err
	}
	file, err := os.Open(*o.build.script)
	if err != nil {
		return fmt.Errorf("--eval: cannot read %s: %w", *o.build.script, output.WithoutPath(err))
	}
	defer func() { _ = file.Close() }()
	o.command[1], err = readValue("--eval: "+*o.build.script, file)
	return err
}

func readValue(name string, in io.Reader) ([]byte, error) {
	held, limit := spool.Spool{Limit: 32 << 20, Lenient: true}, int64(min(reply.Limit, argv.MaxLength))
	defer held.Close()
	switch n, err := io.Copy(&held, io.LimitReader(in, limit+1)); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, output.WithoutPath(err))
	case n <= limit:
		return held.Join([]byte{})
	case reply.Limit < argv.MaxLength:
		return nil, fmt.Errorf("%s is longer than %s", name, reply.DescribeLimit())
	}
	return nil, fmt.Errorf("%s is longer than the limit for a value, 512 MiB", name)
}

var (
	clusterManagerCommands = strings.Fields("create check info fix reshard rebalance add-node del-node call set-timeout import backup help")

	// redisCLIModes are the starts of those of redis-cli's flags that have nothing to do with scanning,
	// or whose work scansh does in another way.
	redisCLIModes = strings.Fields("cluster- stat latency intrinsic-latency rdb functions-rdb replica slave lru-test hotkeys " +
		"memkeys-samples keystats-samples ldb vset-recall pipe-timeout show-pushes tls-ciphers verbose")
)

func isRedisCLIMode(flag string) bool {
	return slices.ContainsFunc(redisCLIModes, func(start string) bool { return strings.HasPrefix(flag, start) })
}

func leftToRedisCLI(what string) error {
	if what == "--hotkeys" {
		return errors.New("--hotkeys is redis-cli's. Use redis-cli for that, or here :each '*' OBJECT FREQ {key}")
	}
	return fmt.Errorf("%s is redis-cli's, and scansh does not have it. Use redis-cli for that", what)
}
