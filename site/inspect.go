package site

import (
	"context"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A BranchState is what a deploy would find on the public branch.
type BranchState struct {
	Commit   string       // "" if there is no such branch
	Deployed bool         // cg has deployed to it
	Notes    []notes.Note // its notes, merged with the working ones
}

// InspectBranch fetches the public branch, and changes neither it nor gh-pages/.
func InspectBranch(ctx context.Context, cfg *config.Config) (*BranchState, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	s, local, err := loadNotes(cfg)
	if err != nil {
		return nil, err
	}
	e, err := onBranch(ctx, cfg, true, func(b *branch) (*edit, error) {
		merged, err := s.merge(cfg, local, b, notes.Local)
		return &edit{from: b, notes: merged}, err
	})
	if err != nil {
		return nil, err
	}
	return &BranchState{Commit: e.from.commit, Deployed: e.from.isIndexed(), Notes: e.notes}, nil
}
