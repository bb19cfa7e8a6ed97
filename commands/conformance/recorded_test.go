package conformance

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"scansh/commands/redistest"
	"scansh/commands/reply"
	"scansh/engine"
)

// recording has a command and Redis's reply on each line, all quoted, with the reply last.
const recording = "testdata/replies.txt"

// TestRecordedReplies keeps the commands tested where Redis is not installed.
func TestRecordedReplies(t *testing.T) {
	if *update {
		record(t)
	}
	exchanges := readRecording(t)
	started, _ := strconv.ParseInt(redistest.Strings(exchanges[0].reply)[0], 10, 64)
	now := time.Unix(started, 0)
	ours := newEmbedded(func() time.Time { return now })
	var j judge
	for i, e := range exchanges {
		if slices.Equal(e.words, []string{"DEBUG", "SLEEP"}) {
			now = now.Add(pause)
		} else if got := ours.Do(e.words...); e.words[0] != "HELLO" {
			if err := j.compare(e.words, got, e.reply); err != nil {
				t.Fatalf("%s:%d: %v", recording, i+1, err)
			}
		}
	}
}

func record(t *testing.T) {
	const rounds, roundLength = 10, 450
	d := newDuel(t, 1)
	d.recording = true
	d.do("TIME")
	all := d.log
	for round := range rounds {
		d.startRound(2+round%2, climate(round/2%2))
		if round == rounds-2 { // The last two dwell on the types that have the most options.
			d.keepTo(engine.Hash, engine.Stream)
		}
		for range roundLength {
			d.step()
		}
		d.endRound()
		all = append(all, d.log...)
	}
	all = append(all, d.overlayRecording()...)
	var text strings.Builder
	for _, e := range all {
		if e.words[0] == "HELLO" {
			e.reply = nil
		}
		fmt.Fprintln(&text, strings.Trim(fmt.Sprintf("%+q", append(e.words, string(e.reply))), "[]"))
	}
	keepCurrent(t, recording, text.String())
}

func readRecording(t *testing.T) (exchanges []exchange) {
	text, err := os.ReadFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var words []string
		for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				t.Fatal(err)
			}
			word, _ := strconv.Unquote(quoted)
			words, line = append(words, word), line[len(quoted):]
		}
		last := len(words) - 1
		exchanges = append(exchanges, exchange{slices.Clip(words[:last]), reply.Reader(words[last])})
	}
	return exchanges
}
