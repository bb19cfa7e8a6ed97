package job

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"scansh/commands"
	"scansh/commands/argv"
	"scansh/commands/redact"
	"scansh/highlight"
	"scansh/repl/backend"
	"scansh/repl/session"
)

// A plan is every command that :each will run: a template, and the names to fill it with. It is made
// and checked whole before the first write. So a command cannot feed the scan with keys that it makes,
// and nothing is changed after a scan that was not complete.
type plan struct {
	commands.Conduct // of the template
	finder           *finder
	template         *Template
	names            queue
	some             someNames
	shared           sharedKeys

	keepsTargets bool // it renames, and must replace no key
	inCluster    bool
	leavesSlot   bool // some command's keys are not in the slot of the key that the selection tests

	clashes *clashFinder // nil if no two commands can clash
	line    argv.Line
}

// make finds the names, and refuses a plan that would lose data or fail halfway. Call close afterwards.
func (p *plan) make(ctx context.Context) error {
	p.names = newQueue()
	about, sel := p.finder.session.Backend.About(), p.finder.selection
	if about.RoughSizes && sel.SizeAbove != nil && sel.In == nil && !p.OnlyReads {
		return refuse("this server only guesses at the size of a key, so --size-above cannot choose keys for a write")
	}
	p.inCluster, p.finder.inBulk = about.Cluster, p.keepsTargets
	p.line.Words = make([][]byte, len(p.template.words))
	if p.mayClash() {
		p.clashes = newClashFinder()
		defer p.clashes.close()
	}
	err := p.finder.find(ctx, nil, func(items []*item) error {
		for _, it := range items {
			if sel.Contains != nil && sel.In == nil && p.has(commands.Removes, commands.Overwrites) {
				p.shared.add(it)
			}
			if err := p.add(it.name); err != nil {
				return err
			}
		}
		return p.checkTargets(ctx, items)
	})
	if err == nil && p.clashes != nil {
		err = p.clashes.finish()
	}
	if clash, ok := errors.AsType[*clashError](err); ok {
		return p.explain(clash)
	}
	return err
}

func (p *plan) close() { p.names.Close() }

// command returns the words for a name. They are valid until the next call.
func (p *plan) command(name []byte) [][]byte {
	p.template.fill(&p.line, name)
	return p.line.Words
}

// spell returns the command for a name as a message shows it.
func (p *plan) spell(name []byte) string { return spellMasked(p.command(name)) }

func spellMasked(words [][]byte) string {
	masked, _ := redact.Mask(words)
	return highlight.Clip(argv.Spell(masked), 120)
}

// has reports whether the command has any of these effects on a key.
func (p *plan) has(effects ...commands.Effect) bool {
	return slices.ContainsFunc(p.Keys, func(use commands.KeyUse) bool { return slices.Contains(effects, use.Effect) })
}

// startsWithOwnKey reports whether the command's first key differs from name to name.
func (p *plan) startsWithOwnKey() bool { return len(p.Keys) > 0 && p.template.hasGapAt(p.Keys[0].At) }

func destroys(use commands.KeyUse) bool {
	return use.Effect == commands.Removes || use.Effect == commands.Overwrites
}

// mayClash is false for the likes of UNLINK {key}, where different names give different keys.
func (p *plan) mayClash() bool {
	uses := slices.DeleteFunc(slices.Clone(p.Keys), func(use commands.KeyUse) bool { return !destroys(use) })
	return len(uses) > 1 || len(uses) == 1 && !p.template.isUniqueAt(uses[0].At)
}

// destroyedBy returns the keys that a command removes or overwrites whole. One that it also reads is
// only added to, as by SUNIONSTORE all all more.
func (p *plan) destroyedBy(words [][]byte) (keys [][]byte) {
	for _, use := range p.Keys {
		isSame := func(key []byte) bool { return bytes.Equal(key, words[use.At]) }
		isRead := slices.ContainsFunc(p.Keys, func(other commands.KeyUse) bool {
			return other.Effect == commands.Reads && isSame(words[other.At])
		})
		if destroys(use) && !isRead && !slices.ContainsFunc(keys, isSame) {
			keys = append(keys, words[use.At])
		}
	}
	return keys
}

func (p *plan) add(name []byte) error {
	p.some.add(name)
	if err := p.names.add(name); err != nil {
		return err
	}
	if err := p.checkSlots(name); err != nil || p.clashes == nil {
		return err
	}
	words := p.command(name)
	return p.clashes.add(words, p.destroyedBy(words))
}

func (p *plan) checkSlots(name []byte) error {
	if !p.inCluster || len(p.Keys) == 0 {
		return nil
	}
	words := p.command(name)
	slot := backend.SlotOf(words[p.Keys[0].At])
	for _, use := range p.Keys[1:] {
		if backend.SlotOf(words[use.At]) != slot {
			return refuse("the keys of %s are in different slots, so a cluster cannot run it", p.spell(name))
		}
	}
	p.leavesSlot = p.leavesSlot || backend.SlotOf(p.finder.keyOf(name)) != slot
	return nil
}

// checkTargets refuses a rename onto a key that exists. One that cannot be seen is safe all the same,
// since each rename runs as RENAMENX.
func (p *plan) checkTargets(ctx context.Context, items []*item) error {
	if !p.keepsTargets {
		return nil
	}
	targets := make([]*item, len(items))
	for i, it := range items {
		targets[i] = &item{name: bytes.Clone(p.command(it.name)[2])}
	}
	p.finder.session.Backend.PreferReplicas(false) // A replica may not have a new key yet.
	defer p.finder.session.Backend.PreferReplicas(true)
	if err := newKeyInspector(p.finder.asker, nil).lookUp(ctx, targets, typeFact); err != nil {
		return err
	}
	for i, target := range targets {
		if target.findings[typeFact].known && !target.gone {
			return refuse("%s would overwrite %s, which exists. --replace allows that", p.spell(items[i].name), highlight.Mention(target.name))
		}
	}
	return nil
}

// explain goes through the names again, to find two different commands that clash.
func (p *plan) explain(clash *clashError) error {
	var first [][]byte
	for {
		name, err := p.names.next()
		if err != nil {
			return err
		}
		words := p.command(name)
		switch {
		case !slices.ContainsFunc(p.destroyedBy(words), func(key []byte) bool { return bytes.Equal(key, clash.key) }):
		case first == nil:
			first = argv.Clone(words)
		case !slices.EqualFunc(first, words, bytes.Equal):
			hint := ""
			if bytes.ContainsRune(clash.key, '*') {
				hint = ". For what a * of the pattern matched, write {1}"
			}
			return refuse("%s and %s would both remove or overwrite %s%s", spellMasked(first), spellMasked(words), highlight.Mention(clash.key), hint)
		}
	}
}

func refuse(format string, args ...any) error {
	return session.Mistakef("nothing was changed: "+format, args...)
}
