package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// Two machines share no lock, so they could both find a comment unanswered, and both answer it.
// One of them is therefore the writer, and a label of the repository, which no issue bears,
// says which. GitHub creates a label only once, so the first to ask becomes the writer.
const (
	writerLabel  = "cg-bot"
	writerPrefix = "The bot runs on "
)

// A machine is a place where polls run.
type machine struct {
	name string // only shown, since a laptop's name changes with the network
	id   string
}

// thisMachine goes by the inode of the project folder. Unlike anything that cg could store, that
// outlasts the loss of local/ and a move of the folder, and is not copied with it. A workflow
// has a new folder for each run, and goes by its repository.
func thisMachine(cfg *config.Config) (machine, error) {
	name := "GitHub Actions"
	identity := os.Getenv("GITHUB_REPOSITORY")
	if os.Getenv("GITHUB_ACTIONS") == "" {
		var folder syscall.Stat_t
		if err := syscall.Stat(cfg.Dir, &folder); err != nil {
			return machine{}, fmt.Errorf("%s: %w", cfg.Dir, err)
		}
		name, _ = os.Hostname() // The name is only shown.
		identity = fmt.Sprint(folder.Ino)
	}
	return machine{name, fmt.Sprintf("%.4x", sha256.Sum256([]byte(identity)))}, nil
}

// description fits the 100 characters that GitHub allows a label.
func (m machine) description() string { return fmt.Sprintf("%s%.60s (%s)", writerPrefix, m.name, m.id) }

func (m machine) isDescribedBy(description string) bool {
	return strings.HasSuffix(description, "("+m.id+")")
}

// findWriter sets the report's LeftTo if another machine is the writer. It asks GitHub only if
// there is work to do or the answer is in doubt, so that an idle poll costs no request more.
func (p *poll) findWriter(ctx context.Context, hasWork bool) error {
	if !p.mode.AtLeast(config.Live) {
		return nil
	}
	here, err := thisMachine(p.cfg)
	if err != nil {
		return err
	}
	if !hasWork && !p.takeOver && here.isDescribedBy(p.journal.Writer) {
		return nil
	}
	writer, err := p.readWriter(ctx, here)
	if github.Refused(err) {
		p.warnf("the label %s cannot be written, so a second machine that polls would not notice this one: %v", writerLabel, err)
		writer = here.description()
	} else if err != nil {
		return err
	}
	p.journal.Writer = writer
	if here.isDescribedBy(writer) {
		return nil
	}
	p.report.LeftTo = phrase.Line(strings.TrimPrefix(writer, writerPrefix), len(writer))
	p.report.Warnings = append(p.report.Warnings,
		diag.Warnf("another machine polls too, %s, so this one only copies the threads and leaves the writing to it", p.report.LeftTo).
			Fixf("to have this one answer instead, run `cg bot poll --take-over`; if not, `cg bot uninstall` stops its polls"))
	if !p.dryRun && p.report.LeftTo != readPolls(p.cfg).LeftTo {
		p.notify(ctx, "cg: another machine answers your readers", p.report.LeftTo+" does the writing. To do it here, run cg bot poll --take-over.")
	}
	return nil
}

// readWriter returns the label's description, after making this machine the writer if there is
// none or it is to take over.
func (p *poll) readWriter(ctx context.Context, here machine) (string, error) {
	writer, exists, err := p.hub.LabelDescription(ctx, writerLabel)
	switch {
	case err != nil:
		return "", err
	case here.isDescribedBy(writer), strings.HasPrefix(writer, writerPrefix) && !p.takeOver:
		return writer, nil
	case p.dryRun:
		return here.description(), nil
	}
	if err := p.claimWriting(ctx, here, exists); err != nil {
		return "", err
	}
	// Another machine may have created the label just now.
	writer, exists, err = p.hub.LabelDescription(ctx, writerLabel)
	if err == nil && !exists {
		writer = here.description()
	}
	return writer, err
}
