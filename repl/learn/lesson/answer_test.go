package lesson

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func builtIn(t testing.TB, number int) *Lesson {
	t.Helper()
	l, err := parse(Catalog()[number].Source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// spoken has, for a lesson and step, answers that are right, wrong, and neither. A bar parts them.
var spoken = map[string][3]string{
	"0.1": {"all of them|every single one|a hundred thousand|100k|it has to check every key|it looks at all of them|C.", "just one|about 20|1", "a few|not all of them"},
	"0.3": {"it waits|it has to wait until KEYS finishes|it's blocked|it gets queued", "it is answered immediately|an error", "it doesn't wait"},
	"0.4": {"2|bucket two|74 % 4 = 2|74 mod 4 is 2|74 / 4 = 18 remainder 2", "18|bucket 3", "74 % 4"},
	"0.5": {"one|just one bucket|a single bucket|one, bucket 2", "all four|4", "not one"},
	"1.2": {"some other number|I think c|c)|(c)|option C|something random|14|7|a nonzero bucket number|not 0", "5|I think a|a, because it is an offset|0|cursor 5", "a or c|not c|a b|dunno|the number of keys"},
	"1.5": {"two keys|2|two: mkey1 and mkey10|mkey1 and mkey10|I'd say 2|2 of the 10|it returns 2", "1|one key|3|twenty two", "1 or 2|more than 2|-|2+|mkey1 mkey2 mkey10"},
	"2.1": {"none|zero|none of them|none are guaranteed|it could be empty|no admins", "all of them|at least one|3", "not none"},
	"2.4": {"none|probably zero, it gives up too early|no admins|it won't find any|0 of 3|it looks at 50 keys, so none|nothing|most likely none|none at all", "all of them|3|1", "no idea"},
	"2.5": {"cursor is 0|when the cursor comes back as zero|cursor == 0|b|only the cursor being 0|when I get 0 back|it returns zero", "page empty and cursor 0|fewer keys than COUNT", "when I get nothing back|when I get 0 keys|the cursor is not 0|the cursor stops changing"},
	"3.1": {"5|five keys|5, because the last bucket has 2|5, not 4", "4|3 keys", "4 or 5|not 5|at least 5|5, or 4|5, maybe 4|4 5"},
	"3.4": {"about 300|300ish|around 333|~300 calls|three hundred|roughly 334|a few hundred|hundreds", "3|one call", "50"},
	"4.4": {"the same|still 10|ten calls|same, 10|10 as well", "1|just one call", "fewer than 10"},
	"5.1": {"no|nope|No, they jump around|it won't|I don't think so|not necessarily|n", "yes|yeah|I think so|y", "not sure|yes or no|maybe"},
	"5.3": {"some other set of jobs|it returns some random jobs|the second one", "the first one|the last five|it fails|an error", "it returns jobs"},
	"5.6": {
		"yes it can|it can|sure|Yes, the server keeps no state|yep, no problem|of course|yes as long as it didn't restart|" +
			"I don't see why not|why not?|sure why not|no reason why not|I see no reason it couldn't|can't see why it wouldn't|cant see why not|" +
			"I can't think of a reason why it wouldnt work|why wouldn't it?|no problem|shouldn't be a problem|I don't see any issue|no doubt",
		"no|it can't|it cannot|no way|no it can't|it won't work|I don't think it works",
		"I don't know|yes no|it doesn't expire|I don't see why it would|can't see why it wouldn't expire|no state is kept|" +
			"no need to start again|nothing stops it working|I wouldn't say no|I can't say",
	},
	"6.2": {"all of them|all five|5 players|all 5", "1|just one", "not all|all 4"},
	"6.5": {"about three, in no order|3 random players|a few, unordered", "the three lowest|all 129|three players, sorted", "the top 3"},
	"7.2": {"the old ones|the seven old keys|only the old 7|all the old ones", "all 15|none", "the old and the new"},
	"7.5": {"a user comes twice|duplicates|a user may come again|we might get user:6 twice|user:6 comes again", "a user is skipped|user:3 is skipped|neither|a", "no user comes twice|user:6 won't come twice"},
	"7.8": {"SET key 0|set|the SET one|SET is safe|the last one", `INCRBY key 10|APPEND key "!"`, "SET or APPEND|not the last one|the fourth"},
	"8.3": {
		"bucket 5|I think 5|five|it's in bucket 5|5.|37 % 16 = 5|37 mod 16 is 5|it goes from 37 to 5|5 (37 mod 16)",
		"2|bucket 21|-5|5.5|55|5k|37",
		"not 5|5 or 2|5 2|37 % 16|anything but 5|it isn't 5|5 or 16|>5|>= 5|x != 5|5/2|hmm",
	},
	"8.5":  {"next to each other|they're adjacent|side by side|a) next to each other", "half the table apart|far apart", "not adjacent|a) half the table apart"},
	"8.9":  {"so that no key is missed when the table resizes|because merged buckets are neighbours|so a resize never moves a key behind the cursor", "it's faster", ""},
	"9.2":  {"every command waits|they all wait|everything is blocked", "only writes wait|nothing", "nobody waits"},
	"9.4":  {"no|it doesn't|no problem|no keys are skipped|none are skipped|no it does not skip any", "yes|it does", ""},
	"10.1": {"it may miss keys|keys may be missed|no error, but it might skip some keys", "an error|it goes on correctly", "it goes on"},
	"10.4": {"no|it's not|no, different seed|it is not good|it's invalid|no longer valid|I doubt it, it has its own seed", "yes|it is still good|I don't see why not|no problem", ""},
	"10.5": {"1000|about a thousand|1k|a third|only that node's 1,000", "3,000|all of them|none", ""},
	"11.5": {"an empty one", "the last one", ""},
	"12.4": {"the fourth line|the fourth one", "the seventh", "not the fourth line"},
	"12.5": {"the last one forgets the match|the last one|the second call|line 7", "line 3|the third line", "the second one|not the last one"},
	"11.1": {"line 6|6|line 6, the `or not keys`", "line 3", "6 or 7"},
}

func TestAnswersAreTakenAsPeopleGiveThem(t *testing.T) {
	for name, answers := range spoken {
		var number, step int
		if _, err := fmt.Sscanf(name, "%d.%d", &number, &step); err != nil {
			t.Fatal(err)
		}
		asked := builtIn(t, number).Steps[step-1]
		for i, want := range []Verdict{Right, Wrong, Unread} {
			for answer := range strings.SplitSeq(answers[i], "|") {
				if got, _ := asked.Judge(answer); got != want {
					t.Errorf("%s: %q is %s, want %s", name, answer, verdictNames[got], verdictNames[want])
				}
			}
		}
	}
}

var verdictNames = map[Verdict]string{Right: "right", Wrong: "wrong", Unread: "unread"}

func TestEachAnswerGetsItsOwnReply(t *testing.T) {
	l := mustParse(t, predict+"# Answer: 1000\n# If you said 5: five\n# Otherwise: other\n\n"+
		"# Predict: Q\n#   a) the end\n#   b) more keys\n#   c) less\n# Answer: b\n# If you said a: not so\n# Otherwise: other\n\n"+
		"# Predict: Of k1, k2 and k3, which?\n# Answer: k1 k2\n# Otherwise: other\n")
	for _, c := range []struct {
		step          int
		answer, reply string
	}{
		{0, "1,000", ""}, {0, `"1000".`, ""}, {0, "1,000 keys", ""}, {0, "5 calls", "five"}, {0, "100", "other"},
		{1, "B)", ""}, {1, "More keys", ""}, {1, "b) more keys", ""}, {1, "the end", "not so"}, {1, "c", "other"},
		{2, "K2, and k1", ""}, {2, "I think k1 and k2", ""}, {2, "k1", "other"}, {2, "k1 k2 k3", "other"}, {2, "k1 k2, k3", "other"},
	} {
		if verdict, reply := l.Steps[c.step].Judge(c.answer); (verdict == Right) != (c.reply == "") || reply != c.reply {
			t.Errorf("%q is %s, with %q", c.answer, verdictNames[verdict], reply)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	for _, answers := range spoken {
		for answer := range strings.SplitSeq(strings.Join(answers[:], "|"), "|") {
			f.Add(answer, uint8(len(answer)))
		}
	}
	var predictions []Step
	for number := range Catalog() {
		for _, step := range builtIn(f, number).Steps {
			if step.IsPrediction() {
				predictions = append(predictions, step)
			}
		}
	}
	remainder := builtIn(f, 8).Steps[2]
	f.Fuzz(func(t *testing.T, answer string, n uint8) {
		asked := predictions[int(n)%len(predictions)]
		if verdict, _ := asked.Judge(answer); (verdict != Unread) != asked.Reads(answer) {
			t.Errorf("%q is %s, and Reads disagrees", answer, verdictNames[verdict])
		}
		namesFive := strings.Contains(answer, "5") || strings.Contains(strings.ToLower(answer), "five")
		if verdict, _ := remainder.Judge(answer); verdict == Right && !namesFive {
			t.Errorf("%q passes for 5", answer)
		}
		if verdict, _ := remainder.Judge("bucket " + strconv.Itoa(int(n))); (verdict == Right) != (n == 5) {
			t.Errorf("bucket %d is %s", n, verdictNames[verdict])
		}
	})
}
