package modeltest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// RealServers has a function for each kind of server. It runs the real program with the tiny
// model, which takes a token for each byte, and returns the value for bot.server.
var RealServers = map[string]func(t testing.TB, contextTokens int) string{"llama.cpp": llamaServer, "Ollama": ollama}

func llamaServer(t testing.TB, contextTokens int) string {
	t.Helper()
	r := newRunner(t, "llama-server")
	r.serve("/health", "--model", "tiny.gguf", "--chat-template", "chatml", "--ctx-size", fmt.Sprint(contextTokens),
		"--parallel", "1", "--threads", "1", "--host", "127.0.0.1", "--port", r.port, "--offline")
	return "http://127.0.0.1:" + r.port + "/v1"
}

func ollama(t testing.TB, contextTokens int) string {
	t.Helper()
	r := newRunner(t, "ollama")
	r.Env = append(r.Env, "OLLAMA_HOST=127.0.0.1:"+r.port, "OLLAMA_NO_CLOUD=1", fmt.Sprint("OLLAMA_CONTEXT_LENGTH=", contextTokens))
	r.serve("/api/version", "serve")
	r.Write("Modelfile", "FROM ./tiny.gguf\nTEMPLATE \"{{ .System }} {{ .Prompt }}\"\nPARAMETER num_thread 1\n")
	if out, err := r.command("create", Name).CombinedOutput(); err != nil {
		t.Fatalf("ollama create: %v\n%s", err, out)
	}
	return "http://127.0.0.1:" + r.port + "/v1"
}

// A runner starts a server's program with an empty home, in a folder that has the tiny model.
type runner struct {
	*cgtest.Folder
	program, port string
}

func newRunner(t testing.TB, name string) *runner {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		cgtest.Missing(t, "local model", name+" on the PATH")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	cgtest.Must(t, err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	cgtest.Must(t, listener.Close())

	r := &runner{Folder: cgtest.NewFolder(t), program: program, port: port}
	// Neither server is to reach past this machine, as Ollama would to look for news.
	r.Env = append(r.Env, "HTTPS_PROXY=http://127.0.0.1:"+port)
	r.Write("tiny.gguf", string(tinyModel()))
	return r
}

func (r *runner) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	return cmd
}

// serve starts the server for the length of the test, and waits until it answers at a path.
func (r *runner) serve(path string, args ...string) {
	t := r.T
	log, err := os.Create(r.Path("log"))
	cgtest.Must(t, err)
	defer log.Close()
	cmd := r.command(args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ollama runs each model in a child
	cgtest.Must(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-ended
		if t.Failed() {
			t.Logf("the log of %s:\n%s", r.program, r.Read("log"))
		}
	})

	for deadline := time.After(2 * time.Minute); !answers("http://127.0.0.1:" + r.port + path); {
		select {
		case <-ended:
			t.Fatalf("%s ended:\n%s", r.program, r.Read("log"))
		case <-deadline:
			t.Fatalf("%s does not answer:\n%s", r.program, r.Read("log"))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func answers(address string) bool {
	resp, err := http.Get(address)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}
