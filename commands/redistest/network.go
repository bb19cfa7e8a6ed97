package redistest

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// Listen opens a loopback port that closes with the test, and passes each connection to serve.
func Listen(t testing.TB, serve func(net.Conn)) (port int) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				serve(conn)
				_ = conn.Close()
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

// FreePorts returns n different loopback ports on which nothing listens, and keeps other tests off
// them until this one ends. They are below those that systems give to outgoing connections.
func FreePorts(t testing.TB, n int) (ports []string) {
	t.Helper()
	const first, choices = 20_000, 2000
	for tries := 0; len(ports) < n; tries++ {
		if tries == choices {
			t.Fatal("no port is free")
		}
		if port := strconv.Itoa(first + mathrand.IntN(choices)); reserve(t, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

// reserve uses a lock file, because each package's tests are a process of their own.
func reserve(t testing.TB, port string) bool {
	dir := filepath.Join(os.TempDir(), "scansh-test-ports-"+strconv.Itoa(os.Getuid()))
	must(t, os.MkdirAll(dir, 0o700))
	lock := flock.New(filepath.Join(dir, port))
	if locked, _ := lock.TryLock(); !locked {
		return false
	}
	t.Cleanup(func() { _ = lock.Unlock() })
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	return err == nil && listener.Close() == nil
}

// A Proxy stands between a client and a server, and can lose a reply.
type Proxy struct {
	Port int
	drop atomic.Pointer[string]
}

// Proxy starts a proxy for the server on a loopback port.
func (s *Server) Proxy(t testing.TB) *Proxy {
	t.Helper()
	p := &Proxy{}
	p.Port = Listen(t, func(client net.Conn) {
		server, err := net.Dial("unix", s.Socket)
		if err != nil {
			return
		}
		go func() {
			_, _ = io.Copy(server, client)
			_ = server.Close()
		}()
		p.relayReplies(client, server)
	})
	return p
}

// Drop makes the proxy hang up, once, instead of passing on a reply that starts with these bytes.
func (p *Proxy) Drop(prefix string) { p.drop.Store(&prefix) }

func (p *Proxy) relayReplies(client io.Writer, server io.Reader) {
	for buffer := make([]byte, 64<<10); ; {
		n, err := server.Read(buffer)
		if err != nil {
			return
		}
		if prefix := p.drop.Load(); prefix != nil && bytes.HasPrefix(buffer[:n], []byte(*prefix)) {
			p.drop.Store(nil)
			return
		}
		_, _ = client.Write(buffer[:n])
	}
}

// A Certificate is a pair of PEM files. It signs itself, so Cert also serves as the authority, and
// it is good for a server and for a client.
type Certificate struct{ Cert, Key string }

// NewCertificate makes a certificate for one host name or IP address. For "", it has only a common name.
func NewCertificate(t testing.TB, host string) Certificate {
	t.Helper()
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "scansh test " + rand.Text()},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(time.Hour),
		IsCA:      true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else if host != "" {
		template.DNSNames = []string{host}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return Certificate{writePEM(t, "CERTIFICATE", signed), writePEM(t, "PRIVATE KEY", private)}
}

// ServerOptions make a server speak TLS on a port, and ask clients for this same certificate.
func (c Certificate) ServerOptions(port string) []string {
	return []string{"--tls-port", port, "--tls-cert-file", c.Cert, "--tls-key-file", c.Key, "--tls-ca-cert-file", c.Cert}
}

func writePEM(t testing.TB, kind string, der []byte) string {
	t.Helper()
	return writeFile(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
