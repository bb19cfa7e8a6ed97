package argv

import (
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadingFarAheadChangesNoStatement(t *testing.T) {
	script := strings.Repeat("SET a \"b c\"\n", 100_000) + "SET long " + strings.Repeat("x", 20*windowSize) + "\nGET \"open"
	want := summary(readAll(NewReader(strings.NewReader(script))))
	reader := NewReader(iotest.DataErrReader(strings.NewReader(script)))
	stop := reader.ReadFarAhead()
	defer stop()
	if got := summary(readAll(reader)); !reflect.DeepEqual(got, want) {
		t.Error("the statements differ")
	}
}
