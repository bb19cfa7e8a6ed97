package save

import (
	"bytes"
	"strconv"
	"strings"

	"scansh/commands"
)

// A saved file describes itself in marks. Each is an ECHO of some text, so that redis-cli takes it too.
const (
	markLead  = "scansh save "
	signature = markLead + "format "             // The first line has this, and then the version.
	format    = "2"                              // Format 1 has no end mark.
	backupOf  = markLead + "backup of database " // It follows the first line of a backup.
	endMark   = markLead + "end"
)

// markOf returns the text of a mark, or "" for any other command.
func markOf(words [][]byte) string {
	if len(words) == 2 && bytes.HasPrefix(words[1], []byte(markLead)) && commands.Is(words[0], "ECHO") {
		return string(words[1])
	}
	return ""
}

// IsMark reports whether a command is one of the marks.
func IsMark(words [][]byte) bool { return markOf(words) != "" }

// IsSignature reports whether a command is the one that starts a saved file, of any version.
func IsSignature(words [][]byte) bool { return strings.HasPrefix(markOf(words), signature) }

// PromisesEnd reports whether a command starts a saved file that has an end mark, if it is whole.
func PromisesEnd(words [][]byte) bool { return markOf(words) == signature+format }

// IsEnd reports whether a command is the end mark.
func IsEnd(words [][]byte) bool { return markOf(words) == endMark }

// BackupOf returns the database that a command names, if it is the mark of a backup.
func BackupOf(words [][]byte) (db int, isBackup bool) {
	number, isBackup := strings.CutPrefix(markOf(words), backupOf)
	db, err := strconv.Atoi(number)
	return db, isBackup && err == nil
}

// Ending is the last bytes of a saved file that nobody has edited.
const Ending = "\nECHO \"" + endMark + "\"\n"

// NamesDatabase reports whether the command after the signature is that of a whole save, which
// selects each of its databases. Any other save goes into the database that is selected.
func NamesDatabase(words [][]byte) bool { return len(words) > 0 && commands.Is(words[0], "SELECT") }
