package threads

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"
	"os"
	"slices"
	"strings"
)

// The mirror is one file, so that the threads and the point up to which they were read can
// never disagree. Every poll loads all of it, so it is no JSON: it holds a header in gob,
// the text of all comments as one run of bytes, and a record in gob for each thread.
// Loading makes one string of the text, of which each Body is a slice.
const (
	mirrorFile    = "mirror.bin"
	mirrorVersion = 1
)

type header struct {
	Version, Threads int
	Text             int64 // the number of bytes of all comments
	State            state
}

type record struct {
	Thread *Thread // a copy whose comments have empty bodies
	Sizes  []int   // the lengths of those bodies
}

// decode reports whether the file was whole.
func (m *Mirror) decode(f *os.File) bool {
	r := bufio.NewReaderSize(f, 1<<16)
	// Given a bufio.Reader, the decoder reads no further than it must, and so leaves the text unread.
	d := gob.NewDecoder(r)
	var h header
	if info, err := f.Stat(); err != nil || d.Decode(&h) != nil || h.Version != mirrorVersion || h.Text < 0 || h.Text > info.Size() {
		return false
	}
	var b strings.Builder
	b.Grow(int(h.Text))
	if _, err := io.CopyN(&b, r, h.Text); err != nil {
		return false
	}
	text := b.String()
	for range h.Threads {
		var rec record
		if d.Decode(&rec) != nil || rec.Thread == nil || len(rec.Sizes) == 0 || len(rec.Sizes) != len(rec.Thread.Comments) {
			return false
		}
		for i, size := range rec.Sizes {
			if size < 0 || size > len(text) {
				return false
			}
			rec.Thread.Comments[i].Body = text[:size]
			text = text[size:]
		}
		m.threads[rec.Thread.Number] = rec.Thread
	}
	m.state = h.State
	return true
}

// encode streams, so that no second copy of every comment is held. A file that a power cut
// leaves short fails to decode, and is pulled again.
func (m *Mirror) encode(w io.Writer) error {
	all := m.All()
	h := header{Version: mirrorVersion, Threads: len(all), State: m.state}
	for _, t := range all {
		for _, c := range t.Comments {
			h.Text += int64(len(c.Body))
		}
	}
	e := gob.NewEncoder(w)
	err := e.Encode(h)
	for _, t := range all {
		for _, c := range t.Comments {
			_, failure := io.WriteString(w, c.Body)
			err = cmp.Or(err, failure)
		}
	}
	for _, t := range all {
		bare := *t
		bare.Comments = slices.Clone(t.Comments)
		rec := record{Thread: &bare}
		for i, c := range t.Comments {
			rec.Sizes = append(rec.Sizes, len(c.Body))
			bare.Comments[i].Body = ""
		}
		err = cmp.Or(err, e.Encode(rec))
	}
	return err
}
