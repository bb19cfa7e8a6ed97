package cli

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// FuzzOptions gives the same text to the command line's parser and to each job's. None may panic or
// spoil the JSON, and a job that only looks must change nothing.
func FuzzOptions(f *testing.F) {
	for _, options := range []string{
		"--type hash --exclude a* --exclude=b *", "--no-ttl -- --x", "--ttl-below 1.5d --ttl-above 90s *", "--size-above 1kb --count 1 *",
		"--in h f*", "--depth 9 --top 1", "--sample 50% *", "--idle-above", "--rate 0 *", `--quoted-pattern "\xff" --scan`, "-X t --eval f , t",
	} {
		f.Add(options)
	}
	const data = "MSET a:1 x a:2:b y\nHSET h f1 v\nZADD z 1 m\nSET t x EX 9999\n"
	endsTheLine := regexp.MustCompile(`[\r\n\x00]`)
	f.Fuzz(func(t *testing.T, options string) {
		if len(options) > 200 || endsTheLine.MatchString(options) {
			t.Skip()
		}
		_, _ = parse(strings.Fields(options)) // It dials nothing.
		for _, line := range []string{":count " + options, ":show " + options, ":stats " + options, ":each --dry-run " + options + " DEL {key}"} {
			if strings.Contains(line, "--dry-run=") {
				continue
			}
			got := run(data+line+"\nDBSIZE", "--json")
			for printed := range strings.Lines(got.stdout) {
				if !json.Valid([]byte(printed)) {
					t.Errorf("%q printed %q", line, printed)
				}
			}
			if got.status == 0 && !strings.HasSuffix(got.stdout, "\n5\n") {
				t.Errorf("%q changed the keys: %+v", line, got)
			}
		}
	})
}
