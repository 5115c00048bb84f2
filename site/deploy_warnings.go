package site

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

func (d *deploy) warnings() diag.List {
	warnings := slices.Concat(d.pages.Faults.Only(diag.Warning), d.pageWarnings(), d.edit.ForeignScript(d.store.State))
	if d.working != nil {
		warnings = append(warnings, d.working.IdlePatterns()...)
	}
	if d.drafts != nil {
		warnings = append(warnings, diag.Warnf("left out %s that the site's git ignores, or did: %s", diag.Count(len(d.drafts), "page"), phrase.Few(d.drafts)).
			Fixf("to deploy one, take it out of .gitignore and `git add` it; to silence this, add it to exclude in cg.toml"))
	}
	if d.broughtHome != nil {
		warnings = append(warnings, diag.Warnf("took %s off the branch, since readers cannot see the page: %s", diag.Count(len(d.broughtHome), "note"), namesOf(d.broughtHome)).
			Fixf("gh-pages/notes.json has each, and so does the branch's history until you rewrite it"))
	}
	if home := d.store.Without(d.offered.Notes).Without(d.broughtHome).Notes; len(home) > 0 {
		warnings = append(warnings, diag.Warnf("kept %s at home, since the block or what it rests on is not published, or has other words there: %s", diag.Count(len(home), "note"), namesOf(home)).
			Fixf("publish the page and deploy again; if a note is right for the text that readers have, run `cg note confirm N --published`"))
	}
	if d.heldBack != nil {
		warnings = append(warnings, diag.Warnf("kept the new words of %s at home, since they are for an edit that is not published: %s", diag.Count(len(d.heldBack), "note"), namesOf(d.heldBack)).
			Fixf("publish the edit and deploy again; if the words are right for the text that readers have, run `cg note confirm N --published`"))
	}
	if d.lostPages != nil {
		warnings = append(warnings, diag.Warnf("this deploy will need --yes: %s", diag.From(d.lostPages)[0].Message))
	}
	if len(d.doubtful) > 0 {
		warnings = append(warnings, diag.Warnf("removing %s will need --yes", diag.Count(len(d.doubtful), "note")))
	}
	return warnings
}

func namesOf(list []notes.Note) string {
	var names []string
	for _, n := range list {
		names = append(names, n.String())
	}
	return phrase.Few(names)
}

// pageWarnings names the pages on which readers will not see what the author expects.
func (d *deploy) pageWarnings() (warnings diag.List) {
	ours := scriptline.NewAddresses(d.cfg, d.store.URLs)
	unpushed := d.unpushed(ours)
	if len(unpushed) > 0 {
		warnings = append(warnings, diag.Warnf("your edits of these pages are not pushed yet, so this deploy leaves them out: %s", phrase.Few(unpushed)).
			Fixf("commit and push the site, then deploy again"))
	}
	if bare := slices.DeleteFunc(d.pages.Bare(ours), among(unpushed)); len(bare) > 0 {
		warnings = append(warnings, diag.Warnf("without the script line, so without chips: %s", phrase.Few(bare)).Fixf("run `cg site build` and publish the pages"))
	}
	return warnings
}

// unpushed returns the working pages that are not published as they are, in order.
func (d *deploy) unpushed(ours scriptline.Addresses) (paths []string) {
	if d.working == nil || d.cfg.Site.Git == "" {
		return nil
	}
	bareHere := among(d.working.Bare(ours))
	bareThere := among(d.pages.Bare(ours))
	for _, p := range d.working.Pages() {
		gainedLine := bareThere(p.Path) && !bareHere(p.Path)
		if published := d.pages.Page(p.Path); published == nil || published.Sum != p.Sum || published.Drawing != p.Drawing || gainedLine {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

func among(sorted []string) func(string) bool {
	return func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	}
}
