package remote

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Options say where a server is and how to greet it.
type Options struct {
	Host      string
	Port      int
	Socket    string // a unix socket, used in place of Host and Port
	IPVersion int    // 4 or 6, to prefer that kind of address for a host
	Sentinel  string // the address is a Sentinel's, and this is its name for the primary to use

	User, Password string
	Name           string // for CLIENT LIST
	DB             int
	RESP3          bool
	noTouch        bool // reads leave each key's idle time as it is

	Cluster  bool // take a server that will not tell for part of a cluster
	OneNode  bool // talk to no other node of its cluster
	Replicas bool // scan a replica of each primary

	// Either limit is 0 for none.
	ConnectTimeout time.Duration // for dialling and greeting together
	ReplyTimeout   time.Duration // for silence from a server that owes a reply

	TLS       bool
	SNI       string // the name to send and to verify, in place of Host
	Insecure  bool   // verify nothing
	CACert    string // a PEM file of authorities to trust in place of the system's
	CACertDir string // a directory of such files
	Cert, Key string // PEM files that identify this client
}

// errURL quotes no part of the URL: in a malformed one, any part may be the password.
var errURL = errors.New("expected redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], with / ? # % in a password percent-encoded")

// SetURL takes whichever options a redis:// or rediss:// URL gives.
func (o *Options) SetURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Opaque != "" || strings.ContainsAny(text, "?#") {
		return errURL
	}
	switch u.Scheme {
	case "redis", "valkey":
	case "rediss", "valkeys":
		o.TLS = true
	default:
		return errURL
	}
	if !setNumber(&o.Port, u.Port(), 16) || !setNumber(&o.DB, strings.TrimPrefix(u.Path, "/"), 31) {
		return errURL
	}
	if u.Hostname() != "" {
		o.Host = u.Hostname()
	}
	if password, ok := u.User.Password(); ok {
		o.User, o.Password = u.User.Username(), password
	} else if u.User != nil {
		o.Password = u.User.Username() // as redis-cli reads redis://secret@host
	}
	return nil
}

// setNumber stores text in n unless it is empty, and reports whether it was valid.
func setNumber(n *int, text string, bits int) bool {
	if text == "" {
		return true
	}
	value, err := strconv.ParseUint(text, 10, bits)
	*n = int(value)
	return err == nil
}

func (o *Options) address() string {
	if o.Socket != "" {
		return o.Socket
	}
	return net.JoinHostPort(o.Host, strconv.Itoa(o.Port))
}

func (o *Options) protocol() string {
	if o.RESP3 {
		return "3"
	}
	return "2"
}
