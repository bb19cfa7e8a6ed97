package grammar

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

// Nearest returns the name that word is most likely a slip for, ignoring case, or "" if none is
// close. Of names equally close, it prefers one with the same letters, and then the first.
func Nearest(word string, names []string) string {
	slips := min(2, (len(word)+1)/3) // that a word of this length can bear
	best, least := "", 2*slips+2
	for _, name := range names {
		if len(word) > len(name)+slips {
			continue
		}
		typed, meant := strings.ToUpper(word), strings.ToUpper(name)
		cost := 2 * edlib.OSADamerauLevenshteinDistance(typed, meant)
		if strings.Trim(typed, meant) != "" || strings.Trim(meant, typed) != "" {
			cost++
		}
		if cost < least {
			best, least = name, cost
		}
	}
	return best
}
