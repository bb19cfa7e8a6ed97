package highlight

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"scansh/commands/argv"
	"scansh/commands/reply"
)

// wire makes a reply from RESP that has | for each line end.
func wire(text string) reply.Reader { return reply.Reader(strings.ReplaceAll(text, "|", "\r\n")) }

func written(write func(w *bufio.Writer)) string {
	var out strings.Builder
	w := bufio.NewWriter(&out)
	write(w)
	_ = w.Flush()
	return out.String()
}

func plainPrinter(format Format) *Printer {
	return &Printer{Format: format, Delimiter: "\n", Terminator: "\n"}
}

func printed(p *Printer, r reply.Reader) string {
	return written(func(w *bufio.Writer) { p.Print(w, r) })
}

const everyKind = "*9|+OK|:-1|$4|é\n\\|_|,1.5|#t|*0|~2|:1|:2|%2|$1|a|*2|:1|:2|:7|*1|#f|"

func TestRecordedFormats(t *testing.T) {
	for format, want := range map[Format]string{
		Raw:        "OK\n-1\né\n\\\n\n1.5\n(true)\n\n1\n2\na 1\n2\n7 (false)",
		CSV:        `"OK",-1,"\xc3\xa9\n\\",NULL,1.5,true,,1,2,"a",1,2,7,false`,
		JSON:       `["OK",-1,"é\n\\",null,1.5,true,[],[1,2],{"a":[1,2],"7":[false]}]`,
		QuotedJSON: `["OK",-1,"\\xc3\\xa9\\n\\\\",null,1.5,true,[],[1,2],{"a":[1,2],"7":[false]}]`,
		NoRaw: `1) OK
2) (integer) -1
3) "\xc3\xa9\n\\"
4) (nil)
5) (double) 1.5
6) (true)
7) (empty array)
8) 1~ (integer) 1
   2~ (integer) 2
9) 1# "a" => ` + `
      1) (integer) 1
      2) (integer) 2
   2# (integer) 7 => 1) (false)`,
	} {
		if got := printed(plainPrinter(format), wire(everyKind)); got != want+"\n" {
			t.Errorf("format %d gives\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestDifferencesFromRedisCLI(t *testing.T) {
	for _, c := range []struct {
		format      Format
		reply, want string
	}{
		{JSON, `-ERR "x"|`, `{"error":true,"message":"ERR \"x\""}`},
		{JSON, "*4|,inf|,-inf|,nan|(12345678901234567890|", `["inf","-inf","nan",12345678901234567890]`},
		{JSON, "$4|a\x00\xff\xc3|", `"a\u0000\udcff\udcc3"`},
		{JSON, "*6|:+1|:01|,1.|,.5|,1e|,-0.5E+3|", `["+1","01","1.",".5","1e",-0.5E+3]`},
		{JSON, "%1|*1|$1|a|:1|", `{"[\"a\"]":1}`},
		{CSV, `*6|$3|a"b|$2|=1|$2|@a|$4|-1+1|$1|+|$3|-1e|`, `"a\x22b","\x3d1","\x40a","\x2d1+1","\x2b","\x2d1e"`},
		{CSV, "*4|$2|-1|$3|+.5|$7|-1.5e-7|$4|-inf|", `"-1","+.5","-1.5e-7","-inf"`},
		{QuotedJSON, `$1|"|`, `"\\\""`},
		{NoRaw, "(12|", "(big number) 12"},
		{Pretty, "$10|é\x1b\xff\u202e\u009b\"|", `"é\x1b\xff\xe2\x80\xae\xc2\x9b\""`},
		{Pretty, "-ERR '\x1b\"\\'|", `(error) ERR '\x1b"\'`},
		{Pretty, "*1|=10|txt:a\x1b|b\n|", "1) a\\x1b\n   b"},
	} {
		if got := printed(plainPrinter(c.format), wire(c.reply)); got != c.want+"\n" {
			t.Errorf("%q gives %q, want %q", c.reply, got, c.want)
		}
	}
}

func TestDocuments(t *testing.T) {
	const raw = "# A\r\nb:\x1b\r\n"
	for format, want := range map[Format]string{
		Raw: raw, NoRaw: raw, CSV: raw, JSON: `"# A\r\nb:\u001b\r\n"` + "\n", Pretty: "# A\nb:\\x1b\n",
	} {
		if got := printed(plainPrinter(format).For(argv.Words("Info")), wire("$10|"+raw+"|")); got != want {
			t.Errorf("format %d gives %q, want %q", format, got, want)
		}
	}
}

func TestPrintName(t *testing.T) {
	for format, want := range map[Format]string{
		Raw: "=é\x00", NoRaw: `"=\xc3\xa9\x00"`, CSV: `"\x3d\xc3\xa9\x00"`,
		JSON: `"=é\u0000"`, QuotedJSON: `"=\\xc3\\xa9\\x00"`, Pretty: `"=é\x00"`,
	} {
		if got := written(func(w *bufio.Writer) { plainPrinter(format).PrintName(w, []byte("=é\x00")) }); got != want+"\n" {
			t.Errorf("format %d gives %q, want %q", format, got, want)
		}
	}
}

func TestPrintPairs(t *testing.T) {
	const rows = "1) a     1.5\n2) 日本  \"x y\"\n"
	long := strings.Repeat("n", 40)
	for resp, want := range map[string]string{
		"*4|$1|a|$3|1.5|$6|日本|$3|x y|":            rows,
		"%2|$1|a|$3|1.5|$6|日本|$3|x y|":            rows,
		"*2|*2|$1|a|,1.5|*2|$6|日本|$3|x y|":        rows,
		"*4|$1|a|:1|$40|" + long + "|_|":          "1) a  (integer) 1\n2) " + long + "  (nil)\n",
		"%1|$1|a|*2|$1|b|$1|c|":                   "1) a  1) \"b\"\n      2) \"c\"\n",
		"*1|$1|a|":                                "1) \"a\"\n",
		"*2|*2|$1|a|$1|b|$1|c|":                   "1) 1) \"a\"\n   2) \"b\"\n2) \"c\"\n",
		"%0|":                                     "(empty hash)\n",
		"-WRONGTYPE Operation against the wrong|": "(error) WRONGTYPE Operation against the wrong\n",
	} {
		if got := written(func(w *bufio.Writer) { plainPrinter(Pretty).PrintPairs(w, wire(resp)) }); got != want {
			t.Errorf("%q gives %q, want %q", resp, got, want)
		}
	}
}

func TestOnlyPrettyHasColor(t *testing.T) {
	for format := range Pretty + 1 {
		p := plainPrinter(format)
		plain := printed(p, wire(everyKind))
		mark := Style{"\x01", "\x02"}
		p.Palette = Palette{Good: mark, Number: mark, String: mark, Faint: mark}
		colored := printed(p, wire(everyKind))
		if (colored != plain) != (format == Pretty) || strings.NewReplacer("\x01", "", "\x02", "").Replace(colored) != plain {
			t.Errorf("format %d gives %q", format, colored)
		}
	}
}

func TestRandomRepliesAreValidJSONAndSafeToShow(t *testing.T) {
	maker := newReplyMaker(true)
	unsafe := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	for range 3000 {
		r := maker.reply()
		for _, format := range []Format{JSON, QuotedJSON} {
			if got := printed(plainPrinter(format), r); !json.Valid([]byte(got)) || !utf8.ValidString(got) || strings.Count(got, "\n") != 1 {
				t.Fatalf("%q gives %q", r, got)
			}
		}
		p := plainPrinter(Pretty)
		got := Text(r) + printed(p.For(argv.Words("INFO")), r) + written(func(w *bufio.Writer) { p.PrintPairs(w, r) })
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unsafe) {
			t.Fatalf("%q gives %q", r, got)
		}
		text := strings.ToValidUTF8(string(r), "\ufffd")
		if err := json.Unmarshal(AppendJSONString(nil, []byte(text)), &got); err != nil || got != text {
			t.Fatalf("%q comes back as %q, %v", text, got, err)
		}
	}
}

func BenchmarkPrint(b *testing.B) {
	r, w, words := wire("$12|value:123456|"), bufio.NewWriter(io.Discard), argv.Words("GET", "k")
	for format, name := range []string{"raw", "no-raw", "csv", "json", "quoted-json", "pretty"} {
		b.Run(name, func(b *testing.B) {
			for p := plainPrinter(Format(format)); b.Loop(); {
				p.For(words).Print(w, r)
			}
		})
	}
}
