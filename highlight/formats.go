package highlight

import (
	"bufio"
	"bytes"
	"strings"

	"scansh/commands/reply"
)

// A Format is a way to print replies.
type Format uint8

// The formats. All but Pretty are redis-cli's, and are named for its flags.
const (
	Raw Format = iota
	NoRaw
	CSV
	JSON
	QuotedJSON
	Pretty // NoRaw's layout in colour, with readable UTF-8 and nothing that could drive a terminal
)

// IsJSON reports whether each reply is one JSON value on one line.
func (f Format) IsJSON() bool { return f == JSON || f == QuotedJSON }

// A Printer prints replies. Write errors stay in the bufio.Writer, whose Flush reports them.
type Printer struct {
	Format Format
	// In the Raw format, Delimiter goes between values and Terminator after a reply. They are
	// redis-cli's -d and -D, which default to "\n"; here empty means empty.
	Delimiter, Terminator string
	Palette               Palette // for the Pretty format only

	document bool // whether the reply is text to be read as it stands
}

// For returns the printer for the reply to a command: p, unless the reply is a document like INFO's.
func (p *Printer) For(words [][]byte) *Printer {
	if !repliesWithDocument(words) {
		return p
	}
	special := *p
	special.document = true
	return &special
}

// repliesWithDocument picks the commands whose replies redis-cli prints raw in every format.
func repliesWithDocument(words [][]byte) bool {
	// The lengths are compared first because every command of a script passes through here.
	is := func(i int, name string) bool {
		return i < len(words) && len(words[i]) == len(name) && bytes.EqualFold(words[i], []byte(name))
	}
	switch {
	case is(0, "debug"):
		return is(1, "htstats") || is(1, "htstats-key") || is(1, "client-eviction")
	case is(0, "memory"):
		return is(1, "malloc-stats") || is(1, "doctor")
	case is(0, "cluster"):
		return len(words) == 2 && (is(1, "nodes") || is(1, "info"))
	case is(0, "client"):
		return is(1, "list") || is(1, "info")
	case is(0, "latency"):
		return len(words) == 3 && is(1, "graph") || len(words) == 2 && is(1, "doctor")
	case is(0, "proxy"):
		return is(1, "info")
	}
	return is(0, "info") || is(0, "lolwut")
}

// Print prints one reply.
func (p *Printer) Print(w *bufio.Writer, r reply.Reader) {
	switch {
	case p.Format.IsJSON():
		jsonWriter{w: w, escaper: p.jsonEscaper()}.value(&r)
	case p.Format == Pretty, p.Format == NoRaw && !p.document:
		p.tree(w).value(&r, 0)
	case p.document:
		p.raw(w, &r)
		return
	case p.Format == CSV:
		writeCSV(w, &r)
	default:
		p.raw(w, &r)
	}
	p.endReply(w)
}

// PrintName prints one name of a listing, such as --scan's.
func (p *Printer) PrintName(w *bufio.Writer, name []byte) {
	switch p.Format {
	case Raw:
		w.Write(name)
	case CSV:
		writeCSVString(w, name)
	case JSON, QuotedJSON:
		p.jsonEscaper().quote(w, name)
	default:
		p.tree(w).quoted(name)
	}
	p.endReply(w)
}

func (p *Printer) endReply(w *bufio.Writer) {
	if p.Format == Raw && p.Terminator != "\n" {
		w.WriteString(p.Terminator)
	} else {
		w.WriteByte('\n')
	}
}

func (p *Printer) raw(w *bufio.Writer, r *reply.Reader) {
	token := r.Next()
	switch token.Kind {
	case reply.Bool:
		w.WriteString(bracketedTruth(token))
	case reply.Error:
		w.Write(token.Text)
		w.WriteByte('\n')
	default:
		w.Write(token.Text)
	}
	for i := range token.Len {
		if isMapValue(token, i) {
			w.WriteByte(' ')
		} else if i > 0 {
			w.WriteString(p.Delimiter)
		}
		p.raw(w, r)
	}
}

// isMapValue reports whether an aggregate's i'th element is the second of a map's pair.
func isMapValue(aggregate reply.Token, i int) bool { return aggregate.Kind == reply.Map && i%2 == 1 }

func bracketedTruth(token reply.Token) string {
	if string(token.Text) == "t" {
		return "(true)"
	}
	return "(false)"
}

func truth(token reply.Token) string { return strings.Trim(bracketedTruth(token), "()") }
