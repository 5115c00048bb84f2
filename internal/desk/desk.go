// Package desk is the maintainer's web page, on loopback: what waits, and the means to answer,
// publish and deploy. It holds no rule of its own. What it shows comes from status and bot,
// and each write is one call of bot or site, with their locks and checks.
package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/status"
)

// usualAddr is tried first, since a browser keeps unsent text by port.
const usualAddr = "127.0.0.1:8016"

// Options adjusts Serve.
type Options struct {
	Addr  string           // on loopback; "" is the usual port, or any if that is taken
	Ready func(url string) // called once, when it listens; the address holds the secret
}

// A desk serves one project.
type desk struct {
	settings string     // the file, which is read again for each write, as a command would
	reading  sync.Mutex // so that an older reading never replaces a newer one
	latest   atomic.Pointer[project]
	running  sync.RWMutex // each action holds it for reading, so that Serve can wait for them all
	puller   puller
	history  history
}

// A project is the settings, and how things stood when they were read.
type project struct {
	*status.Snapshot
	Config *config.Config
}

// Serve runs the desk until ctx ends.
func Serve(ctx context.Context, cfg *config.Config, opts Options) error {
	listener, err := listen(opts.Addr)
	if err != nil {
		return err
	}
	d := &desk{settings: cfg.File}
	g := guard{addr: listener.Addr().String(), secret: strings.ToLower(rand.Text())}
	server := &http.Server{
		Handler:           g.protect(d.routes(ctx)),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	opts.Ready(g.address())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	d.running.Lock() // a write that was interrupted still saves what it has learnt
	defer d.running.Unlock()
	return nil
}

func listen(addr string) (net.Listener, error) {
	wanted, err := net.ResolveTCPAddr("tcp", cmp.Or(addr, usualAddr))
	if err != nil || !wanted.IP.IsLoopback() {
		return nil, diag.Usage(diag.Errorf("the desk shows private text and writes in your name, so it listens on this machine alone, and not at %q", addr).
			Fixf("give an address such as 127.0.0.1:9000; from another machine, forward that port with `ssh -L`"))
	}
	listener, err := net.Listen("tcp", wanted.String())
	if err != nil && addr == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, diag.Errorf("%v", err).Fixf("choose another address with --addr, such as 127.0.0.1:0 for any free port")
	}
	return listener, nil
}

func (d *desk) routes(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /desk.css", serveStyle)
	mux.HandleFunc("GET /screenshot", d.serveScreenshot)
	for name, content := range sideFiles {
		mux.Handle("GET /"+name, d.sideFile(name, content))
	}
	mux.Handle("GET /{$}", d.view(folders[0]))
	for _, f := range folders {
		mux.Handle("GET /"+f.Name, d.view(f))
	}
	for name, f := range fragments {
		mux.Handle("POST /show/"+name, d.fragment(name, f))
	}
	// What is done to the notes never waits for GitHub or for the model.
	for _, actions := range []map[string]action{threadActions, noteActions, {"undo": undo}, {"advise": askAdvice}} {
		turn := new(sync.Mutex)
		for name, a := range actions {
			mux.Handle("POST /do/"+name, d.action(ctx, inTurn(turn, a)))
		}
	}
	mux.Handle("POST /do/pull", d.action(ctx, pull))
	return mux
}

// read returns the project. One that need not be fresh is the one last read, so that going
// down a list does not read every thread and page at each step.
func (d *desk) read(ctx context.Context, fresh bool) (*project, error) {
	if p := d.latest.Load(); p != nil && !fresh {
		return p, nil
	}
	d.reading.Lock()
	defer d.reading.Unlock()
	cfg, err := config.Load(d.settings)
	if err != nil {
		return nil, err
	}
	snapshot, err := status.TakeSnapshot(ctx, cfg)
	if err != nil {
		return nil, err
	}
	p := &project{snapshot, cfg}
	d.latest.Store(p)
	return p, nil
}
