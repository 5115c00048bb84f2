package setup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// A stage is what a mode adds to the one before it.
type stage struct {
	mode  config.Mode
	needs []string // the doctor's checks that must not fail
	does  func(*config.Config) []string
}

var stages = []stage{
	{config.Mirror, nil, func(*config.Config) []string {
		return []string{"Threads are copied to this machine, and labelled on GitHub with their block."}
	}},
	{config.Shadow, []string{"claude", "server"}, func(cfg *config.Config) []string {
		return []string{
			"Sent to " + model.Destination(cfg.Bot) + ": readers' comments and images, their summaries, and your published pages. Tell your readers.",
			"The model's replies are saved as drafts, and a summary of each reader is kept in local/.",
		}
	}},
	{config.Live, []string{"login", "repository"}, func(cfg *config.Config) []string {
		return []string{fmt.Sprintf("Posted in %s, under your login: a reply after %s, and answers to /summary. Threads are flagged, reopened, and closed after %s of quiet.",
			cfg.Comments.Repo, phrase.Span(cfg.Bot.ReplyAfter.Duration), phrase.Span(cfg.Bot.CloseAfter.Duration))}
	}},
	{config.Publish, []string{"branch"}, func(cfg *config.Config) []string {
		return []string{"Made public at " + cfg.Public.URL + ": a note that the model drafts from a thread when its author writes /publish. You do not see it first."}
	}},
}

// A ModeChange is a change of bot.mode that has been checked, and not yet made.
type ModeChange struct {
	Config   *config.Config // the settings after the change
	Raises   bool           // The bot will do more, so the user has to agree.
	Effects  []string       // all that the bot will do
	Findings diag.List      // If one is an error, the change must not be made.

	changes []config.Change
}

// PlanMode checks a change of mode. With fromNow, or if bot.since is not set, the bot will leave
// today's threads alone. Going down needs no network and no check.
func PlanMode(ctx context.Context, cfg *config.Config, mode config.Mode, fromNow bool) (*ModeChange, error) {
	last := slices.IndexFunc(stages, func(s stage) bool { return s.mode == mode })
	if last < 0 {
		return nil, diag.Usage(fmt.Errorf("there is no mode %q; write mirror, shadow, live or publish", mode))
	}
	c := &ModeChange{Raises: !cfg.Bot.Mode.AtLeast(mode), changes: []config.Change{{Name: "bot.mode", Value: mode}}}
	if unset := cfg.Bot.Since.IsZero() && mode != config.Mirror; unset || fromNow {
		c.changes = append(c.changes, config.Change{Name: "bot.since", Value: now(ctx, cfg)})
	}
	edited, err := cfg.With(c.changes...)
	if err != nil {
		return nil, err
	}
	c.Config = edited
	c.Effects = Effects(edited)
	if !c.Raises {
		return c, nil
	}
	needs := []string{"job"}
	for _, s := range stages[:last+1] {
		needs = append(needs, s.needs...)
	}
	if err := c.check(ctx, needs); err != nil || c.Findings.Err() != nil {
		return c, err
	}
	return c, c.tryModel(ctx)
}

// tryModel makes one call, with none of the readers' words. A failure that time mends stops nothing.
func (c *ModeChange) tryModel(ctx context.Context) error {
	switch err := model.Try(ctx, model.New(c.Config.Bot)); {
	case diag.IsTryLater(err):
		c.Findings = append(c.Findings, diag.Warnf("%v", err))
	case err != nil:
		c.Findings = append(c.Findings, diag.Errorf("%v", err))
	}
	return ctx.Err()
}

// Effects says what the bot sends and writes under these settings.
func Effects(cfg *config.Config) (effects []string) {
	for _, s := range stages {
		if cfg.Bot.Mode.AtLeast(s.mode) {
			effects = append(effects, s.does(cfg)...)
		}
	}
	if cfg.Bot.Refresh && cfg.Site.Git != "" {
		effects = append(effects, "The public branch is redeployed when your published pages change.")
	}
	switch cfg.Bot.Mode {
	case config.Mirror:
		return append(effects, "No model is called, and no comment is posted.")
	case config.Shadow:
		effects = append(effects, "No comment is posted.")
	}
	return append(effects, reach(cfg))
}

// reach says which threads the bot will act on.
func reach(cfg *config.Config) string {
	text := "This holds for threads opened from " + cfg.Bot.Since.Local().Format("2006-01-02 15:04") + " on."
	overview, err := bot.Inspect(cfg)
	if err != nil {
		return text
	}
	newer := 0
	older := 0
	notes := 0
	for _, t := range overview.Threads {
		if t.Waits == bot.Unanswered && t.Opened().Before(cfg.Bot.Since) {
			older++
		} else if t.Waits == bot.Unanswered {
			newer++
		}
		if t.AsksForNote() && !t.Opened().Before(cfg.Bot.Since) {
			notes++
		}
	}
	if newer > 0 {
		text += fmt.Sprintf(" That includes %s waiting now; --from-now leaves those to you.", diag.Count(newer, "thread"))
	}
	if notes > 0 && cfg.Bot.Mode == config.Publish {
		text += fmt.Sprintf(" A /publish is waiting in %s, and will be carried out.", diag.Count(notes, "thread"))
	}
	if older > 0 {
		text += fmt.Sprintf(" It leaves you %s, which `cg status` lists.", diag.Count(older, "older unanswered thread"))
	}
	return text
}

// now is GitHub's time if it can be had, since that is what dates the threads.
func now(ctx context.Context, cfg *config.Config) time.Time {
	hub, err := github.Connect(ctx, cfg)
	if err != nil {
		return time.Now()
	}
	_, _, _ = hub.User(ctx, "")
	return hub.Now()
}

// check takes what is wrong with the job for a warning, since polls may run elsewhere.
func (c *ModeChange) check(ctx context.Context, names []string) error {
	checkup, err := doctor.Run(ctx, c.Config, func(doctor.Check) {}, names...)
	if err != nil {
		return err
	}
	for _, check := range checkup.Checks {
		if check.Result == doctor.Unknown {
			return diag.TryLater(fmt.Errorf("the mode is unchanged, since a check could not be made: %s", check.Findings[0].Message))
		}
		for _, d := range check.Findings {
			if check.Name == "job" {
				d.Severity = diag.Warning
			}
			c.Findings = append(c.Findings, d)
		}
	}
	return nil
}

// Apply writes the change in cg.toml, where the job reads it at its next poll.
func (c *ModeChange) Apply() error { return config.Edit(c.Config.File, c.changes...) }
