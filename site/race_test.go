package site_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const races = 50

// A generator's ways to write a page.
var ways = []func(name, page string) error{
	func(name, page string) error { return os.WriteFile(name, []byte(page), 0o644) },
	func(name, page string) error {
		return errors.Join(os.WriteFile(name+".new", []byte(page), 0o644), os.Rename(name+".new", name))
	},
	func(name, page string) error {
		out, err := os.Create(name)
		for piece := range slices.Chunk([]byte(page), len(page)/3) {
			_, writeErr := out.Write(piece)
			err = errors.Join(err, writeErr)
			time.Sleep(3 * time.Millisecond)
		}
		return errors.Join(err, out.Close())
	},
}

func TestBuildsThatRaceAGeneratorDamageNoPage(t *testing.T) {
	t.Parallel()
	p := projectIn(cgtest.NewFolderOnDisk(t))
	const size = 24
	name := func(i int) string { return fmt.Sprintf("p%d.html", i) }
	page := func(i, edition int) string {
		return cgtest.Page(fmt.Sprintf(`<p id="thm-%d">Edition %d. %s</p>`, i, edition, strings.Repeat("It holds. ", 100)))
	}
	anHourAgo := time.Now().Add(-time.Hour) // so that the build waits for none of them
	for race := range races {
		for i := range size {
			p.site.Write(name(i), page(i, -1))
			cgtest.Must(t, os.Chtimes(p.site.Path(name(i)), anHourAgo, anHourAgo))
		}
		var build sync.WaitGroup
		var done atomic.Bool
		build.Go(func() {
			defer done.Store(true)
			if r := p.Try("site", "build"); r.Status != 0 {
				t.Errorf("the build failed: %s", r.Stderr)
			}
		})
		// The generator starts when the build has begun on the pages, and goes to meet it.
		for !done.Load() && !strings.Contains(p.site.Read(name(race%3)), line) {
			time.Sleep(time.Millisecond)
		}
		for _, i := range rand.Perm(size) {
			cgtest.Must(t, ways[race%len(ways)](p.site.Path(name(i)), page(i, race)))
		}
		build.Wait()
		for i := range size {
			if got := strings.Replace(p.site.Read(name(i)), line+"\n", "", 1); got != page(i, race) {
				t.Fatalf("in race %d, %s became\n%s", race, name(i), got)
			}
		}
	}
	p.build()
	cgtest.Lacks(t, p.CG("site", "check").Stderr, "lacks the script line")
}

func TestBuildsThatRaceAnEditorLoseNoNote(t *testing.T) {
	t.Parallel()
	p := projectIn(cgtest.NewFolderOnDisk(t))
	p.build()
	var list []notes.Note
	save := func() {
		list = append(list, note(len(list)+1))
		cgtest.Must(t, ways[len(list)%2](p.Path("gh-pages/notes.json"), string(notes.Marshal(list))))
	}
	save()
	start := time.Now()
	p.build()
	usual := time.Since(start)
	for race := range races {
		save() // which the build has to render and write back
		var build sync.WaitGroup
		build.Go(func() { p.Try("site", "build") }) // it may find the file half saved, and say so
		time.Sleep(usual * time.Duration(race) / races)
		save()
		if build.Wait(); len(p.notes()) != len(list) {
			t.Fatalf("race %d left %d notes of %d", race, len(p.notes()), len(list))
		}
	}
	if r := p.build(); r.Notes != len(list) {
		t.Errorf("the last build has %d notes of %d", r.Notes, len(list))
	}
}

func TestAPageKeepsWhatItCanAndTheBuildSaysWhatItCannot(t *testing.T) {
	t.Parallel()
	p := projectIn(cgtest.NewFolderOnDisk(t))
	page, owner := p.site.Path("a.html"), os.Getuid()
	if owner == 0 {
		owner = 4321
	}
	cgtest.Must(t, errors.Join(unix.Setxattr(page, "user.tag", []byte("red"), 0), os.Chown(page, owner, -1), os.Link(p.site.Path("b/index.html"), p.top.Path("twin"))))
	cgtest.Contains(t, p.CG("site", "build").Stderr, "could not keep their hard links: b/index.html\n")

	var stat unix.Stat_t
	tag := make([]byte, len("red"))
	_, err := unix.Getxattr(page, "user.tag", tag)
	cgtest.Must(t, errors.Join(err, unix.Stat(page, &stat)))
	if cgtest.Contains(t, p.site.Read("a.html"), line); string(tag) != "red" || int(stat.Uid) != owner {
		t.Errorf("the page has the tag %q and the owner %d", tag, stat.Uid)
	}
	cgtest.Lacks(t, p.CG("site", "build").Stderr, "hard links")
}

func TestTheNextBuildRemovesWhatAKilledOneLeft(t *testing.T) {
	p := newProject(t)
	p.build()
	before := p.top.Files()
	for _, name := range []string{"site/b/.index.html.cg-tmp", "project/gh-pages/.notes.json.cg-tmp", "project/gh-pages/blocks/.a.html.json.cg-tmp"} {
		p.top.Write(name, "half")
		p.build()
		if after := p.top.Files(); len(after) != len(before) {
			t.Errorf("%s is still there", name)
		}
	}
}
