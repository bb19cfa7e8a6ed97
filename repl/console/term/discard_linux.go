package term

import (
	"os"

	"golang.org/x/sys/unix"
)

// discardTyped drops what has been typed and not yet read.
func discardTyped(in *os.File) error {
	return unix.IoctlSetInt(int(in.Fd()), unix.TCFLSH, unix.TCIFLUSH)
}
