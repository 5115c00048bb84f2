package doctor

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

const tryModel = "`cg bot try KEY \"a question\"` makes a real call"

func (d *doctor) checkModel(ctx context.Context, c *Check) {
	settings := d.cfg.Bot
	// `cg site impact --advise` and `cg bot try` use a server in any mode.
	if !settings.Mode.AtLeast(config.Shadow) && settings.Server == "" {
		c.skip("the mode %s calls no model", settings.Mode)
		return
	}
	if settings.Prompt != "" {
		if _, err := os.ReadFile(settings.Prompt); err != nil {
			c.add(diag.Errorf("bot.prompt cannot be read: %v", err).Fixf("create the file, or remove the setting"))
		}
	}
	overview, err := bot.Inspect(d.cfg)
	if err != nil {
		overview = &bot.Overview{} // The check of the job reports this failure.
	}
	if pause := overview.Pause; pause != nil {
		c.add(diag.Warnf("the bot is paused: %s", pause.Reason).Fixf("a poll tries again after %s; %s", pause.Until.Local().Format(stamp), tryModel))
	}
	if settings.Server != "" {
		d.checkServer(ctx, c)
	} else {
		d.checkClaude(ctx, c, bot.ReadHealth(d.cfg).JobAnswered)
	}
}

const stamp = "Jan 2 15:04"

// checkClaude leaves the login to the job, which has its own environment and may not be able to open
// the keychain. Nor does it run `claude auth status`, which can log the user out.
func (d *doctor) checkClaude(ctx context.Context, c *Check, jobAnswered time.Time) {
	settings := d.cfg.Bot
	version, supported, err := model.NewClaude(settings).Version(ctx)
	switch {
	case errors.Is(err, model.ErrUnrecognised):
		c.add(diag.Warnf("%v", err).Fixf("check bot.claude; if it is a wrapper of yours, %s", tryModel))
	case err != nil:
		c.fail(err, "make `"+settings.Claude+" --version` work at this terminal")
		return
	case !supported:
		c.add(diag.Errorf("claude is version %s, and cannot be isolated before %s", version, model.MinClaudeVersion).Fixf("run `claude update`"))
		return
	}
	if time.Since(jobAnswered) < 24*time.Hour {
		c.pass("version %s answered the job on %s; text goes to %s", version, jobAnswered.Local().Format(stamp), model.Destination(settings))
		return
	}
	if err := bot.RequestModelTest(d.cfg); err != nil {
		c.fail(err, "make local/ writable")
	}
	c.skip("the job will test the login at its next poll, so run `cg doctor` again in a few minutes; text goes to %s", model.Destination(settings))
}

func (d *doctor) checkServer(ctx context.Context, c *Check) {
	settings := d.cfg.Bot
	traits, err := model.NewServer(settings).Inspect(ctx)
	if err != nil {
		c.add(diag.Errorf("%v", err).Fixf("see docs/reference/model.md; until then, the bot waits"))
		return
	}
	if traits.Relay != "" {
		c.add(diag.Warnf("the server passes every request for %s on to %s", settings.Model, traits.Relay).Fixf("to keep the text here, name a model that runs here as bot.model"))
	}
	tokens := model.ContextOf(traits.Context, settings.Context)
	switch {
	case traits.Context == 0 && settings.Context == 0:
		c.add(diag.Warnf("the server does not say how large the model's context is, so cg takes it for %d tokens", tokens).Fixf("write it as bot.context in cg.toml"))
	case tokens < model.LeastContext:
		c.add(diag.Errorf("the model's context has %d tokens, and a reply needs at least %d", tokens, model.LeastContext).Fixf("%s", enlarge(traits, settings)))
	case tokens < model.GoodContext:
		c.add(diag.Warnf("the model's context has %d tokens, so prompts will lack some of what a block rests on", tokens).Fixf("%s", enlarge(traits, settings)))
	}
	c.pass("text goes to %s; its context has %d tokens", model.Destination(settings), tokens)
}

// enlarge says how to give the model a context of model.GoodContext.
func enlarge(traits model.Traits, settings config.Bot) string {
	switch {
	case settings.Context > 0 && (traits.Context == 0 || settings.Context < traits.Context):
		return "load the model with a context of 32768 tokens, and raise or remove bot.context"
	case traits.Kind == "Ollama":
		return "start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or set the context length in its app"
	case traits.Kind == "llama.cpp":
		return "start llama-server with -c 32768"
	}
	return "load the model with a context length of 32768"
}
