package blocks

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// A codec writes a page or reads it back, so that one function lists the fields for both.
// It is here because gob and JSON each take longer to load a large site than a build
// after one edit may take in all. Strings that it reads share the memory of its input.
type codec struct {
	reading bool
	in      string
	out     []byte
	short   bool
}

// AppendCached appends all that Scan found. Only the same build of cg can read it back.
func (p *Page) AppendCached(out []byte) []byte {
	c := codec{out: out}
	c.page(p)
	return c.out
}

// ReadCached reads what AppendCached wrote.
func ReadCached(data string) (*Page, error) {
	c, p := codec{reading: true, in: data}, new(Page)
	if c.page(p); c.short || c.in != "" {
		return nil, errors.New("the cached page is damaged")
	}
	return p, nil
}

func (c *codec) page(p *Page) {
	c.strings(&p.Path, &p.Workspace, &p.Title, &p.Hash, &p.StatedRev, &p.Sum, &p.scope)
	c.bool(&p.Dynamic)
	c.bool(&p.grown)
	c.signs(&p.Signs)
	for i := range sized(c, &p.mounts) {
		c.strings(&p.mounts[i].key, &p.mounts[i].id, &p.mounts[i].hash)
	}
	var storage []Block
	if sized(c, &p.Blocks); c.reading {
		storage = touched(make([]Block, len(p.Blocks)))
	}
	for i, b := range p.Blocks {
		if c.reading {
			b = &storage[i]
			b.Page, p.Blocks[i] = p.Path, b
		}
		c.strings(&b.Key, &b.Kind, &b.Title, &b.Hash, &b.Statement, &b.OwnHash, &b.former, (*string)(&b.whereabouts))
		c.usually(&b.Label, b.Key)
		c.usually(&b.ID, b.Key[strings.LastIndexByte(b.Key, '/')+1:])
		c.usually(&b.Anchor, b.ID)
		c.ints(&b.Line, &b.parent)
		c.bool(&b.stock)
		c.bool(&b.isNew)
		c.standing(&b.inH1)
		c.fixed(b.sketch[:])
	}
	for i := range sized(c, &p.anchors) {
		a, itsBlocks := &p.anchors[i], ""
		if c.ints(&a.block, &a.blockInH1); 0 <= a.block && a.block < len(p.Blocks) {
			itsBlocks = p.Blocks[a.block].Anchor
		}
		c.usually(&a.id, itsBlocks)
	}
	c.strings((*string)(&p.links), (*string)(&p.mentions))
	c.facts(&p.facts)
	c.bool(&p.noTerms)
	c.diagnostics(&p.Warnings)
}

func (c *codec) standing(s **standing) {
	has := *s != nil
	if c.bool(&has); !has {
		return
	}
	if c.reading {
		*s = new(standing)
	}
	c.strings(&(*s).kind, &(*s).statement)
	c.ints(&(*s).parent)
}

func (c *codec) facts(f *depend.Facts) {
	c.strings(&f.Language, &f.Next)
	for i := range sized(c, &f.Preambles) {
		p := &f.Preambles[i]
		c.strings(&p.TeX, &p.Script)
		c.ints(&p.From)
	}
	for i := range sized(c, &f.Equations) {
		e := &f.Equations[i]
		c.strings(&e.Name, &e.TeX, &e.Number)
		c.ints(&e.Row, &e.Block, &e.After)
		c.bool(&e.IsID)
	}
}

func (c *codec) signs(s *Signs) {
	c.ints(&s.Text)
	c.strings(&s.Mount, &s.Family)
	c.bool(&s.Scripts)
	c.bool(&s.Likely)
	c.bool(&s.Redirect)
}

func (c *codec) diagnostics(list *diag.List) {
	for i := range sized(c, (*[]diag.Diagnostic)(list)) {
		d := &(*list)[i]
		c.strings((*string)(&d.Severity), &d.File, &d.Message, &d.Fix)
		c.ints(&d.Line)
	}
}

// sized codes a slice's length, and makes the slice when reading.
func sized[T any](c *codec, list *[]T) int {
	n := c.length(len(*list))
	if c.reading {
		*list = touched(make([]T, n))
	}
	return n
}

// touched writes to new memory before the codec can read it. If it is read first, the system
// maps it twice, as zeros and then as a copy, and interrupts the other cores each time.
func touched[T any](list []T) []T {
	clear(list)
	return list
}

func (c *codec) length(n int) int {
	if c.ints(&n); c.reading && (n < 0 || n > len(c.in)) {
		c.short = true
		return 0
	}
	return n
}

func (c *codec) strings(list ...*string) {
	for _, s := range list {
		if n := c.length(len(*s)); c.reading {
			*s, c.in = c.in[:n], c.in[n:]
		} else {
			c.out = append(c.out, *s...)
		}
	}
}

// fixed codes bytes whose number is known.
func (c *codec) fixed(data []byte) {
	if !c.reading {
		c.out = append(c.out, data...)
		return
	}
	c.short = c.short || len(c.in) < len(data)
	c.in = c.in[copy(data, c.in):]
}

// usually codes a string that is most often the same as one coded before.
func (c *codec) usually(s *string, same string) {
	differs := *s != same
	if c.bool(&differs); differs {
		c.strings(s)
	} else if c.reading {
		*s = same
	}
}

func (c *codec) ints(list ...*int) {
	for _, n := range list {
		if !c.reading {
			c.out = binary.AppendVarint(c.out, int64(*n))
			continue
		}
		if c.in != "" && c.in[0] < 0x80 && c.in[0]&1 == 0 { // 0 to 63, as most are
			*n, c.in = int(c.in[0]>>1), c.in[1:]
			continue
		}
		value, size := binary.Varint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
		if size <= 0 {
			c.short = true
			return
		}
		*n, c.in = int(value), c.in[size:]
	}
}

func (c *codec) bool(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if c.ints(&n); c.reading {
		*b = n == 1
	}
}
