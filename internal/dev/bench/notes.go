package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A crowd is a bench with many notes, on whose site every counter shifts.
type crowd struct {
	*bench
	notes  int
	marked int // by the shift, which should mark none
}

func newCrowd(dir string, count int) *crowd {
	return &crowd{bench: newBench(dir, *pages, count), notes: count}
}

// counter matches the number of a definition or a theorem in its id, its title, and each link to it.
var counter = regexp.MustCompile(`((?i:definition|theorem)[- ]\d+[-.])(\d+)`)

// shift renumbers all statements, so that each key passes to the neighbour, and times the build that follows the notes.
func (c *crowd) shift() cost {
	for n := range *pages {
		name := filepath.Join(c.dir, "site", pagePath(n))
		page, err := os.ReadFile(name)
		must(err)
		page = counter.ReplaceAllFunc(page, func(found []byte) []byte {
			parts := counter.FindSubmatch(found)
			number, _ := strconv.Atoi(string(parts[2]))
			return fmt.Append(nil, string(parts[1]), number+1)
		})
		must(os.WriteFile(name, page, 0o644))
	}
	before := c.placed()
	took := c.coldBuild()
	moved := 0
	for id, n := range c.placed() {
		if n.Stale != pin.Current {
			c.marked++
		}
		if n.Key != before[id].Key {
			moved++
		}
	}
	if moved < c.notes/2 { // The others are on sections.
		must(errors.New("the notes did not follow the shift"))
	}
	return took
}

// placed returns the notes by their ids.
func (c *crowd) placed() map[string]notes.Note {
	name := filepath.Join(c.dir, "project", "gh-pages", "notes.json")
	data, err := os.ReadFile(name)
	must(err)
	list, err := notes.Parse(name, data)
	must(err)
	byID := map[string]notes.Note{}
	for _, n := range list {
		byID[n.ID] = n
	}
	return byID
}
