// Package cache is local/cache: what cg has worked out before and can always work out again.
//
// Each file there is one value in gob, sealed with a checksum and with what it was made by. One
// whose seal is broken counts as absent. So nothing here returns an error, and nothing that a
// user would miss may be stored here.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// program identifies the running cg. If it cannot be found, no other run counts as the same.
var program = sync.OnceValue(func() any {
	name, _ := os.Executable()
	if stat := StatOf(name); stat != (Stat{}) {
		return stat
	}
	return os.Getpid()
})

// Digest names some values in a few bytes. They must print the same whenever they are the same.
func Digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:12])
}

// Settings names the settings that reach the blocks and the generated files.
func Settings(cfg *config.Config) string {
	return Digest(cfg.Site.URL, cfg.Site.OnDuplicate, cfg.Workspaces, cfg.Aliases, cfg.Comments.WebURL, cfg.Comments.Maintainer, cfg.Public.URL, cfg.Public.KaTeX)
}

// Load returns the value that this build of cg saved under a name with these settings, or else the zero value.
func Load[T any](cfg *config.Config, name string) T {
	return LoadMadeBy[T](cfg, name, Digest(program(), Settings(cfg)))
}

// Save stores a value's exported fields under a name.
func Save(cfg *config.Config, name string, value any) { Encode(cfg, name, value).Write() }

// An Entry is a value that is ready to be stored, whatever becomes of the value meanwhile.
type Entry struct {
	cfg  *config.Config
	name string
	data []byte // nil if the value has no encoding
}

// Encode is the first half of Save.
func Encode(cfg *config.Config, name string, value any) Entry {
	return EncodeMadeBy(cfg, name, Digest(program(), Settings(cfg)), value)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// LoadMadeBy is Load for a value that is too costly to lose with each new cg or changed setting. It holds for as long as maker is the same.
func LoadMadeBy[T any](cfg *config.Config, name, maker string) T {
	var value, none T
	data, err := os.ReadFile(cfg.Local("cache", name))
	end := len(data) - len(Digest())
	if err != nil || end < 0 || string(data[end:]) != Digest(maker, crc32.Checksum(data[:end], castagnoli)) {
		return none
	}
	if gob.NewDecoder(bytes.NewReader(data[:end])).Decode(&value) != nil {
		return none
	}
	return value
}

// EncodeMadeBy returns an entry for LoadMadeBy.
func EncodeMadeBy(cfg *config.Config, name, maker string, value any) Entry {
	var out bytes.Buffer
	if gob.NewEncoder(&out).Encode(value) != nil {
		return Entry{}
	}
	out.WriteString(Digest(maker, crc32.Checksum(out.Bytes(), castagnoli)))
	return Entry{cfg, name, out.Bytes()}
}

// Write stores the entry, and reports whether it could. In a project folder that is read-only it cannot.
func (e Entry) Write() bool {
	if e.data == nil || e.cfg.MakeLocal() != nil {
		return false
	}
	_, err := atomicfile.Write(e.cfg.Local("cache", e.name), e.data, 0o600)
	return err == nil
}

// Remove forgets what is stored under a name.
func Remove(cfg *config.Config, name string) { _ = os.Remove(cfg.Local("cache", name)) }
