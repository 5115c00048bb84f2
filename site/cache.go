package site

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// program identifies the running cg, so that no other build reads what this one cached.
var program = sync.OnceValue(func() stat {
	name, _ := os.Executable()
	return statOf(name)
})

// digest names some values in a few bytes. They must print the same whenever they are the same.
func digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:12])
}

// outputSettings are the settings that reach the generated files.
func outputSettings(cfg *config.Config) string {
	return digest(cfg.Site.URL, cfg.Workspaces, cfg.Aliases, cfg.Comments.WebURL, cfg.Comments.Maintainer, cfg.Public.URL)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// readSealed returns a file of local/cache, or nil if it is damaged or was written by
// another cg or under other settings. A cache can always be done without.
func readSealed(cfg *config.Config, name string) []byte {
	data, err := os.ReadFile(cfg.Local("cache", name))
	if body := len(data) - len(seal(cfg, nil)); err == nil && body >= 0 && program() != (stat{}) && string(data[body:]) == seal(cfg, data[:body]) {
		return data[:body]
	}
	return nil
}

// writeSealed gives up quietly, as in a project folder that is read-only.
func writeSealed(cfg *config.Config, name string, body []byte) {
	if cfg.MakeLocal() == nil {
		_, _ = atomicfile.Write(cfg.Local("cache", name), append(body, seal(cfg, body)...), 0o600)
	}
}

func seal(cfg *config.Config, body []byte) string {
	return digest(program(), outputSettings(cfg), crc32.Checksum(body, castagnoli))
}

// A cache holds what the last scan of a folder found in each file.
//
// An entry is the file's path, its stat, its scripts, and its page unless it is a fragment.
type cache struct {
	cfg     *config.Config
	name    string
	entries map[string]string
}

func loadCache(cfg *config.Config, name string) *cache {
	c := &cache{cfg: cfg, name: name, entries: map[string]string{}}
	if name == "" {
		return c
	}
	data := readSealed(cfg, name)
	// Nothing writes to data again, so the pages can share it in place of a copy.
	for rest := unsafe.String(unsafe.SliceData(data), len(data)); rest != ""; {
		var entry string
		entry, rest = cutField(rest)
		path, _ := cutField(entry)
		c.entries[path] = entry
	}
	return c
}

// restore fills in a file that has not changed since it was cached.
func (c *cache) restore(f *file) bool {
	entry := c.entries[f.path]
	_, rest := cutField(entry)
	if was, _ := cutField(rest); f.stat == (stat{}) || was != string(f.stat.appendTo(nil)) {
		return false
	}
	return f.restore(entry)
}

func (f *file) restore(entry string) bool {
	_, rest := cutField(entry)
	_, rest = cutField(rest)
	scripts, page := cutField(rest)
	if page != "" {
		var err error
		if f.page, err = blocks.ReadCached(page); err != nil {
			return false
		}
	}
	if f.cached = entry; scripts != "" {
		f.scripts = strings.Split(scripts, "\x00")
	}
	return true
}

func (f *file) appendEntry(out []byte) []byte {
	if f.cached != "" {
		return append(out, f.cached...)
	}
	out = appendField(appendField(appendField(out, f.path), f.stat.appendTo(nil)), strings.Join(f.scripts, "\x00"))
	if f.page != nil {
		out = f.page.AppendCached(out)
	}
	return out
}

func (c *cache) save(files []*file) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.err != nil })
	if c.name == "" || len(files) == len(c.entries) && !slices.ContainsFunc(files, func(f *file) bool { return f.parsed }) {
		return
	}
	const perBlock = 320 // a generous guess: growing the buffer would double the memory
	size := 0
	for _, f := range files {
		if size += len(f.cached) + perBlock; f.cached == "" && f.page != nil {
			size += len(f.page.Blocks) * perBlock
		}
	}
	out := make([]byte, 0, size)
	var entry []byte
	for _, f := range files {
		entry = f.appendEntry(entry[:0])
		out = appendField(out, entry)
	}
	writeSealed(c.cfg, c.name, out)
}

func (s stat) appendTo(out []byte) []byte {
	for _, n := range [...]int64{s.Size, s.Modified, s.Changed, s.Inode} {
		out = binary.AppendVarint(out, n)
	}
	return out
}

func appendField[T string | []byte](out []byte, field T) []byte {
	return append(binary.BigEndian.AppendUint32(out, uint32(len(field))), field...)
}

func cutField(s string) (field, rest string) {
	if len(s) < 4 {
		return "", ""
	}
	end := min(len(s), 4+int(binary.BigEndian.Uint32([]byte(s[:4]))))
	return s[4:end], s[end:]
}
