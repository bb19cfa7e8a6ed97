package builtin

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"scansh/commands/argv"
	"scansh/highlight"
	"scansh/repl/job"
	"scansh/repl/job/save"
	"scansh/repl/output"
	"scansh/repl/output/prose"
	"scansh/repl/session"
	"scansh/repl/shell"
)

// savesSome reports whether the arguments have more than a file's name and switches.
func savesSome(args [][]byte) bool {
	return len(slices.DeleteFunc(slices.Clone(args), shell.IsOption)) > 1
}

// standardOutput stands in the place of a file's name.
const standardOutput = "-"

func saveFile(ctx context.Context, c *shell.Call) error {
	sel, options := newSelection()
	replace := options.Bool("replace", false, "")
	var how job.ExportOptions
	options.BoolVar(&how.WithoutTTLs, "without-ttls", false, "")
	options.Func("rate", "", job.WholeNumber(&how.Rate, 1))
	path, err := c.TakePath(options)
	if err != nil {
		return err
	}
	if path == standardOutput {
		c.Out = c.Out.Quiet() // An error or a note would pass for a line of the save.
	}
	if err := takePattern(c, options, sel, false); err != nil {
		return err
	}
	if path == standardOutput {
		return stream(ctx, c, sel, how)
	}
	if sel.Pattern == nil && strings.Contains(path, "*") { // It would save every key.
		return session.Mistakef("%s looks like a pattern. Give the file first, as in :save keys.redis user:*", highlight.Mention(path))
	}
	if c.Practice { // It could replace a file of the user's own keys.
		return session.Mistake("these keys are a lesson's. Type :lesson quit or :present quit first")
	}
	target, old, err := save.Target(path)
	if err != nil {
		return cannotSave(path, err)
	}
	if old != nil && !*replace {
		if err := approveReplacing(ctx, c, path, old, sel); err != nil {
			return err
		}
	}
	return export(ctx, c, saving{path: path, target: target, replaces: old != nil, options: how, selection: sel})
}

// stream leaves the end mark off a save that lacks something, so that whoever reads it fails too.
func stream(ctx context.Context, c *shell.Call, sel *job.Selection, options job.ExportOptions) error {
	var exported job.Exported
	err := save.Stream(c.Out.Stdout(), func(script *save.Script) (err error) {
		exported, err = job.Export(ctx, c.Session, sel, script, options)
		switch {
		case err != nil:
		case exported.Lost > 0:
			err = session.Mistakef("could not keep all of %s, so the output has no end mark", prose.Count(exported.Lost, exported.Noun))
		case exported.Stale != "":
			err = session.Mistakef("%s, so the output has no end mark. Save to a new file to rescue its keys", exported.Stale)
		}
		return err
	})
	if err := cmp.Or(c.Out.Flush(), err); err != nil {
		return err
	}
	where := describeDatabases(exported.Databases)
	if db := c.Backend.DB(); db != 0 && !sel.IsEverything() {
		where = fmt.Sprintf(" They go into database %d only if their reader has -n %[1]d too.", db)
	}
	c.Out.Note("Wrote " + prose.Count(exported.Count, exported.Noun) + "." + where +
		" Loading this overwrites what has the same name, even if that is newer.")
	return nil
}

// approveReplacing refuses to replace a saved file that may hold keys which the new one would not.
func approveReplacing(ctx context.Context, c *shell.Call, path string, old fs.FileInfo, sel *job.Selection) error {
	danger := path + " holds an earlier save that this run has not loaded whole"
	switch {
	case !sel.IsEverything():
		return session.Mistakef("%s exists, and this would save only some keys. Add --replace to lose what it holds", path)
	case c.Files.Has(old):
		return nil
	case !c.Out.IsTyped():
		return session.Mistakef("%s. Load it first, or add --replace to lose its keys", danger)
	}
	return c.Ask(ctx, danger+". Its keys would be lost.")
}

// A saving is a file that may be written, and what goes into it.
type saving struct {
	path      string // as the user gave it
	target    string // where that leads
	replaces  bool
	options   job.ExportOptions
	selection *job.Selection
}

func export(ctx context.Context, c *shell.Call, s saving) error {
	var exported job.Exported
	var exportErr error
	err := save.File(s.target, func(script *save.Script) error {
		exported, exportErr = job.Export(ctx, c.Session, s.selection, script, s.options)
		if exportErr == nil {
			exportErr = s.vet(exported)
		}
		return exportErr
	})
	switch {
	case exportErr != nil:
		return exportErr
	case err != nil:
		return cannotSave(s.path, err)
	}
	if saved, err := os.Stat(s.target); err == nil {
		c.Files.Add(saved)
	}
	what := prose.Count(exported.Count, exported.Noun) + " to " + argv.Quote(s.path)
	switch {
	case exported.Lost > 0:
		return session.Mistakef("saved %s, but could not keep all of %s", what, prose.Count(exported.Lost, exported.Noun))
	case exported.Stale != "":
		return session.Mistakef("saved %s, but they may be out of date: %s", what, exported.Stale)
	}
	sentence := "Saved " + what + "." + describeDatabases(exported.Databases)
	if exported.Expiring > 0 && !s.selection.IsEverything() { // Such a copy is often for practice on another day.
		sentence += " The copies of " + prose.Count(exported.Expiring, "key") + " expire when the originals do. --without-ttls makes them last."
	}
	return c.Out.Done(sentence)
}

// describeDatabases returns a further sentence for a file that names its databases.
func describeDatabases(databases []int) string {
	var numbers []string
	for _, db := range databases {
		numbers = append(numbers, strconv.Itoa(db))
	}
	switch len(numbers) {
	case 0:
		return ""
	case 1:
		return " It holds database " + numbers[0] + "."
	}
	return " It holds databases " + english.WordSeries(numbers, "and") + "."
}

// vet refuses to keep a file that would do harm.
func (s saving) vet(exported job.Exported) error {
	pattern := s.selection.Pattern
	isPlainWord := pattern != nil && !strings.ContainsAny(*pattern, "*?[")
	switch {
	case exported.Lost > 0 && s.replaces:
		return session.Mistakef("could not keep all of %s, so %s is left as it was. Save to a new file to keep the rest", prose.Count(exported.Lost, exported.Noun), s.path)
	case exported.Stale != "" && s.replaces:
		return session.Mistakef("%s, so %s is left as it was. Save to a new file to rescue its keys", exported.Stale, s.path)
	case exported.Count+exported.Lost == 0 && isPlainWord: // It may be the rest of the file's name.
		return session.Mistake("no key has the name that follows the file. Put a file name in double quotes if it has a space")
	}
	return nil
}

func cannotSave(path string, err error) error {
	return session.Mistakef("cannot save to %s: %v", path, output.WithoutPath(err))
}
