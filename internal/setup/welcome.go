package setup

import (
	"context"
	"embed"
	"strings"
	"text/template"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

//go:embed letter.txt readme.md
var textFiles embed.FS

var texts = template.Must(template.New("").Funcs(template.FuncMap{"span": phrase.Span}).ParseFS(textFiles, "*"))

func fill(name string, cfg *config.Config) (string, error) {
	var out strings.Builder
	err := texts.ExecuteTemplate(&out, name, cfg)
	return strings.TrimSpace(out.String()), err
}

// Letter returns a few lines for a new reader: how to ask, and who and what sees their words.
func Letter(cfg *config.Config) (string, error) { return fill("letter.txt", cfg) }

// planWelcome prepares a comments repository that is still empty, where an invited reader would
// land on instructions for git. One with any file is in other use too, and is left as it is.
// The README comes last, since it is what shows that this has been done.
func (p *Plan) planWelcome(ctx context.Context, exists bool) error {
	repo := p.Config.Comments.Repo
	if exists {
		if empty, err := p.hub.IsEmpty(ctx, repo); !empty {
			return unlessRefused(err)
		}
	}
	// Pages builds through Actions, so a repository that is also the public one needs them.
	if !p.private {
		p.addOptional(func(ctx context.Context) error { return p.hub.DisableActions(ctx, repo) },
			"turn off Actions for "+repo+", where a reader could run workflows at your cost",
			"Turn off Actions under "+p.Config.Comments.WebURL+"/settings/actions, or a reader could run workflows at your cost.")
	}
	readme, err := fill("readme.md", p.Config)
	p.addOptional(func(ctx context.Context) error {
		return p.hub.CreateFile(ctx, repo, "README.md", readme+"\n", "Say how to ask")
	}, "give "+repo+" a README that tells readers how to ask", "Add a README at "+p.Config.Comments.WebURL+" that leads readers to your site.")
	return err
}

// addOptional plans a step that is left to the user if GitHub refuses it.
func (p *Plan) addOptional(run func(context.Context) error, title, byHand string) {
	p.add(func(ctx context.Context) error {
		err := run(ctx)
		if github.Refused(err) {
			p.leave("%s", byHand)
		}
		return unlessRefused(err)
	}, "%s", title)
}

func unlessRefused(err error) error {
	if github.Refused(err) {
		return nil
	}
	return err
}
