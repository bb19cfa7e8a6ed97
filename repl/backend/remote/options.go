package remote

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// Options say where a server is and how to greet it.
type Options struct {
	Host   string
	Port   int
	Socket string // a unix socket, used in place of Host and Port

	User, Password string
	DB             int
	RESP3          bool

	TLS       bool
	CACert    string // a PEM file of authorities to trust in place of the system's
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

// tlsConfig loads the certificates. It returns nil if TLS is off.
func (o *Options) tlsConfig() (*tls.Config, error) {
	if !o.TLS {
		return nil, nil
	}
	config := &tls.Config{}
	if o.CACert != "" {
		authorities, err := os.ReadFile(o.CACert)
		if err != nil {
			return nil, fmt.Errorf("--cacert: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("--cacert: %s holds no PEM certificate", o.CACert)
		}
	}
	if o.Cert != "" || o.Key != "" {
		identity, err := tls.LoadX509KeyPair(o.Cert, o.Key)
		if err != nil {
			return nil, fmt.Errorf("--cert and --key: %w", err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return config, nil
}
