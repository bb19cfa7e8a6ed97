// Package check judges a program's scan loop.
//
// It runs the program once for each scenario. A server lends it the embedded engine, a trial plays
// the scenario and records each call, and a judge finds the first mistake in that record. Start at
// Check.Run. Package local has the process and the port.
package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// An Exercise is the task that a program is set.
type Exercise string

// The exercises.
const (
	List   Exercise = "list"
	Count  Exercise = "count"
	Delete Exercise = "delete"
	Fields Exercise = "fields"
)

// ParseExercise returns the exercise with a name.
func ParseExercise(name string) (Exercise, error) {
	if !slices.Contains([]Exercise{List, Count, Delete, Fields}, Exercise(name)) {
		return "", errors.New("give an exercise first: list, count, delete or fields")
	}
	return Exercise(name), nil
}

// A Check is one program's attempt at an exercise.
type Check struct {
	task      *task
	scenarios []*scenario
	limits    limits
	program   Program
}

// A Program runs a loop once against a server, until it is over or ctx ends. failure says how it
// crashed, if it did. An error means that it could not be run.
type Program func(ctx context.Context, server *Server) (failure string, err error)

// New returns the default check of a program.
func New(exercise Exercise, program Program) *Check {
	c := &Check{task: &task{exercise: exercise}, limits: defaultLimits, program: program}
	_ = c.SetOptions(Options{}) // These are valid for every exercise.
	return c
}

// SetOptions fits the check to its program. The error names the flag that is wrong.
func (c *Check) SetOptions(options Options) error {
	t, err := newTask(c.task.exercise, options)
	if err == nil {
		c.task, c.scenarios = t, t.scenarios()
	}
	return err
}

// Run plays every scenario, and hands each verdict to show as soon as it is known. An error means that
// the check could not be made, and says nothing of the loop.
func (c *Check) Run(ctx context.Context, show func(Verdict)) (*Report, error) {
	report := &Report{Exercise: c.task.exercise, Passed: true}
	gaveUp := false
	for _, s := range c.scenarios {
		verdict := Verdict{Name: s.name, Result: Skipped, Required: !s.onlyWarns}
		if !gaveUp && !c.task.skips(s) {
			t, result, err := c.play(ctx, s)
			if err != nil {
				return nil, err
			}
			verdict = judge(t, result)
			// Another run might reach somebody's own server, or would take as long to fail in the same way.
			gaveUp = !t.connected || isLimit(result.endedBy) || verdict.Cause == NoScan || verdict.Cause == NotServed
			if verdict.Result == Failed && report.Passed && !verdict.needsSetUp && t.data.canReplay() {
				report.lesson = writeLesson(t, verdict)
			}
		}
		if !gaveUp || verdict.Result != Skipped {
			show(verdict)
		}
		report.Passed = report.Passed && verdict.Result != Failed
		report.Scenarios = append(report.Scenarios, verdict)
	}
	return report, nil
}

// play runs the program once, against a server that lasts just as long.
func (c *Check) play(ctx context.Context, s *scenario) (*trial, outcome, error) {
	run, end := context.WithCancelCause(ctx)
	defer end(nil)
	timer := time.AfterFunc(c.limits.run, func() { end(limitf("ran for %s", spellDuration(c.limits.run))) })
	defer timer.Stop()

	t := newTrial(c.task, s)
	server := newServer(run, end, t, c.limits)
	defer server.silence.Stop()
	failure, err := c.program(run, server)
	result := outcome{output: server.stdout.text.String(), errorOutput: server.stderr.String(), failure: failure, endedBy: context.Cause(run)}
	return t, result, cmp.Or(ctx.Err(), err)
}
