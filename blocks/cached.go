package blocks

import (
	"bytes"
	"encoding/gob"
	"errors"
	"strings"
)

// AppendCached appends all that Scan found. Only the same build of cg can read it back.
func (p *Page) AppendCached(out []byte) []byte {
	buffer := bytes.NewBuffer(out)
	_ = gob.NewEncoder(buffer).Encode(p) // A page is plain data, and a buffer takes all.
	return buffer.Bytes()
}

// ReadCached reads what AppendCached wrote.
func ReadCached(data string) (*Page, error) {
	p := new(Page)
	if err := gob.NewDecoder(strings.NewReader(data)).Decode(p); err != nil {
		return nil, errors.New("the cached page is damaged")
	}
	return p, nil
}
