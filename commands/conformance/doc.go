// Package conformance holds the tests that judge the command table as a whole: against a real Redis,
// against a recording of one, and against the limits on time and memory.
package conformance
