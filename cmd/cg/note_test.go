package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A noted is a project with three lemmas, and no GitHub or branch to reach.
type noted struct{ *cgtest.Folder }

func newNoted(t *testing.T) noted {
	t.Parallel()
	f := cgtest.NewFolder(t)
	f.Write("site/a.html", cgtest.Page(`<div class="lemma" id="one">Every tree has a leaf.</div>
<div class="lemma" id="two">A cycle of even length is bipartite.</div><div class="lemma" id="three">Planar graphs are sparse.</div>`))
	f.Write("cg.toml", "[site]\nroot = 'site'\nurl = 'https://example.org/'\n[[workspace]]\nname = 'w'\ndir = '.'\n[comments]\nrepo = 'example/comments'\n")
	return noted{f}
}

type listedNote struct{ ID, Key, Text, Question, Stale, Kind, By string }

func (f noted) list() (list []listedNote) {
	cgtest.Must(f.T, json.Unmarshal([]byte(f.CG("note", "list", "--json").Stdout), &list))
	return list
}

func (f noted) want(want ...string) {
	f.T.Helper()
	var got []string
	for _, n := range f.list() {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s", n.Key, n.Question, n.Text, n.Stale))
	}
	if !slices.Equal(got, want) {
		f.T.Errorf("the notes are %q, want %q", got, want)
	}
}

func (f noted) editor(script string) {
	f.Write("editor", "#!/bin/sh\n"+script+"\n")
	f.Env = append(f.Env, "EDITOR="+f.Path("editor"))
}

func TestANoteIsAddedOnceAndEdited(t *testing.T) {
	f := newNoted(t)
	f.CG("note", "add", "w/one", "--text", "Hint: take a longest path.", "--question", "Where do I start?")
	cgtest.Contains(t, f.CG("note", "add", "w/one", "--text", "Hint: take a longest path.\n").Stdout, "already", "cg note edit note-")
	f.want("w/one|Where do I start?|Hint: take a longest path.|")
	n := f.list()[0]
	if n.Kind != "answer" || n.By != "example" {
		t.Errorf("the note is not the author's: %+v", n)
	}
	cgtest.Contains(t, f.CG("note", "list").Stdout, n.ID)

	f.Write("hint.md", "\xef\xbb\xbfTake a longest path.\r\n\r\nLook at its ends.\r\n")
	f.CG("note", "edit", n.ID, "--file", "hint.md")
	f.want("w/one|Where do I start?|Take a longest path.\n\nLook at its ends.|")

	f.Edit("site/a.html", "Every tree", "Every finite tree")
	f.CG("site", "build")
	f.CG("note", "edit", n.ID, "--question", "")
	f.editor(`echo ' Both are leaves.' >>"$1"`)
	cgtest.Contains(t, f.CG("note", "edit", n.ID).Stderr, "cg note confirm "+n.ID)
	f.want("w/one||Take a longest path.\n\nLook at its ends. Both are leaves.|changed")
}

func TestWhatIsNoNote(t *testing.T) {
	f := newNoted(t)
	refused := func(want string, args ...string) {
		t.Helper()
		cgtest.Contains(t, f.Exits(1, append([]string{"note"}, args...)...).Stderr, want)
	}
	refused("no block w/four", "add", "w/four", "--text", "Text.")
	refused("empty", "add", "w/one", "--text", " ")
	refused("one line", "add", "w/one", "--text", "Text.", "--question", "Two\nlines")
	refused("no editor", "add", "w/one")
	refused("no note 7", "edit", "7", "--text", "Text.")
	f.Exits(2, "note", "add", "w/one", "--text", "a", "--file", "b")

	f.editor(`echo 'An hour of work.' >>"$1"; exit 1`)
	refused("Your text is kept", "add", "w/one")
	f.want()
	f.editor(`touch "$1"`)
	f.CG("note", "add", "w/one")
	f.want("w/one||An hour of work.|")
}

func TestConfirmingSeveralNotes(t *testing.T) {
	f := newNoted(t)
	for _, key := range []string{"w/one", "w/three", "w/two"} {
		f.CG("note", "add", key, "--text", "Hint.")
	}
	list := f.list()
	one, three, two := list[0].ID, list[1].ID, list[2].ID
	f.Edit("site/a.html", "a leaf", "two leaves")
	f.Edit("site/a.html", "even length", "length four")
	f.Edit("site/a.html", `<div class="lemma" id="three">Planar graphs are sparse.</div>`, "")
	// The status names an edit by its block, and an orphan that has no issue by its id.
	cgtest.Contains(t, f.CG("status").Stdout, "w/one  1 note", "w/two  1 note", three)
	f.Exits(2, "note", "confirm")
	f.Exits(2, "note", "confirm", one, "--all")
	f.Exits(1, "note", "confirm", one, three)
	f.want("w/one||Hint.|changed", "w/three||Hint.|orphaned", "w/two||Hint.|changed")

	f.CG("note", "confirm", one, two)
	f.want("w/one||Hint.|", "w/three||Hint.|orphaned", "w/two||Hint.|")
	f.Edit("site/a.html", "two leaves", "2 leaves")
	r := f.CG("note", "confirm", "--all")
	cgtest.Contains(t, r.Stderr, "cg note confirm "+three+" --block KEY")
	cgtest.Lacks(t, r.Stdout, two)
	f.want("w/one||Hint.|", "w/three||Hint.|orphaned", "w/two||Hint.|")
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	f := newNoted(t)
	f.Write("film.txt", "")
	cgtest.Must(t, os.Truncate(f.Path("film.txt"), 3<<30))
	cgtest.Contains(t, f.Exits(1, "note", "add", "w/one", "--file", "film.txt").Stderr, "film.txt", "far too long for a note")
}
