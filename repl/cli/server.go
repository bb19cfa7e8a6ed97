package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"scansh/repl/backend/remote"
	"scansh/repl/console/term"
)

// serverFlags is what the command line says about a real server. The URL and the password are only
// stored while parsing: the parser would quote a value that it was told is wrong.
type serverFlags struct {
	given   remote.Options
	url     string
	askpass bool
	timeout *time.Duration
}

func (o *options) defineServer() {
	f, given := o.flags, &o.server.given
	f.StringVarP(&given.Host, "host", "h", "", "use a real server on `HOST` (default 127.0.0.1)")
	f.FuncP("port", "p", "use a real server on `PORT` (default 6379)", func(text string) error {
		port, err := strconv.ParseUint(text, 10, 16)
		given.Port = int(port)
		if err != nil || port == 0 {
			return errors.New("give a number from 1 to 65535")
		}
		return nil
	})
	f.StringVarP(&given.Socket, "socket", "s", "", "use a real server on the unix socket `PATH`")
	f.StringVarP(&o.server.url, "url", "u", "", "use the server at a redis:// or rediss:// `URL`")
	f.StringVar(&given.Sentinel, "sentinel", "", "ask the Sentinel at that address for the primary `NAME`")
	f.BoolFuncP("ipv4", "4", "prefer a host's IPv4 address", switchOn(func() { given.IPVersion = 4 }))
	f.BoolFuncP("ipv6", "6", "prefer a host's IPv6 address", switchOn(func() { given.IPVersion = 6 }))
	f.FuncP("timeout", "t", "give up on a silent server after `SECONDS` (default 5 to connect, 30 for a reply; 0 for never)", func(text string) error {
		o.server.timeout = new(time.Duration)
		return seconds(o.server.timeout)(text)
	})
	f.StringVar(&given.Name, "name", "", "call each connection `NAME` in CLIENT LIST")
	f.StringVar(&given.User, "user", "", "log in as `NAME`")
	f.StringVarP(&given.Password, "pass", "a", "", "the `PASSWORD`; REDISCLI_AUTH is safer")
	f.BoolVar(&o.server.askpass, "askpass", false, "ask for the password")
	f.BoolVar(&given.TLS, "tls", false, "use TLS, and verify the server's certificate")
	f.StringVar(&given.SNI, "sni", "", "with TLS: send and verify `NAME` in place of the host")
	f.BoolVar(&given.Insecure, "insecure", false, "with TLS: do not verify the certificate")
	f.StringVar(&given.CACert, "cacert", "", "with TLS: trust the authorities in `FILE`")
	f.StringVar(&given.CACertDir, "cacertdir", "", "with TLS: trust the authorities in the files of `DIR`")
	f.StringVar(&given.Cert, "cert", "", "with TLS: present the certificate in `FILE`")
	f.StringVar(&given.Key, "key", "", "with TLS: that certificate's private key `FILE`")
	f.BoolVarP(&given.Cluster, "is-cluster", "c", false, "treat the server as a cluster; needed only if scansh cannot detect that")
	f.BoolVar(&given.Cluster, "cluster", false, "the same as -c") // and not redis-cli's manager, which checkCommand refuses
	f.BoolVar(&given.OneNode, "one-node", false, "on a cluster: talk only to the node that is dialled")
	f.BoolVar(&given.Replicas, "replicas", false, "on a cluster: scan, and read for a job, on a replica of each primary")
	f.Bool("no-auth-warning", false, "accepted; there is no such warning")
}

var addressFlags = []string{"host", "port", "socket", "url"}

// isConnected reports whether the command line gives an address. Without one, nothing is dialled.
func (o *options) isConnected() bool { return slices.ContainsFunc(addressFlags, o.flags.Changed) }

// checkServer settles o.remote. A flag overrides the URL, which overrides the environment.
func (o *options) checkServer() error {
	if !o.isConnected() {
		return o.needs("an address (-h, -p, -s or -u)", false,
			"user", "pass", "askpass", "tls", "sni", "insecure", "cacert", "cacertdir", "cert", "key",
			"is-cluster", "cluster", "one-node", "replicas", "sentinel", "ipv4", "ipv6", "timeout", "name")
	}
	given, fromURL := o.server.given, remote.Options{}
	if o.flags.Changed("url") {
		if err := fromURL.SetURL(o.server.url); err != nil {
			return fmt.Errorf("-u: %w", err)
		}
	}
	// An unset shell variable must not lead to the default server, nor a misplaced URL to a message.
	if o.flags.Changed("host") && (given.Host == "" || strings.ContainsAny(given.Host, "/@")) {
		return errors.New("-h needs a host name or an IP address; a URL goes after -u")
	}
	if o.flags.Changed("url") && cmp.Or(fromURL.Host, given.Host, given.Socket) == "" {
		return errors.New("-u: the URL names no host")
	}
	if o.flags.Changed("socket") && (given.Socket == "" || strings.Contains(given.Socket, "://")) {
		return errors.New("-s needs a path; a URL goes after -u")
	}
	if o.flags.Changed("sentinel") && given.Sentinel == "" {
		return errors.New("--sentinel needs the name of a primary")
	}
	if strings.ContainsFunc(given.Name, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return errors.New("--name: Redis allows only ASCII letters, digits and punctuation")
	}
	if o.server.askpass && fromURL.User == "" && !strings.Contains(o.server.url, "://:") {
		fromURL.User = fromURL.Password // What stands alone before the @ cannot be the password, then.
	}
	if !o.flags.Changed("db") {
		o.db = fromURL.DB
	}
	o.remote = given
	o.remote.Host, o.remote.Port = cmp.Or(given.Host, fromURL.Host, "127.0.0.1"), cmp.Or(given.Port, fromURL.Port, 6379)
	o.remote.User = cmp.Or(given.User, fromURL.User)
	o.remote.Password = cmp.Or(given.Password, fromURL.Password, os.Getenv("REDISCLI_AUTH"), os.Getenv("VALKEYCLI_AUTH"))
	o.remote.DB, o.remote.TLS = o.db, given.TLS || fromURL.TLS
	return cmp.Or(
		o.needs("the embedded engine, not a real server", false, "model", "seed", "maxmemory"),
		o.needs("--tls or a rediss:// URL", o.remote.TLS, "sni", "insecure", "cacert", "cacertdir", "cert", "key"),
		o.excludes("one-node", "replicas"),
		o.excludes("sentinel", "one-node", "replicas", "is-cluster", "cluster"),
		o.excludes("ipv4", "ipv6"),
		o.needs("--key", given.Key != "", "cert"),
		o.needs("--cert", given.Cert != "", "key"),
	)
}

// setTimeouts settles how long to wait for a server. Someone at the prompt decides that with Ctrl-C.
func (o *options) setTimeouts(interactive bool) {
	toConnect, toReply := 5*time.Second, 30*time.Second
	if given := o.server.timeout; given != nil {
		toConnect, toReply = *given, *given
	}
	if interactive {
		toReply = 0
	}
	o.remote.ConnectTimeout, o.remote.ReplyTimeout = toConnect, toReply
}

// askPassword reads the password unseen from a terminal, or else as the first line of standard input.
func (o *options) askPassword(stdin io.Reader) (err error) {
	if isTerminal(stdin) {
		o.remote.Password, err = term.ReadPassword(stdin.(*os.File), "Password: ")
	} else {
		o.remote.Password, err = readFirstLine(stdin)
	}
	if err != nil && !errors.Is(err, errLongPassword) {
		return errors.New("--askpass: no password was given")
	}
	return err
}

const longestPassword = 64 << 10

var errLongPassword = fmt.Errorf("--askpass: the first line of standard input is past the limit for a password, %d KiB", longestPassword>>10)

// readFirstLine takes a byte at a time, to leave the rest for the script.
func readFirstLine(in io.Reader) (string, error) {
	var line []byte
	for next := make([]byte, 1); ; line = append(line, next[0]) {
		if len(line) > longestPassword {
			return "", errLongPassword
		}
		if _, err := io.ReadFull(in, next); err != nil && len(line) == 0 {
			return "", err
		} else if err != nil || next[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
}
