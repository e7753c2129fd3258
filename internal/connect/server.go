package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote"
	"github.com/aqsh-db/aqsh/internal/session"
)

const (
	serverScheme = "aq://"

	// DefaultPort is where a server listens, and a client looks, unless told.
	DefaultPort = "1521"
)

// Server is where a database on the network is.
type Server struct {
	Address  string   // HOST:PORT
	Others   []string // more nodes of its cluster
	Database string
	TLS      bool
	CAFile   string // the certificate authorities to trust, in place of the system's

	linkedFrom *Target // the database whose outbound list applies, if any
}

func (s *Server) addresses() []string { return append([]string{s.Address}, s.Others...) }

// mayReach is asked of the owner that a node names, too.
func (s *Server) mayReach(address string) error {
	if s.linkedFrom == nil || s.linkedFrom.allows(address) {
		return nil
	}
	return ora.Errorf(24247, "network access denied by access control list (ACL): %s", address).
		WithHint("open the database with --allow-outbound %s", address)
}

// IsLoopback reports whether a host's name alone shows that it is this machine.
func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// parseServers reads an aq:// DSN, whose host:port may be a list with commas.
func parseServers(dsn string) (Target, error) {
	parts := regexp.MustCompile(`(?s)^(aq://(?:[^/?#]*@)?)([^/?#]*)(.*)$`).FindStringSubmatch(dsn)
	before, hosts, after := parts[1], strings.Split(parts[2], ","), parts[3]
	t, err := parseServer(before + hosts[0] + after)
	if err != nil {
		return Target{}, err
	}
	for _, host := range hosts[1:] {
		other, err := parseServer(before + host + after)
		if err != nil {
			return Target{}, err
		}
		t.Server.Others = append(t.Server.Others, other.Server.Address)
		t.Server.TLS = t.Server.TLS || other.Server.TLS
	}
	return t, nil
}

// parseServer reads aq://user:password@host:port/database?options.
func parseServer(dsn string) (Target, error) {
	// An unescaped / ? or # in a password would turn the rest of it into a part
	// that errors quote.
	u, err := url.Parse(dsn)
	if err != nil || u.Hostname() == "" || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return Target{}, invalid("it is not of the form aq://user:password@host:port/database").
			WithHint("URL-encode any of / ? # %% @ in a password")
	}
	t := Target{Server: &Server{
		Address:  net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), DefaultPort)),
		Database: strings.TrimPrefix(u.Path, "/"),
		TLS:      !IsLoopback(u.Hostname()),
	}}
	t.Login.User = u.User.Username()
	t.Login.Password, _ = u.User.Password()
	return t, t.setOptions(u.RawQuery)
}

// isEasyConnect reports whether s has Oracle's form, host:port/database.
func isEasyConnect(s string) bool { return matches(`^(//)?[^/()@]+:\d+/.`, s) }

// parseEasyConnect reads [user/password@]host:port/database.
func parseEasyConnect(dsn string) (Target, error) {
	at := strings.LastIndex(dsn, "@")
	t, err := parseServer(serverScheme + strings.TrimPrefix(dsn[at+1:], "//"))
	if at >= 0 {
		name, password, _ := strings.Cut(dsn[:at], "/")
		t.Login = session.Login{User: name, Password: strings.Trim(password, `"`)}
	}
	return t, err
}

func openServer(t Target) (session.Database, error) {
	cfg := remote.ClientConfig{Address: t.Server.Address, Database: t.Server.Database, Compatible: t.Compatible, Login: t.Login}
	if t.Server.TLS {
		cfg.TLS = new(tls.Config)
	}
	if file := t.Server.CAFile; file != "" {
		pem, err := os.ReadFile(file)
		if err != nil {
			return nil, invalid("tls_ca: %w", err)
		}
		cfg.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
		if !cfg.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return nil, invalid("tls_ca: %s holds no PEM certificate", file)
		}
	}
	return remote.NewRouter(cfg, t.Server.Others, t.Server.mayReach), nil
}

// Dial starts a session on the server at host:port/database.
func Dial(ctx context.Context, identifier string, login session.Login) (session.Session, error) {
	t, err := parseEasyConnect(identifier)
	if err != nil {
		return nil, err
	}
	t.Login = login
	return connectOnce(ctx, t, user)
}
