package cli

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/engine/dict"
	"scansh/highlight"
	"scansh/repl"
	"scansh/repl/backend/remote"
	"scansh/repl/job"
	"scansh/repl/learn/check"
)

// options is the command line, read and checked.
type options struct {
	flags    *pflag.FlagSet
	headings map[*pflag.Flag]string // each flag's in --help
	config   repl.Config
	command  [][]byte

	protocol int // 0 if the format decides
	color    string

	server serverFlags
	remote remote.Options

	db, times       int
	build           commandFlags
	readOnly        bool
	load            []string
	pipe, scan      bool
	selection       job.Selection
	selectionFlags  []string
	jobOptions      []string // those flags and statsFlags as they were given, but for the pattern
	stats           bool
	statsOptions    job.StatsOptions
	lesson, present *string
	exercise        check.Exercise
	skip            []string
	checker         *check.Check
	starter         string // its source
	help, version   bool
}

var statsFlags = []string{"depth", "top", "sample"}

func parse(args []string) (*options, error) {
	o := &options{
		flags:    pflag.NewFlagSet("scansh", pflag.ContinueOnError),
		config:   repl.Config{Seed: dict.DefaultSeed, MaxMemory: defaultMaxMemory(), LessonMemory: defaultMaxMemory()},
		headings: map[*pflag.Flag]string{},
		color:    "auto",
		times:    1,
	}
	o.flags.SetInterspersed(false)
	o.flags.SetOutput(io.Discard)
	o.flags.SortFlags = false
	o.section("Running commands", o.defineRunning)
	o.section("Listing and summing up keys", o.defineScanning)
	o.section("Learning and teaching", o.defineTeaching)
	o.section("Checking a scan loop", o.defineChecking)
	o.section("Output", o.defineOutput)
	o.section("The embedded engine", o.defineEngine)
	o.section("A real server", o.defineServer)
	o.section("About scansh", o.defineAbout)
	err := o.flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if flag.Name != "pattern" && flag.Name != "quoted-pattern" && slices.Contains(slices.Concat(o.selectionFlags, statsFlags), flag.Name) {
			o.jobOptions = append(o.jobOptions, "--"+flag.Name+"="+value)
		}
		return o.flags.Set(flag.Name, value)
	})
	if err != nil {
		return nil, err
	}
	o.command = argv.Words(o.flags.Args()...)
	return o, o.check()
}

// isLetteredFlag reports whether the parser would take a word for flags with one dash, had it come
// before the command. A word that could as well be a number or text is left to be data.
func (o *options) isLetteredFlag(word []byte) bool {
	letters, hasDash := strings.CutPrefix(string(word), "-")
	if _, err := strconv.ParseFloat(string(word), 64); err == nil || !hasDash {
		return false
	}
	for i := range len(letters) {
		flag, rest := o.flags.ShorthandLookup(letters[i:i+1]), letters[i+1:]
		takesValue := flag != nil && flag.NoOptDefVal == ""
		switch {
		case flag == nil:
			return false
		case rest == "" || rest[0] == '=':
			return true
		case takesValue: // -n3 and -s/tmp/socket are flags, but -new and -suffix are words.
			return !unicode.IsLetter([]rune(rest)[0]) || strings.Contains(rest, "://")
		}
	}
	return false
}

func (o *options) defineAbout() {
	o.flags.BoolVar(&o.help, "help", false, "print this")
	o.flags.BoolVarP(&o.version, "version", "v", false, "print the version")
}

func (o *options) defineRunning() {
	f := o.flags
	f.StringArrayVar(&o.load, "load", nil, "run `FILE` first, printing only errors; repeatable")
	f.BoolVar(&o.pipe, "pipe", false, "run standard input, printing only errors and a count")
	f.FuncP("db", "n", "start in database `N`", job.WholeNumber(&o.db, 0))
	f.BoolVarP(&o.config.StopOnError, "stop-on-error", "e", false, "stop at the first error")
	f.BoolVar(&o.readOnly, "read-only", false, "refuse whatever could change data or settings")
	o.defineCommand()
	f.FuncP("repeat", "r", "run COMMAND `N` times; -1 is for ever", job.WholeNumber(&o.times, -1))
	f.FuncP("interval", "i", "wait `SECONDS` between commands", seconds(&o.config.Interval))
}

// defineScanning keeps the names of the flags that choose keys, which only a scan can use.
func (o *options) defineScanning() {
	f := o.flags
	f.BoolVar(&o.scan, "scan", false, "print every key that the next flags choose")
	choosing := pflag.NewFlagSet("", pflag.ContinueOnError)
	choosing.SortFlags = false
	choosing.Func("pattern", "only keys that match `GLOB`", optionalText(&o.selection.Pattern))
	choosing.Func("quoted-pattern", "the same, with the `GLOB` quoted as at the prompt", func(text string) error {
		pattern, err := unquote([]byte(text))
		o.selection.Pattern = new(string(pattern))
		return err
	})
	o.selection.Define(choosing)
	choosing.VisitAll(func(flag *pflag.Flag) { o.selectionFlags = append(o.selectionFlags, flag.Name) })
	f.AddFlagSet(choosing)
	f.BoolVar(&o.stats, "keystats", false, "sum those keys up, as :stats does")
	f.BoolVar(&o.stats, "bigkeys", false, "the same as --keystats")
	f.BoolVar(&o.stats, "memkeys", false, "the same as --keystats")
	o.statsOptions.Define(f)
}

func (o *options) defineTeaching() {
	o.flags.Func("lesson", "start lesson `N|FILE`: a built-in one, or your own", optionalText(&o.lesson))
	o.flags.Func("present", "show the lesson or script `N|FILE` to a room, one command for each Enter", optionalText(&o.present))
}

func (o *options) defineOutput() {
	f, printer := o.flags, &o.config.Printer
	format := func(name string, format highlight.Format, usage string) {
		f.BoolFunc(name, usage, switchOn(func() { printer.Format, o.config.FormatChosen = format, true }))
	}
	format("pretty", highlight.Pretty, "print as the prompt does (default on a terminal)")
	format("raw", highlight.Raw, "print bare values (default elsewhere)")
	format("no-raw", highlight.NoRaw, "print as redis-cli does on a terminal")
	format("csv", highlight.CSV, "print CSV")
	format("json", highlight.JSON, "print one JSON value a line")
	format("quoted-json", highlight.QuotedJSON, "print JSON with only ASCII in it")
	f.BoolFuncP("resp2", "2", "use RESP2's reply shapes (default)", switchOn(func() { o.protocol = 2 }))
	f.BoolFuncP("resp3", "3", "use RESP3's reply shapes (default for JSON)", switchOn(func() { o.protocol = 3 }))
	f.StringVarP(&printer.Delimiter, "delimiter", "d", "\n", "with --raw: put `TEXT` between values")
	f.StringVarP(&printer.Terminator, "terminator", "D", "\n", "with --raw: put `TEXT` after each reply")
	f.BoolVar(&o.config.Echo, "echo", false, "print each line and comment before its reply")
	f.Func("color", "`WHEN` to use colour: auto, always or never", func(when string) error {
		o.color = when
		if !slices.Contains([]string{"auto", "always", "never"}, when) {
			return errors.New("give auto, always or never")
		}
		return nil
	})
}

func (o *options) defineEngine() {
	o.flags.Func("model", "size tables as `SERVER` does: redis (default) or valkey", func(name string) (err error) {
		o.config.Model, err = dict.ParseModel(name)
		return err
	})
	o.flags.Func("seed", "the seed of every hash: up to 32 `HEX` digits, random, or valkey:TEXT to match valkey-server --hash-seed TEXT", func(text string) (err error) {
		o.config.Seed, err = dict.ParseSeed(text)
		return err
	})
	o.flags.Func("maxmemory", "refuse writes past `SIZE` (default a third of the memory there is, up to 4gb; 0 for none)", func(text string) error {
		size, ok := commands.ParseMemory([]byte(text))
		o.config.MaxMemory = size
		if !ok {
			return errors.New("give bytes, or a size such as 100mb or 8gb")
		}
		return nil
	})
}
