package job

import (
	"context"
	"fmt"

	"scansh/commands"
)

// chooseGuard makes the selection's test and the write one step, where another client could come
// between them: by a script, or else by WATCH.
func (c *changer) chooseGuard(ctx context.Context) error {
	p := c.plan
	if sel := p.finder.selection; sel.IdleAbove != nil && sel.Contains != nil && p.finder.session.Backend.About().ReadsTouch {
		return refuse("--contains has reset the idle times, so --idle-above cannot be tested again. The two together need CLIENT NO-TOUCH, from Redis 7.2")
	}
	if len(p.some) == 0 || p.Harmless || len(c.tests()) == 0 || !c.session.Backend.About().Remote {
		return nil
	}
	obstacle := "in a cluster, that needs the command's keys in the slot of the key that is tested"
	if !p.leavesSlot {
		noScript, err := c.tryScript(ctx, p.some[0])
		if err != nil || noScript == "" {
			c.attempt = c.attemptByScript
			return err
		}
		w := newWatcher(c)
		noWatch, err := w.try(ctx, p.some[0])
		if err != nil || noWatch == "" {
			c.attempt, c.close, c.largest = w.attempt, w.close, min(c.largest, w.largestWindow())
			return err
		}
		obstacle = fmt.Sprintf("that needs permission for EVAL, or for WATCH, MULTI and EXEC (%s; %s)", noScript, noWatch)
	}
	if p.has(commands.Trims, commands.Removes, commands.Overwrites, commands.Unknown) {
		return refuse("a %s could change between its test and %s. The two must be one step, and %s", p.finder.noun(), p.template.words[0], obstacle)
	}
	return nil
}

// tests returns the selection's conditions on facts that can change.
func (c *changer) tests() (tests []condition) {
	for _, test := range c.finder.conditions {
		if c.finder.sources[test.fact] != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// keyOf returns the key that holds the item of this name.
func (f *finder) keyOf(name []byte) []byte {
	if f.selection.In != nil {
		return []byte(*f.selection.In)
	}
	return name
}
