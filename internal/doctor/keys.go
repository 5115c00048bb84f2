package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/guess"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A lostKey is a key that labels or notes have, and no block.
type lostKey struct {
	key      string
	label    string
	orphans  []string // the notes under it that have no block
	unplaced []string // the threads with its label that have no block
	pages    []string // the pages that those notes and threads name
	found    []string // the blocks at which its other notes and threads have arrived
	pinned   bool     // the text of its block is known, and no block of today is like it
	titled   bool     // a thread names it in its title or footer, so it is no label of another kind
}

type lostKeys map[string]*lostKey

func (l lostKeys) at(key string) *lostKey {
	folded := strings.ToLower(key) // GitHub ignores case in labels.
	if l[folded] == nil {
		l[folded] = &lostKey{key: key}
	}
	return l[folded]
}

func (d *doctor) checkKeys(ctx context.Context, c *Check) {
	if d.pages == nil || len(d.pages.Pages()) == 0 {
		c.skip("needs the pages")
		return
	}
	index := d.pages.Index
	lost := lostKeys{}
	list, _ := site.Notes(d.cfg, d.pages) // The check of the site reports a faulty file.
	if d.branch != nil {
		list = d.branch.Notes
	}
	lost.addNotes(d.pages.Site, list)
	lost.addLabels(index, d.threadsAndLabels(ctx, c))

	for _, old := range slices.Sorted(maps.Keys(d.cfg.Aliases)) {
		if index.Find(old) == nil {
			c.add(diag.Warnf("the alias %q leads to %q, which is no block", old, d.cfg.Aliases[old]).At(d.cfg.File, 0).
				Fixf("give it a key that `cg site blocks` lists, or remove it"))
			delete(lost, strings.ToLower(old))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		c.add(lost[name].findings(d.cfg, index)...)
	}
	if d.repo == nil {
		c.pass("every note has its block, and so has each label as of the last pull")
	} else {
		c.pass("every note and label has its block")
	}
}

// threadsAndLabels returns the threads of each label, placed in today's pages. Without
// GitHub it makes do with the mirror.
func (d *doctor) threadsAndLabels(ctx context.Context, c *Check) map[string][]*threads.Thread {
	byLabel := map[string][]*threads.Thread{}
	if d.repo != nil {
		labels, err := d.hub.Labels(ctx)
		if err != nil {
			c.fail(err, checkScopes)
		}
		for _, label := range labels {
			byLabel[label.Name] = nil
		}
	}
	if d.mirror == nil {
		d.mirror, _ = threads.Open(d.cfg) // The check of the job tells of a failure.
	}
	if d.mirror == nil {
		return byLabel
	}
	d.mirror.Place(d.pages.Site)
	for _, t := range d.mirror.All() {
		for _, label := range t.Labels {
			byLabel[label] = append(byLabel[label], t)
		}
	}
	return byLabel
}

func (l lostKeys) addNotes(index *pin.Site, list []notes.Note) {
	for _, n := range list {
		if n.Fixed != "" || index.Page(n.Page) != nil && !index.IsRead(n.Page) {
			continue
		}
		if b := index.Follow(n.Pin); b == nil {
			k := l.at(n.Key)
			k.orphans = append(k.orphans, noteName(n))
			k.pages = append(k.pages, n.Page)
			k.pinned = k.pinned || n.Memory != ""
		} else if index.Labelled(n.Key) == nil {
			k := l.at(n.Key)
			k.found = append(k.found, b.Key)
		}
	}
}

func noteName(n notes.Note) string {
	if n.Issue == 0 {
		return n.ID
	}
	return "#" + n.Name()
}

func (l lostKeys) addLabels(index *blocks.Index, byLabel map[string][]*threads.Thread) {
	for _, label := range slices.Sorted(maps.Keys(byLabel)) {
		if index.Labelled(label) != nil {
			continue
		}
		key := label
		for _, t := range byLabel[label] {
			if blocks.Label(t.Footer.Key) == label {
				key = t.Footer.Key // The label may have been shortened.
			}
		}
		k := l.at(key)
		k.label = label
		for _, t := range byLabel[label] {
			k.titled = k.titled || t.Footer.Key == key || strings.HasPrefix(strings.ToLower(t.Title), strings.ToLower("["+key+"]"))
			if t.Block.Key == "" {
				k.unplaced = append(k.unplaced, fmt.Sprint("#", t.Number))
				k.pages = append(k.pages, t.Footer.Page)
				k.pinned = k.pinned || t.Pin.Memory != ""
			} else {
				k.found = append(k.found, t.Block.Key)
			}
		}
	}
}

// findings returns the warning about k, if it deserves one.
func (k *lostKey) findings(cfg *config.Config, index *blocks.Index) diag.List {
	found := slices.Compact(slices.Sorted(slices.Values(k.found)))
	likely := slices.DeleteFunc(guess.Keys(index, k.key, k.pages), func(key string) bool { return key == k.key })
	workspace, _, isPath := strings.Cut(k.key, "/")
	isKey := len(k.orphans) > 0 || isPath && (k.titled || len(likely) > 0 ||
		slices.ContainsFunc(cfg.Workspaces, func(w config.Workspace) bool { return strings.EqualFold(w.Name, workspace) }))
	switch {
	case k.label == "" && len(k.orphans) == 0, !isKey && (!k.titled || len(likely) == 0):
		return nil
	case len(found) > 1 && len(k.orphans)+len(k.unplaced) == 0:
		// The threads of a key such as workspace/step-1 have each found their own page. An alias would pull them all to one.
		return nil
	case len(found) > 0:
		likely = found
	}

	var holders []string
	if k.label != "" {
		holders = append(holders, "its label")
	}
	if len(k.unplaced) > 0 {
		holders = append(holders, "thread "+phrase.Few(k.unplaced))
	}
	if len(k.orphans) > 0 {
		holders = append(holders, "note "+phrase.Few(k.orphans))
	}
	d := diag.Warnf("%s matches no block (%s)", cmp.Or(k.label, k.key), strings.Join(holders, "; "))
	if index.Block(k.key) != nil {
		d = diag.Warnf("the block that had the key %s is gone (%s)", k.key, strings.Join(holders, "; "))
	}
	switch {
	case k.pinned:
		// A key that merely looks like its own would lead to another statement.
		d = d.Fixf("no block is like the one that it had; move each note with `cg note confirm N --block KEY` or remove it, and start each thread's title with its [KEY]")
	case len(found) > 1:
		d = d.Fixf("it stands for several blocks (%s), so no alias fits: start each thread's title with its [KEY], and move each note with `cg note confirm N --block KEY`", phrase.Few(found))
	case len(likely) == 1:
		d = d.Fixf("if this is its block, add the line under [aliases] in cg.toml:\n%q = %q", k.key, likely[0])
	case len(likely) > 1:
		d = d.Fixf("its block may be %s; add a line such as this under [aliases] in cg.toml:\n%q = %q", phrase.Few(likely), k.key, likely[0])
	default:
		d = d.Fixf("no key resembles it; if `cg site blocks` lists its block, add %q = \"KEY\" under [aliases] in cg.toml; else delete the label, and move or remove the notes with `cg note`", k.key)
	}
	return diag.List{d}
}
