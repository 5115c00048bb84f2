package source

import (
	"crypto/sha256"
	"maps"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// A scriptCache has the macros of scripts, by their content. A library takes longer to parse than a build may.
type scriptCache map[[sha256.Size]byte][]tex.Macro

// macrosInScripts returns the function by which the index asks for a script's macros. The first question reads all scripts.
func (p *Pages) macrosInScripts() func(name string) []tex.Macro {
	all := sync.OnceValue(func() map[string][]tex.Macro {
		const cacheName, mostCached = "scripts", 200
		known := cache.Load[scriptCache](p.cfg, cacheName)
		met := scriptCache{}
		byName := map[string][]tex.Macro{}
		isNew := false
		for _, name := range p.Scripts() {
			data, err := p.ReadFile(name)
			if err != nil {
				continue // it defines nothing in a browser either
			}
			sum := sha256.Sum256(data)
			macros, cached := known[sum]
			if !cached {
				macros = macrosIn(name, data)
				isNew = true
			}
			byName[name], met[sum] = macros, macros
		}
		if isNew {
			if len(known) < mostCached { // other versions of the site may have them still
				maps.Copy(met, known)
			}
			cache.Save(p.cfg, cacheName, met)
		}
		return byName
	})
	return func(name string) []tex.Macro { return all()[name] }
}

func macrosIn(name string, script []byte) []tex.Macro {
	if text, err := textfile.Decode(name, script); err == nil { // else the parser may still find its way
		script = text
	}
	return tex.Settings(script)
}
