package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// firefoxSettings sends all requests to the proxy from the first moment on, and looks up no name.
// The rest keeps the browser from starting processes and services that no test needs.
const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "%[1]s");
user_pref("network.proxy.http_port", %[2]s);
user_pref("network.proxy.ssl", "%[1]s");
user_pref("network.proxy.ssl_port", %[2]s);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);

user_pref("fission.autostart", false);
user_pref("dom.ipc.processCount", 1);
user_pref("dom.ipc.keepProcessesAlive.web", 1);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.sessionhistory.max_total_viewers", 0);
user_pref("browser.tabs.remote.separatePrivilegedContentProcess", false);
user_pref("extensions.webextensions.remote", false);
user_pref("browser.newtab.preload", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.translations.enable", false);
user_pref("reader.parse-on-load.enabled", false);
user_pref("places.history.enabled", false);
user_pref("browser.chrome.site_icons", false);
user_pref("browser.cache.disk.enable", false);
user_pref("toolkit.cosmeticAnimations.enabled", false);
`

// startFirefox speaks Marionette, Firefox's own protocol, since Debian has no geckodriver.
func startFirefox(t testing.TB) *Browser {
	t.Helper()
	p := startProxy(t)
	profile := cgtest.TempDir(t)
	host, port, _ := strings.Cut(p.address, ":")
	cgtest.Must(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxSettings, host, port), 0o600))
	launch(t, "Firefox", nil, "firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)

	conn := await(t, func() (net.Conn, error) {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err != nil {
			return nil, err
		}
		return net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	})
	t.Cleanup(func() { _ = conn.Close() })
	m := marionette{conn, bufio.NewReader(conn)}
	cgtest.Must(t, m.read(new(object))) // its greeting
	_, err := m.send(command{name: "WebDriver:NewSession"}, capabilities)
	cgtest.Must(t, err)
	return newRemote(t, p, m.send)
}

// A marionette exchanges messages of the form LENGTH:JSON.
type marionette struct {
	conn net.Conn
	in   *bufio.Reader
}

func (m marionette) send(c command, params object) (json.RawMessage, error) {
	request, err := json.Marshal([]any{0, 1, c.name, params})
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(m.conn, "%d:%s", len(request), request); err != nil {
		return nil, err
	}
	var failure *struct{ Message string }
	var result struct{ Value json.RawMessage }
	if err := m.read(&[]any{new(int), new(int), &failure, &result}); err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, fmt.Errorf("%s: %s", c.name, failure.Message)
	}
	return result.Value, nil
}

func (m marionette) read(message any) error {
	_ = m.conn.SetReadDeadline(time.Now().Add(2 * patience)) // it fails only on a closed connection
	var length int
	if _, err := fmt.Fscanf(m.in, "%d:", &length); err != nil {
		return err
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(m.in, data); err != nil {
		return err
	}
	return json.Unmarshal(data, message)
}
