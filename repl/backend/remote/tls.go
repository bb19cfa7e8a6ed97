package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tlsConfig loads the certificates. It returns nil if TLS is off.
func (o *Options) tlsConfig() (*tls.Config, error) {
	if !o.TLS {
		return nil, nil
	}
	authorities, err := o.authorities()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: authorities, InsecureSkipVerify: o.Insecure}
	if o.Cert != "" || o.Key != "" {
		identity, err := tls.LoadX509KeyPair(o.Cert, o.Key)
		if err != nil {
			return nil, fmt.Errorf("--cert and --key: %w", err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return config, nil
}

// authorities returns those to trust, or nil for the system's.
func (o *Options) authorities() (*x509.CertPool, error) {
	if o.CACert == "" && o.CACertDir == "" {
		return nil, nil
	}
	trusted := x509.NewCertPool()
	if o.CACert != "" {
		if err := trustFile(trusted, o.CACert); err != nil {
			return nil, fmt.Errorf("--cacert: %w", err)
		}
	}
	if o.CACertDir != "" {
		if err := trustDirectory(trusted, o.CACertDir); err != nil {
			return nil, fmt.Errorf("--cacertdir: %w", err)
		}
	}
	return trusted, nil
}

func trustFile(trusted *x509.CertPool, path string) error {
	text, err := os.ReadFile(path)
	if err == nil && !trusted.AppendCertsFromPEM(text) {
		return fmt.Errorf("%s holds no PEM certificate", path)
	}
	return err
}

// trustDirectory passes over files that hold something else, as keys do.
func trustDirectory(trusted *x509.CertPool, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	found := false
	for _, entry := range entries {
		if trustFile(trusted, filepath.Join(dir, entry.Name())) == nil {
			found = true
		}
	}
	if !found {
		return fmt.Errorf("%s holds no PEM certificate", dir)
	}
	return nil
}

// dial verifies, with TLS, the name that the user gave. A node that was discovered may instead have a
// certificate for the address that it announces.
func (p *pool) dial(ctx context.Context, addr string) (net.Conn, error) {
	if p.tls == nil {
		return p.dialPlain(ctx, addr)
	}
	given, announced := cmp.Or(p.options.SNI, p.options.Host), p.hostOf(addr)
	if addr == p.options.address() || given == announced {
		return p.handshake(ctx, addr, given)
	}
	first, second := announced, given
	if p.options.SNI != "" {
		first, second = given, announced
	}
	socket, err := p.handshake(ctx, addr, first)
	if _, misnamed := errors.AsType[x509.HostnameError](err); misnamed {
		return p.handshake(ctx, addr, second)
	}
	return socket, err
}

func (p *pool) handshake(ctx context.Context, addr, name string) (net.Conn, error) {
	socket, err := p.dialPlain(ctx, addr)
	if err != nil {
		return nil, err
	}
	config := p.tls.Clone()
	config.ServerName = name
	secured := tls.Client(socket, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = socket.Close()
		return nil, &handshakeError{explainHandshake(err, config), err}
	}
	return secured, nil
}

// A handshakeError says why TLS could not be set up, and which flag fits.
type handshakeError struct {
	message string
	cause   error
}

func (e *handshakeError) Error() string { return e.message }
func (e *handshakeError) Unwrap() error { return e.cause }

func explainHandshake(err error, config *tls.Config) string {
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "it does not speak TLS on this port"
	}
	refused, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return "the TLS handshake failed: " + plainCause(err).Error()
	}
	// Verifying stops at the first fault. Naming both saves the user a second refusal.
	chain := refused.UnverifiedCertificates
	faults := []string{faultInName(chain[0], config.ServerName), faultInTrust(chain, config.RootCAs)}
	faults = slices.DeleteFunc(faults, func(fault string) bool { return fault == "" })
	return "its certificate " + strings.Join(faults, ", and ") + "; --insecure skips verifying"
}

func faultInName(certificate *x509.Certificate, wanted string) string {
	if certificate.VerifyHostname(wanted) == nil {
		return ""
	}
	names := slices.Clone(certificate.DNSNames)
	for _, ip := range certificate.IPAddresses {
		names = append(names, ip.String())
	}
	if len(names) == 0 {
		return fmt.Sprintf("has only a common name, %q, where verifying needs a subject alternative name", certificate.Subject.CommonName)
	}
	const mostShown = 3
	if len(names) > mostShown {
		names = append(names[:mostShown], "others")
	}
	return fmt.Sprintf("is for %s, not %s (through a tunnel, --sni gives the name to verify)", strings.Join(names, " and "), wanted)
}

func faultInTrust(chain []*x509.Certificate, authorities *x509.CertPool) string {
	options := x509.VerifyOptions{Roots: authorities, Intermediates: x509.NewCertPool()}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := chain[0].Verify(options)
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case err == nil:
		return ""
	case unknown && bytes.Equal(chain[0].RawIssuer, chain[0].RawSubject):
		return "is self-signed, so by an unknown authority (--cacert names a copy of it to trust)"
	case unknown:
		return "is signed by an unknown authority (--cacert names one to trust)"
	}
	return "is not valid (" + strings.TrimPrefix(err.Error(), "x509: ") + ")"
}

// wantsCertificate reports whether a server ended TLS for want of a client certificate.
// Package tls does not export the alerts that it receives.
func wantsCertificate(err error) bool {
	return strings.Contains(err.Error(), "tls: certificate required")
}
