package commands

import (
	"unsafe"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

const (
	mostPicks = 10_000_000

	errTooManyPicks failure = "ERR count is past the limit of 10000000 repeated picks"
	errLongReply    failure = "ERR reply is past the limit of 512 MiB"
)

// longest returns the most bytes in a value or a reply. A short command can ask for either, and the
// check for room comes only before it.
func (s *Session) longest() int { return min(argv.Share(s.Engine.MaxMemory), argv.MaxLength) }

func (s *Session) replyTooLong() failure {
	if s.longest() < argv.MaxLength {
		return "OOM reply is past its limit, a quarter of 'maxmemory'"
	}
	return errLongReply
}

// checkUnionSize refuses a union of sorted sets whose members could not all be listed for sorting.
func checkUnionSize(all operands) {
	members := 0
	for i := range all {
		members += all[i].Len()
	}
	if members > reply.Limit/int(unsafe.Sizeof(scored{})) {
		failf("OOM the members to unite are past %s", reply.DescribeLimit())
	}
}

// checkLength refuses to write n bytes at an offset if the string would be too long.
func (c *call) checkLength(offset, n int64) {
	if offset > argv.MaxLength-n {
		fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	}
	if offset+n > int64(c.longest()) {
		fail("OOM string is past its limit, a quarter of 'maxmemory'")
	}
}

// A replySize counts the bytes in a reply that can repeat a value, and so be far larger than the data.
type replySize int

func (s *replySize) add(c *call, text []byte) {
	*s += replySize(len(text))
	if int(*s) > c.longest() {
		fail(c.replyTooLong())
	}
}

// reserve makes room for so many values that have this size together.
func (s replySize) reserve(out *reply.Buffer, values int) {
	const framing = len("$123\r\n\r\n*2\r\n")
	out.Reserve(int(s) + values*framing)
}

// replyValues replies with the value of each name. Once that grows long, it measures the whole first.
func (c *call) replyValues(names [][]byte, lookUp func(name []byte) (value []byte, found bool)) {
	const worthMeasuring = 1 << 20
	start, measured := c.out.Len(), false
	c.out.Array(len(names))
	for _, name := range names {
		value, found := lookUp(name)
		if !measured && c.out.Len()-start+len(value) > worthMeasuring {
			var size replySize
			for _, other := range names {
				text, _ := lookUp(other)
				size.add(c, text)
			}
			size.reserve(c.out, len(names))
			measured = true
			value, found = lookUp(name) // Looking the others up may have removed expired fields, and moved this one.
		}
		c.bulkOrNull(value, found)
	}
}
