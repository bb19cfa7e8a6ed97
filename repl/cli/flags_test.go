package cli

import (
	"strings"
	"testing"
)

func TestLetteredFlagsAreToldFromData(t *testing.T) {
	o, err := parse(nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, words := range map[bool]string{
		true:  "-n -n3 -n=3 -p=6380 -p6380 -h -h10.0.0.1 -s/tmp/r.sock -uredis://host -a -e -c -x -i0.5 -r-1 -en3 -ce -3e",
		false: "- -- --db n3 -1 -2 -3 -4 -6 -23 -2.5 -3e2 -inf -infinity -nan -new -suffix -deleted -z -é -\xff -2:x {key}-n",
	} {
		for word := range strings.FieldsSeq(words) {
			if o.isLetteredFlag([]byte(word)) != want {
				t.Errorf("%q: want %v", word, want)
			}
		}
	}
}
