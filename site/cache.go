package site

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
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
	if body := len(data) - len(seal(cfg, 0)); err == nil && body >= 0 && program() != (stat{}) &&
		string(data[body:]) == seal(cfg, crc32.Checksum(data[:body], castagnoli)) {
		return data[:body]
	}
	return nil
}

// writeSealed gives up quietly, as in a project folder that is read-only.
func writeSealed(cfg *config.Config, name string, body func(io.Writer) error) {
	if cfg.MakeLocal() != nil {
		return
	}
	_ = atomicfile.Stream(cfg.Local("cache", name), 0o600, func(out io.Writer) error {
		sum := crc32.New(castagnoli)
		if err := body(io.MultiWriter(out, sum)); err != nil {
			return err
		}
		_, err := io.WriteString(out, seal(cfg, sum.Sum32()))
		return err
	})
}

func seal(cfg *config.Config, checksum uint32) string {
	return digest(program(), outputSettings(cfg), checksum)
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

// entry returns a file's entry, or "" if the file has changed since it was cached.
func (c *cache) entry(f *file) string {
	entry := c.entries[f.path]
	_, rest := cutField(entry)
	if was, _ := cutField(rest); f.stat == (stat{}) || was != string(f.stat.appendTo(nil)) {
		return ""
	}
	return entry
}

// pack turns what a parse found into the file's entry. Until unpack, a page is then one
// string in place of hundreds of pointers, which the collector would trace over and over.
func (f *file) pack(scratch []byte) {
	out := appendField(appendField(appendField(scratch, f.path), f.stat.appendTo(nil)), strings.Join(f.scripts, "\x00"))
	if f.page != nil {
		out = f.page.AppendCached(out)
	}
	f.cached, f.page, f.scripts = string(out), nil, nil
}

func (f *file) unpack() (err error) {
	_, rest := cutField(f.cached)
	_, rest = cutField(rest)
	scripts, page := cutField(rest)
	if page != "" {
		f.page, err = blocks.ReadCached(page)
	}
	if scripts != "" && err == nil {
		f.scripts = strings.Split(scripts, "\x00")
	}
	return err
}

func (c *cache) save(files []*file) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.err != nil })
	if c.name == "" || len(files) == len(c.entries) && !slices.ContainsFunc(files, func(f *file) bool { return f.parsed }) {
		return
	}
	writeSealed(c.cfg, c.name, func(out io.Writer) error {
		var field []byte
		for _, f := range files {
			field = appendField(field[:0], f.cached)
			if _, err := out.Write(field); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s stat) appendTo(out []byte) []byte {
	for _, n := range [...]int64{s.Size, s.Modified, s.Changed, s.Inode} {
		out = binary.AppendVarint(out, n)
	}
	return out
}

const lengthSize = 4

func appendField[T string | []byte](out []byte, field T) []byte {
	return append(binary.BigEndian.AppendUint32(out, uint32(len(field))), field...)
}

func cutField(s string) (field, rest string) {
	if len(s) < lengthSize {
		return "", ""
	}
	end := min(len(s), lengthSize+int(binary.BigEndian.Uint32([]byte(s[:lengthSize]))))
	return s[lengthSize:end], s[end:]
}
