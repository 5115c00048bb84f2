// Package cache is local/cache: what cg has worked out before and can always work out again.
//
// Each file there is one value in gob and perhaps some plain text, sealed with a checksum and with what
// it was made by. One whose seal is broken counts as absent. So nothing here returns an error, and
// nothing that a user would miss may be stored here.
package cache

import (
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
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

// ownMark is the maker of all that holds only for this build of cg, with these settings.
func ownMark(cfg *config.Config) string { return Digest(program(), Settings(cfg)) }

// Load returns the value that this build of cg saved under a name with these settings, or else the zero value.
func Load[T any](cfg *config.Config, name string) T { return LoadMadeBy[T](cfg, name, ownMark(cfg)) }

// LoadMadeBy is Load for a value that is too costly to lose with each new cg or changed setting. It holds for as long as maker is the same.
func LoadMadeBy[T any](cfg *config.Config, name, maker string) T {
	value, _ := load[T](cfg, name, maker)
	return value
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// load also returns the texts that were saved with the value, one after the other.
func load[T any](cfg *config.Config, name, maker string) (value T, text string) {
	var none T
	data := readSealed(cfg.Local("cache", name), maker)
	in := strings.NewReader(data)
	if gob.NewDecoder(in).Decode(&value) != nil {
		return none, ""
	}
	return value, data[len(data)-in.Len():]
}

// readSealed returns a file without its seal, or "" if that is broken.
func readSealed(path, maker string) string {
	in, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer in.Close()
	size := max(StatOf(path).Size-int64(len(Digest())), 0)
	var data strings.Builder
	data.Grow(int(size))
	sum := crc32.New(castagnoli)
	_, _ = io.CopyN(io.MultiWriter(&data, sum), in, size) // After an error the seal does not fit.
	if seal, _ := io.ReadAll(in); string(seal) != Digest(maker, sum.Sum32()) {
		return ""
	}
	return data.String()
}

// Save stores a value's exported fields under a name.
func Save(cfg *config.Config, name string, value any) { SaveMadeBy(cfg, name, ownMark(cfg), value) }

// SaveMadeBy is Save for LoadMadeBy, and reports whether it could. In a project folder that is read-only it cannot.
func SaveMadeBy(cfg *config.Config, name, maker string, value any) bool {
	return save(cfg, name, maker, value, nil)
}

// save stores the texts as they are, since gob would copy each twice on either way.
func save(cfg *config.Config, name, maker string, value any, texts []string) bool {
	return cfg.MakeLocal() == nil && atomicfile.Stream(cfg.Local("cache", name), 0o600, func(file io.Writer) error {
		sum := crc32.New(castagnoli)
		out := io.MultiWriter(file, sum)
		err := gob.NewEncoder(out).Encode(value)
		var buffer []byte
		for i := 0; i < len(texts) && err == nil; i++ {
			buffer = append(buffer[:0], texts[i]...)
			_, err = out.Write(buffer)
		}
		if err == nil {
			_, err = io.WriteString(file, Digest(maker, sum.Sum32()))
		}
		return err
	}) == nil
}

// Remove forgets what is stored under a name.
func Remove(cfg *config.Config, name string) { _ = os.Remove(cfg.Local("cache", name)) }
