// Package check judges a program's scan loop.
//
// It runs the program once for each scenario. A server lends it the embedded engine on a loopback
// port, a trial plays the scenario and records each call, and a judge finds the first mistake in that
// record. Start at Check.Run.
package check

import (
	"context"
	"errors"
	"fmt"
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

// noun is what the exercise walks over.
func (e Exercise) noun() string {
	if e == Fields {
		return "field"
	}
	return "key"
}

// command is the cursor command that the exercise is about.
func (e Exercise) command() string {
	if e == Fields {
		return "HSCAN"
	}
	return "SCAN"
}

// A Check is one program's attempt at an exercise.
type Check struct {
	exercise  Exercise
	scenarios []*scenario
	limits    limits
	launch    func(ctx context.Context, address string) (outcome, error)
}

// New returns a check of a program, which is given with its arguments.
func New(exercise Exercise, program []string) *Check {
	return &Check{
		exercise:  exercise,
		scenarios: scenariosFor(exercise),
		limits:    defaultLimits,
		launch: func(ctx context.Context, address string) (outcome, error) {
			return runProgram(ctx, program, address)
		},
	}
}

// Run plays every scenario, and hands each verdict to show as soon as it is known. An error means that
// the check could not be made, and says nothing of the loop.
func (c *Check) Run(ctx context.Context, show func(Verdict)) (*Report, error) {
	report := &Report{Exercise: c.exercise, Passed: true}
	gaveUp := false
	for _, s := range c.scenarios {
		verdict := Verdict{Name: s.name, Result: Skipped, Required: !s.onlyWarns}
		if !gaveUp {
			t, result, err := c.play(ctx, s)
			if err != nil {
				return nil, err
			}
			verdict = judge(t, result)
			// Another run might reach somebody's own server, or would take as long to fail.
			gaveUp = !t.connected || isLimit(result.endedBy)
			if verdict.Result == Failed && report.Passed && t.connected {
				report.lesson = writeLesson(t, verdict)
			}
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

	t := newTrial(c.exercise, s)
	server, err := startServer(run, end, t, c.limits)
	if err != nil {
		return nil, outcome{}, fmt.Errorf("cannot listen on a loopback port: %w", err)
	}
	result, err := c.launch(run, server.address())
	endedBy := server.stop()
	if result.endedBy == nil {
		result.endedBy = endedBy
	}
	if ctx.Err() != nil {
		return nil, outcome{}, ctx.Err()
	}
	return t, result, err
}
