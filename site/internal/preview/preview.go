// Package preview serves the site from disk with a build of it from memory, and reloads its
// pages when a file changes. It writes no page and nothing in gh-pages/.
package preview

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// A Site is the result of a build.
type Site struct {
	Pages     *source.Pages
	Files     output.Files
	Addresses scriptline.Addresses
	Warnings  diag.List
}

// Options is what Serve needs beside the settings.
type Options struct {
	Addr    string // "" is port 8000 on loopback, or any port there if that is taken
	Build   func(context.Context, *config.Config) (Site, error)
	Ready   func(url string) // called once, when it listens
	Rebuilt func(error)      // called after each later build, and after the first if that fails or warns
}

type preview struct {
	Options
	reloader []byte // the script that reloads a page
	watcher  watcher
	latest   atomic.Pointer[snapshot]
}

// A snapshot is what is served from one build to the next.
type snapshot struct {
	Site    // of the last good build; without pages or files before the first
	cfg     *config.Config
	id      string
	failure error
	stale   chan struct{} // closed when there is a later one
}

// Serve previews the site until ctx ends. A fault in the site is shown on its pages, and ends nothing.
func Serve(ctx context.Context, cfg *config.Config, opts Options) error {
	reloader, err := assets.Standalone("reload")
	if err != nil {
		return err
	}
	listener, err := listen(opts.Addr)
	if err != nil {
		return err
	}
	p := &preview{Options: opts, reloader: reloader}
	p.latest.Store(&snapshot{Site: Site{Addresses: scriptline.NewAddresses(cfg, nil)}, cfg: cfg, stale: make(chan struct{})})
	failure := p.rebuild(ctx)
	opts.Ready("http://" + listener.Addr().String() + "/")
	if failure != nil || len(p.latest.Load().Warnings) > 0 {
		opts.Rebuilt(failure)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return serve(ctx, listener, p.handler()) })
	for p.watcher.awaitChange(ctx) {
		if err := p.rebuild(ctx); ctx.Err() == nil {
			opts.Rebuilt(err)
		}
	}
	return group.Wait()
}

// rebuild keeps the last good build if this one fails.
func (p *preview) rebuild(ctx context.Context) error {
	last := p.latest.Load()
	next := &snapshot{Site: last.Site, cfg: last.cfg, id: strconv.FormatInt(time.Now().UnixNano(), 36), stale: make(chan struct{})}
	defer close(last.stale)
	defer p.latest.Store(next)

	cfg, err := config.Load(last.cfg.File)
	if err == nil {
		next.cfg = cfg
	}
	p.watcher.reset(next.cfg) // before the pages are read, so that a change meanwhile counts
	var site Site
	if err == nil {
		site, err = p.Build(ctx, cfg)
	}
	next.failure = err
	if err == nil {
		next.Site = site
		loaded, _ := site.Pages.Loaded()
		for name := range loaded {
			p.watcher.watch(filepath.Join(cfg.Site.Root, name))
		}
	}
	return err
}

func listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(addr, "127.0.0.1:8000"))
	if err != nil && addr == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, diag.Errorf("%v", err).Fixf("choose another address with --addr, such as 127.0.0.1:0 for any free port")
	}
	return listener, nil
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // no request changes anything, so none need finish
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
