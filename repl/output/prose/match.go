package prose

import (
	"bytes"
	"fmt"
	"strings"

	"scansh/commands/argv"
	"scansh/engine/glob"
	"scansh/highlight"
)

type matchData struct {
	Pattern Name       `json:"pattern"`
	Parts   []partData `json:"parts"`
	Name    *Name      `json:"name,omitempty"`
	Matched *bool      `json:"matched,omitempty"`
	StopsAt *int       `json:"stops_at,omitempty"` // bytes of the name that matched before it failed
}

type partData struct {
	Text    Name   `json:"text"`
	Meaning string `json:"meaning"`
}

// ExplainMatch explains a pattern part by part and, unless name is nil, how far it gets through the name.
func (p *Painter) ExplainMatch(pattern, name []byte) Screen {
	s, outcome := p.sheet(), glob.Trace(pattern, name)
	data := matchData{Pattern: Name(pattern), Parts: []partData{}}
	s.say("", "%s has %s, and must cover the whole name", p.mention(pattern), Count(len(outcome.Parts), "part"))
	const mostShown, partColumns, meaningColumns = 16, 16, 34
	partWidth, meaningWidth := 0, 0
	for _, part := range outcome.Parts {
		data.Parts = append(data.Parts, partData{Name(pattern[part.Start:part.End]), meaning(part)})
		partWidth = max(partWidth, highlight.Width(highlight.ClipName(pattern[part.Start:part.End], partColumns)))
		meaningWidth = max(meaningWidth, highlight.Width(highlight.Clip(meaning(part), meaningColumns)))
	}
	for i, part := range outcome.Parts[:min(len(outcome.Parts), mostShown)] {
		style, result := p.Glob, ""
		if part.Kind == glob.Literal {
			style = p.Key
		}
		if name != nil {
			result = s.partResult(&outcome, i, name, p.Width-partWidth-meaningWidth-len("        "))
		}
		s.row("  %s  %s  %s", highlight.Pad(style.Paint(highlight.ClipName(pattern[part.Start:part.End], partColumns)), partWidth),
			highlight.Pad(highlight.Clip(meaning(part), meaningColumns), meaningWidth), result)
	}
	if hidden := len(outcome.Parts) - mostShown; hidden > 0 {
		s.row("  and %s", Count(hidden, "more part"))
	}
	if found := regexSyntax().Find(pattern); found != nil {
		s.say(p.Note.Paint("note:")+" ", "%s", s.notRegex(found))
	}
	if name != nil {
		data.Name, data.Matched = new(Name(name)), &outcome.Matched
		if !outcome.Matched {
			data.StopsAt = &outcome.Offset
		}
		s.matchVerdict(&outcome, name)
	}
	return s.screen(data)
}

func (p *Painter) notRegex(syntax []byte) string {
	syntax = bytes.TrimPrefix(syntax, []byte("]")) // It only tells where a + or a { stands.
	return fmt.Sprintf(`%s looks like part of a regular expression or of SQL, but MATCH takes a glob. In a glob, only * ? [ ] and \ are special.`,
		p.Glob.Paint(highlight.ClipName(syntax, longestMention)))
}

func meaning(part glob.Part) string {
	switch part.Kind {
	case glob.Literal:
		return "exactly " + highlight.ClipName(part.Bytes, longestMention)
	case glob.Star:
		return "any bytes, or none"
	case glob.AnyByte:
		return "any one byte"
	case glob.Class:
	}
	var members []string
	for _, r := range part.Ranges {
		member := argv.Quote([]byte{r.Low})
		if r.High != r.Low {
			member += "-" + argv.Quote([]byte{r.High})
		}
		members = append(members, member)
	}
	switch {
	case part.Negated:
		return "one byte other than " + strings.Join(members, " ")
	case len(members) == 0:
		return "nothing: the brackets are empty"
	}
	return "one byte of " + strings.Join(members, " ")
}

func (s *sheet) partResult(outcome *glob.Outcome, i int, name []byte, columns int) string {
	switch {
	case i < len(outcome.Taken):
		return s.Good.Paint("✓") + " " + highlight.ClipName(name[outcome.Taken[i].Start:outcome.Taken[i].End], columns)
	case i == outcome.Part:
		return s.Bad.Paint("✗") + " stops here"
	}
	return ""
}

func (s *sheet) matchVerdict(outcome *glob.Outcome, name []byte) {
	if outcome.Matched {
		s.say(s.Good.Paint("✓")+" ", "%s matches", s.mention(name))
		return
	}
	rest := name[outcome.Offset:]
	reason := "the pattern fits as far as " + s.mention(name[:outcome.Offset]) + ", but not the " + s.mention(rest) + " that follows"
	switch {
	case len(rest) == 0:
		reason = "it ends before the pattern does"
	case outcome.Part == len(outcome.Parts):
		reason = "the pattern ends, and " + s.mention(rest) + " is left over. A * at the end would take it"
	case outcome.Offset == 0:
		reason = "it does not start as the pattern does"
	}
	s.say(s.Bad.Paint("✗")+" ", "%s does not match: %s", s.mention(name), reason)
}
