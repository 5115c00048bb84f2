package migrate

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Thread is what a mirror of format 1 or 2 knew of a thread's block.
type Thread struct {
	Pin    pin.Pin
	Claim  string
	Labels []string
}

// Threads reads those from the mirror in the folder local/, by number. A mirror that is damaged gives as many as can be read.
func Threads(local string) map[int]Thread {
	f, err := os.Open(filepath.Join(local, "mirror.bin"))
	if err != nil {
		return nil
	}
	defer f.Close()
	r := bufio.NewReader(f)
	d := gob.NewDecoder(r)
	var header struct{ Text int64 }
	if d.Decode(&header) != nil {
		return nil
	}
	if _, err := io.CopyN(io.Discard, r, header.Text); err != nil {
		return nil
	}
	read := func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(local, name))
		return data
	}
	threads := map[int]Thread{}
	table := new(pin.Table)
	for {
		var record struct{ Thread oldThread }
		if d.Decode(&record) != nil {
			return threads
		}
		addMemory(table, record.Thread.Trail.Kept, read)
		threads[record.Thread.Number] = record.Thread.converted(table.Records())
	}
}

// RemoveThreadFiles deletes what only the earlier formats kept in local/, once the mirror is saved in today's.
func RemoveThreadFiles(local string) error { return os.RemoveAll(filepath.Join(local, "kept")) }

type oldThread struct {
	Number int
	Footer struct{ Key, Hash string }
	Block  struct{ Key, Label, Page, Seen string }
	Trail  struct { // from format 2
		Key, Hash, Kept, Claim string
		Shared                 bool
		Labels                 []string
	}
}

func (t oldThread) converted(records pin.Records) Thread {
	switch trail := t.Trail; {
	case trail.Key != "":
		p := pin.Pin{Key: trail.Key, Page: t.Block.Page, Hash: trail.Hash, Shared: trail.Shared, Memory: trail.Kept}
		if t.Block.Key == "" {
			p.Stale = pin.Orphaned
		}
		return Thread{p.WithRecords(records), trail.Claim, trail.Labels}
	case t.Block.Key != "" && t.Block.Seen != "":
		return Thread{pin.Known(t.Block.Key, t.Block.Seen), t.Footer.Key, []string{t.Block.Label}}
	}
	return Thread{}
}
