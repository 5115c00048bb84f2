// scratch: zdump SITE [CACHEDIR] prints blocks and links as JSON
package main

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"syscall"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

func cpu() float64 {
	var r syscall.Rusage
	syscall.Getrusage(0, &r)
	return float64(r.Utime.Nano()+r.Stime.Nano()) / 1e9
}

func main() {
	root := os.Args[1]
	s, _ := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.github.io/site/", Name: "w", Dir: ".", PageScoped: strings.Fields(os.Getenv("PS"))})
	var pages []*blocks.Page
	filepath.WalkDir(root, func(f string, d fs.DirEntry, _ error) error {
		if !strings.HasSuffix(f, ".html") {
			return nil
		}
		rel, _ := filepath.Rel(root, f)
		var rec struct{ Good struct{ HTML string } }
		if len(os.Args) > 2 {
			data, err := os.ReadFile(filepath.Join(os.Args[2], cache.Digest(rel)))
			if err != nil && !strings.HasSuffix(rel, "index.html") {
				return nil
			}
			gob.NewDecoder(bytes.NewReader(data)).Decode(&rec)
		}
		data, _ := os.ReadFile(f)
		p, _ := s.Scan(rel, data)
		if p != nil && rec.Good.HTML != "" {
			if q, _ := s.ForDrawing(p).ScanDrawing(rel, []byte(rec.Good.HTML)); q != nil {
				p = p.WithDrawing(q, "")
			}
		}
		if p != nil {
			pages = append(pages, p)
		}
		return nil
	})
	t := cpu()
	if f := os.Getenv("PROF"); f != "" {
		w, _ := os.Create(f)
		pprof.StartCPUProfile(w)
	}
	x := blocks.NewIndex(pages, nil)
	pprof.StopCPUProfile()
	fmt.Fprintln(os.Stderr, len(pages), "pages", x.Len(), "blocks; scan", t, "index", cpu()-t)
	type m = map[string]any
	var bs, ls, ws []m
	for _, p := range x.Pages() {
		for _, b := range p.Blocks {
			text := ""
			if !b.IsSection() {
				text = p.TextOf(b)
			}
			bs = append(bs, m{"key": b.Key, "page": b.Page, "kind": b.Kind, "title": b.Title, "name": b.Name, "same": b.SameAs, "differs": b.Differs, "cites": b.Cites, "text": text, "st": b.Statement})
		}
		for _, l := range p.Links {
			if l.Block < 0 || p.Blocks[l.Block].IsSection() && l.List == 0 {
				continue
			}
			to := ""
			if c := x.CitedByLink(p, l); c != nil {
				to = c.Key
			}
			tp, _ := x.Target(l.Path, l.ID)
			ls = append(ls, m{"from": p.Blocks[l.Block].Key, "kind": p.Blocks[l.Block].Kind, "page": p.Path, "path": l.Path, "id": l.ID, "list": l.List, "to": to, "exists": tp != nil, "text": p.Text[l.Span.Start:l.Span.End], "ctx": strings.ToValidUTF8(p.Text[max(0, l.Span.Start-60):min(len(p.Text), l.Span.End+30)], "")})
		}
	}
	for _, w := range x.CitationWarnings() {
		ws = append(ws, m{"file": w.File, "msg": w.Message})
	}
	json.NewEncoder(os.Stdout).Encode(m{"blocks": bs, "links": ls, "warnings": ws})
}
