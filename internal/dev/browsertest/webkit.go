package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// startWebKit runs WebKitGTK, the engine of Safari, on a display of its own: it has no headless mode.
func startWebKit(t testing.TB) *Browser {
	t.Helper()
	p := startProxy(t)
	port := freePort(t)
	env := []string{"DISPLAY=" + startDisplay(t), "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1",
		"http_proxy=http://" + p.address, "https_proxy=http://" + p.address,
		"no_proxy=127.0.0.1"} // or the browser would look for its driver behind the proxy
	launch(t, "WebKit", env, "WebKitWebDriver", "--host=127.0.0.1", "--port="+port)

	sessions := webDriver("http://127.0.0.1:" + port + "/session")
	await(t, func() (json.RawMessage, error) {
		return webDriver("http://127.0.0.1:"+port).send(command{method: "GET", path: "/status"}, nil)
	})
	data, err := sessions.send(command{method: "POST"}, object{"capabilities": object{"alwaysMatch": capabilities}})
	cgtest.Must(t, err)
	var started struct{ SessionID webDriver }
	cgtest.Must(t, json.Unmarshal(data, &started))
	session := sessions + "/" + started.SessionID
	t.Cleanup(func() { _, _ = session.send(command{method: "DELETE"}, nil) })
	return newRemote(t, p, session.send)
}

// startDisplay lets Xvfb choose a display that is free, and returns its name.
func startDisplay(t testing.TB) string {
	t.Helper()
	if _, err := os.Stat("/usr/bin/Xvfb"); err != nil {
		cgtest.Missing(t, "WebKit", "Xvfb")
	}
	chosen := filepath.Join(cgtest.TempDir(t), "display")
	launch(t, "WebKit", nil, "sh", "-c", `exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1600x1200x24 >"$0"`, chosen)
	return ":" + await(t, func() (string, error) {
		data, err := os.ReadFile(chosen)
		number, whole := strings.CutSuffix(string(data), "\n")
		if !whole {
			return "", fmt.Errorf("no display from Xvfb: %w", err)
		}
		return number, nil
	})
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	cgtest.Must(t, err)
	defer listener.Close()
	_, port, _ := strings.Cut(listener.Addr().String(), ":")
	return port
}

// A webDriver is the address to which the paths of commands are added.
type webDriver string

func (w webDriver) send(c command, params object) (json.RawMessage, error) {
	var body bytes.Buffer
	if c.method == "POST" {
		if err := json.NewEncoder(&body).Encode(params); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequest(c.method, string(w)+c.path, &body)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 2 * patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var result struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&result); err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s", c.method, c.path, result.Value)
	}
	return result.Value, nil
}
