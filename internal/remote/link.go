package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"storj.io/drpc/drpcmanager"
	"storj.io/drpc/drpcstream"
	"storj.io/drpc/drpcwire"

	"github.com/aqsh-db/aqsh/internal/ora"
)

const (
	// protocol numbers the schema and the stored form of scalars, which it uses.
	// A client and a server must agree on it.
	protocol = protocolName + "1"

	// These never change, so that any two versions can tell that they differ.
	protocolName = "aqsh/"
	sessionPath  = "/session"
)

// What a client has for its request to upgrade, and again for its login.
const (
	greetingLimit = 10 * time.Second
	greetingBytes = 16 << 10
)

// A peer on the network is given up after silenceLimit, in which time it should
// have sent beatsToSilence heartbeats.
const (
	silenceLimit   = 30 * time.Second
	beatsToSilence = 3
)

// link is the connection of one session.
type link struct {
	net.Conn
	silenceLimit time.Duration // 0 for none

	stranger atomic.Bool // the peer is a client that has not logged in
	received int         // while it was
}

// Read counts silence only while it waits, so a side that is slow to read does
// not blame its peer.
func (l *link) Read(p []byte) (int, error) {
	if l.silenceLimit > 0 {
		_ = l.SetReadDeadline(time.Now().Add(l.silenceLimit)) // it fails if Read will
	}
	n, err := l.Conn.Read(p)
	if l.stranger.Load() {
		if l.received += n; l.received > greetingBytes {
			return 0, errors.New("too much has come before a login")
		}
	}
	return n, err
}

// requestUpgrade asks a server to speak version, in place of HTTP.
func (l *link) requestUpgrade(ctx context.Context, host, version string) error {
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	req := &http.Request{URL: &url.URL{Host: host, Path: sessionPath}, Header: http.Header{"Connection": {"Upgrade"}, "Upgrade": {version}}}
	if err := req.Write(l); err != nil {
		return err
	}
	// Nothing is lost in the buffer: after its answer a server waits for the client.
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(l, greetingBytes)), req) //nolint:bodyclose // closing it would wait for it
	if err != nil {
		return err
	}
	switch spoken := resp.Header.Get("Upgrade"); {
	case resp.StatusCode == http.StatusSwitchingProtocols && spoken == version:
		return nil
	case spoken != version && strings.HasPrefix(spoken, protocolName):
		return ora.Errorf(codeVersion, "the client speaks the protocol %q and the server %q", version, spoken).
			WithHint("use one release of aqsh on both sides")
	}
	return fmt.Errorf("it answers with HTTP status %d", resp.StatusCode)
}

// acceptUpgrade answers requestUpgrade. It returns nil if it has refused, or failed.
func acceptUpgrade(w http.ResponseWriter, r *http.Request, silenceLimit time.Duration) *link {
	hijacker, ok := w.(http.Hijacker)
	if !ok || r.Header.Get("Upgrade") != protocol {
		w.Header().Set("Connection", "Upgrade")
		w.Header().Set("Upgrade", protocol)
		http.Error(w, "sessions speak "+protocol, http.StatusUpgradeRequired)
		return nil
	}
	conn, _, err := hijacker.Hijack() // first, or net/http could read what the client sends next
	if err != nil {
		return nil
	}
	// If this fails, so will the first read.
	_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: "+protocol+"\r\n\r\n")
	l := &link{Conn: conn, silenceLimit: silenceLimit}
	l.stranger.Store(true)
	return l
}

func rpcOptions(maxMessage int) drpcmanager.Options {
	const (
		readAhead  = 64 << 10 // DRPC counts what follows a message against its limit
		keptBuffer = 512 << 10
	)
	return drpcmanager.Options{
		Reader: drpcwire.ReaderOptions{MaximumBufferSize: maxMessage + readAhead},
		Stream: drpcstream.Options{MaximumBufferSize: keptBuffer},
	}
}

// beat has send called at every interval, if there is one, until done is closed.
func beat(interval time.Duration, done <-chan struct{}, send func()) {
	const shortest = 100 * time.Millisecond
	if interval <= 0 {
		return
	}
	go func() {
		for ticks := time.Tick(max(interval, shortest)); ; send() {
			select {
			case <-ticks:
			case <-done:
				return
			}
		}
	}()
}
