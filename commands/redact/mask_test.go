package redact

import (
	"bytes"
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	// An underscore is a masked word.
	for line, want := range map[string]string{
		"redis://ann:pw@host PING":   "_ _",
		"REDISCLI_AUTH=pw redis-cli": "_ _",
		"export REDISCLI_AUTH=pw":    "export _",
		"$ redis-cli -a pw":          "$ redis-cli _ _",
		"AUTH pw":                    "AUTH _",
		"auth ann pw":                "auth _ _",
		"AUHT pw":                    "AUHT _",
		"ATH pw":                     "ATH _",
		"AUTHH pw":                   "AUTHH _",
		":auth pw":                   ":auth _",
		"AUTHsecret":                 "_",
		"3 AUTH pw":                  "3 AUTH _",
		":for 1..2 AUTH pw":          ":for 1..2 AUTH _",
		":for AUTH pw":               ":for AUTH _",
		":each --yes AUTH ann pw":    ":each --yes AUTH _ _",
		":each --type set k* MIGRATE h 1 {key} 0 9 AUTH pw": ":each --type set k* MIGRATE h 1 {key} 0 9 AUTH _",
		":each auth* DEL {key}":                             "",
		":each get CONFIG SET requirepass {key}":            ":each get CONFIG SET requirepass _",
		":for 1..2 SET auth x":                              "",
		"redis-cli -a pw":                                   "redis-cli _ _",
		"HELLO 3 AUTH ann pw":                               "HELLO 3 AUTH _ _",
		"HELLO 3 SETNAME me AUTH ann pw":                    "HELLO 3 SETNAME me AUTH _ _",
		"HELO 3 ann pw":                                     "HELO 3 _ _",
		"HELLO 123456":                                      "HELLO _",
		"ACL SETUSER ann on >pw":                            "ACL SETUSER ann _ _",
		"ACL SETUSER >pw":                                   "ACL SETUSER _",
		"ACL SETUSR ann >pw":                                "ACL _ _ _",
		"ACL DRYRUN ann AUTH pw":                            "ACL DRYRUN ann AUTH _",
		"CONFIG SET requirepass pw":                         "CONFIG SET requirepass _",
		"CONFIG SET requirepass=pw":                         "CONFIG SET _",
		"CONFGI SET requirepsas pw":                         "CONFGI SET requirepsas _",
		"config set hz 5 masterauth pw":                     "config set hz 5 masterauth _",
		"CONFIG SET tls-key-file-pass pw":                   "CONFIG SET tls-key-file-pass _",
		"SENTINEL SET main auth-pass pw":                    "SENTINEL SET main auth-pass _",
		"SENTINEL CONFIG SET sentinel-pass pw":              "SENTINEL CONFIG SET sentinel-pass _",
		"MIGRATE host 1 k 0 5 AUTH pw":                      "MIGRATE host 1 k 0 5 AUTH _",
		"MIGRATE host 1 k 0 5 COPY AUTH2 ann pw":            "MIGRATE host 1 k 0 5 COPY AUTH2 _ _",
		"MIGRATE host 1 auth 0 5 AUTH pw":                   "MIGRATE host 1 auth 0 5 AUTH _",
		"MIGRATE host 1 AUTH pw":                            "MIGRATE host 1 AUTH _",
		"GET k -a pw":                                       "GET k -a _",
		"SET k v -a pw":                                     "SET k v -a _",
		"MEMORY USAGE k --pass pw":                          "MEMORY USAGE k --pass _",
		"INFO -a pw":                                        "INFO -a _",
		"SCAN 0 -a pw":                                      "SCAN 0 -a _",
		"CLIENT LIST -a pw":                                 "CLIENT LIST -a _",
		"RPUHS argv ls -a pw":                               "RPUHS argv ls -a _",

		"RPUSH argv ls -a logs": "", "HSET flags -a all --pass on": "", "SET k -a EX 10": "", "XADD s * -a all": "",
		"ZADD z 1 -a 2 -b": "", "RENAME -a b": "", "EVAL script 0 -a all": "", ":each k* RPUSH {key} ls -a logs": "",
		"MIGRATE host 1 oauth 0 5 COPY": "",
		"":                              "", "AUTH": "", "HELLO 3": "", "HELP AUTH": "", "ACL WHOAMI": "", "ACL DRYRUN": "", ":for": "",
		"SET auth token": "", "CONFIG GET requirepass": "", "CONFIG SET hz 5": "", "MIGRATE host 1 k 0 5": "",
	} {
		words := bytes.Fields([]byte(line))
		masked, hadSecret := Mask(words)
		if hadSecret != (want != "") {
			t.Errorf("%q: hadSecret is %v", line, hadSecret)
		}
		if want == "" {
			want = line
		}
		if got := strings.ReplaceAll(string(bytes.Join(masked, []byte(" "))), hidden, "_"); got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
		if string(bytes.Join(words, []byte(" "))) != line {
			t.Errorf("%q: the caller's words were changed", line)
		}
	}
}

func TestMaskComment(t *testing.T) {
	for comment, want := range map[string]string{
		"# AUTH pw":                       "# AUTH _",
		" ##auth ann pw":                  " ##auth _",
		"# HELLO 3 AUTH ann pw":           "# HELLO 3 AUTH _",
		"# ACL SETUSER ann >pw":           "# ACL SETUSER ann _",
		"# CONFIG SET requirepass pw":     "# CONFIG SET requirepass _",
		"# MIGRATE host 1 k 0 5 AUTH pw":  "# MIGRATE host 1 k 0 5 AUTH _",
		"# run: redis-cli -a pw < seed":   "# run: redis-cli -a _",
		"# for redis://ann:pw@host only":  "# for _",
		"# REDISCLI_AUTH=pw scansh -p 70": "# _",

		"#": "", "# Hello  world": "", "# Author: Ann": "", "# AUTH is how you log in": "", "# ls -a shows all": "",
		"# redis-cli --scan prints keys": "", "# see https://redis.io or a@b.c": "",
	} {
		if want == "" {
			want = comment
		}
		if got := strings.ReplaceAll(string(MaskComment([]byte(comment))), hidden, "_"); got != want {
			t.Errorf("%q became %q, want %q", comment, got, want)
		}
	}
}
