package commands

const (
	longestValue = 512 << 20
	mostPicks    = 10_000_000

	errTooManyPicks failure = "ERR count is past the limit of 10000000 repeated picks"
	errLongReply    failure = "ERR reply is past the limit of 512 MiB"
)

// checkLength refuses to write n bytes at an offset if the string would be too long.
func checkLength(offset, n int64) {
	if offset > longestValue-n {
		fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	}
}

// A replySize counts the bytes in a reply that can repeat a value, and so be far larger than the data.
type replySize int

func (s *replySize) add(text []byte) {
	if *s += replySize(len(text)); *s > longestValue {
		fail(errLongReply)
	}
}
