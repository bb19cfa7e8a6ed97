package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"scansh/repl/learn/lesson"
)

// An Address is what follows the # in the page's address: what to open, and the lines to type there.
//
//	prompt
//	lesson=2
//	present=8
//	lesson=2&step=3&lines=LINES
type Address struct {
	Mode   string   `json:"mode"` // "prompt", "lesson" or "present"
	Lesson int      `json:"lesson"`
	Step   int      `json:"step,omitzero"`  // counting from 1; 0 for wherever the learner stopped
	Lines  []string `json:"lines,omitzero"` // not nil in a shared link
}

// longestAddress is what chat programs and browsers can be trusted to carry.
const longestAddress = 8000

var (
	errBrokenLink = errors.New("this link is broken. It may have been cut short on its way")
	errLongLink   = fmt.Errorf("a link may be %d characters long, and this one is longer", longestAddress)
)

// ParseAddress reads an address. Anybody may have written it.
func ParseAddress(text string) (*Address, error) {
	if len(text) > longestAddress {
		return nil, errLongLink
	}
	a := new(Address)
	for i, field := range strings.Split(text, "&") {
		name, value, _ := strings.Cut(field, "=")
		value, err := url.PathUnescape(value)
		if err != nil || !a.set(name, value, i == 0) {
			return nil, errBrokenLink
		}
	}
	if last := len(lesson.Catalog()) - 1; a.Lesson > last {
		return nil, fmt.Errorf("there is no lesson %d. They go from 0 to %d", a.Lesson, last)
	}
	return a, nil
}

func (a *Address) set(name, value string, isFirst bool) (ok bool) {
	number, err := strconv.ParseUint(value, 10, 16)
	switch {
	case isFirst && name == "prompt":
		a.Mode = name
		return value == ""
	case isFirst:
		a.Mode, a.Lesson = name, int(number)
		return err == nil && (name == "lesson" || name == "present")
	case name == "step":
		a.Step = int(number)
		return err == nil && a.Mode == "lesson"
	case name == "lines":
		a.Lines, ok = decodeLines(value)
	}
	return ok
}

// String is the reverse of ParseAddress.
func (a *Address) String() string {
	text := a.Mode
	if a.Mode == "lesson" || a.Mode == "present" {
		text += "=" + strconv.Itoa(a.Lesson)
	}
	if a.Step > 0 {
		text += "&step=" + strconv.Itoa(a.Step)
	}
	if a.Lines != nil {
		text += "&lines=" + encodeLines(a.Lines)
	}
	return text
}

// opening returns the address without the step and the lines.
func (a *Address) opening() *Address { return &Address{Mode: a.Mode, Lesson: a.Lesson} }

// lineEnd follows each line. One that was typed inside a quote may hold a line break, but never this.
const lineEnd = "\r"

// encodeLines ends with a checksum, so that a link that was cut short cannot pass for a whole one.
func encodeLines(lines []string) string {
	var text []byte
	for _, line := range lines {
		text = append(text, line+lineEnd...)
	}
	return base64.RawURLEncoding.EncodeToString(text) + fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

func decodeLines(encoded string) (lines []string, ok bool) {
	const checksumSize = 8
	text, err := base64.RawURLEncoding.DecodeString(encoded[:max(0, len(encoded)-checksumSize)])
	lines = strings.Split(string(text), lineEnd)
	lines = lines[:len(lines)-1]
	return lines, err == nil && utf8.Valid(text) && encodeLines(lines) == encoded
}
