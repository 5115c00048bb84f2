package desk

import (
	"context"
	"fmt"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A deployGroup is the notes with which a deploy will do one thing.
type deployGroup struct {
	Title string
	Notes []deployedNote
}

type deployedNote struct{ Link, Name, Page, Words string }

// deployment lists what a deploy will change.
func (p *page) deployment() error {
	if p.notesUnread() { // The page says so.
		return nil
	}
	u, err := site.FindUndeployed(p.Config, p.Published, p.Working, p.AllNotes)
	if err != nil {
		return err
	}
	add := func(title string, list []notes.Note) {
		group := deployGroup{Title: title}
		for _, n := range list {
			row := deployedNote{Name: p.titleOver(n), Page: n.Page, Words: notes.Gist(n.Text)}
			if here := p.NoteWith(n.ID); here != nil {
				row.Link = noteLink(n.ID)
				row.Name = p.titleOver(*here)
			}
			group.Notes = append(group.Notes, row)
		}
		if len(list) > 0 {
			p.Deploy = append(p.Deploy, group)
		}
	}
	add("Taken off the page", u.Removed)
	add("New", u.Added)
	add("Reworded", u.Reworded)
	add("Moved", u.Moved)
	add("Marked as written for an earlier version", u.Marked)
	add("No longer marked", u.Cleared)
	add("Staying here until their blocks are published", u.Unpublished)
	add("Keeping their old words until your edit is published", u.HeldBack)
	return nil
}

// deploy names the notes that would leave the page, and goes on once the author has agreed to those.
func deploy(ctx context.Context, r request) (outcome, error) {
	planned, err := site.Deploy(ctx, r.cfg, site.DeployOptions{DryRun: true})
	if err != nil {
		return outcome{}, err
	}
	leaving := strings.Join(planned.Removed, "\n")
	if leaving != "" && leaving != r.Get("agreed") {
		o := said(fmt.Sprintf("This takes %s off the page:\n%s", diag.Count(len(planned.Removed), "note"), leaving), nil)
		o.Ask = &consent{Button: "Remove and deploy", Value: leaving}
		return o, nil
	}
	d, err := site.Deploy(ctx, r.cfg, site.DeployOptions{Yes: leaving != ""})
	if err != nil {
		return outcome{}, err
	}
	r.desk.history.drop(func(s step) bool { return s.ofNotes })
	if d.Commit == "" {
		return said("The public branch was up to date.", d.Warnings), nil
	}
	return said("Deployed. Readers see it once the host has caught up.", d.Warnings), nil
}
