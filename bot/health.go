package bot

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

const (
	healthFile = "health.json"
	// modelTestFile asks the job to test the model, for as long as it exists.
	modelTestFile = "test-model"
	// patientPolls is how many polls in a row may meet a failure that time should mend, before
	// the maintainer is told. At the usual interval that is an hour, not counting sleep.
	patientPolls = 30
)

// Health is what polls have found out about the things that the bot depends on. Losing it costs
// a notification, or a build, too many.
type Health struct {
	JobAnswered time.Time `json:"job_answered,omitzero"` // when the model last answered a poll that ran as a job, by this machine's clock
	Build       *Build    `json:"build,omitempty"`       // nil unless a build of Pages has failed or hangs

	StoppedPolls int       `json:"stopped_polls,omitempty"` // the number of polls in a row that could answer nobody
	StopTold     time.Time `json:"stop_told,omitzero"`      // by this machine's clock

	// The rest is on GitHub's clock.
	Builds       []time.Time `json:"builds,omitempty"` // the builds that the bot has caused in the last hour
	BuildChecked time.Time   `json:"build_checked,omitzero"`
	Rebuilds     int         `json:"rebuilds,omitempty"` // the builds asked for since one last succeeded
	Rebuilt      time.Time   `json:"rebuilt,omitzero"`
}

// ReadHealth reads local/ alone.
func ReadHealth(cfg *config.Config) Health {
	var h Health
	if data, err := os.ReadFile(cfg.Local(healthFile)); err != nil || json.Unmarshal(data, &h) != nil {
		return Health{}
	}
	return h
}

func (h Health) save(cfg *config.Config) error {
	data, err := json.Marshal(h)
	if err := errors.Join(err, cfg.MakeLocal()); err != nil {
		return err
	}
	_, err = atomicfile.Write(cfg.Local(healthFile), append(data, '\n'), 0o600)
	return err
}

// RequestModelTest has the job make one small call at its next poll, and again after each pause
// until one is answered. Only the job can tell whether the login works in its environment.
func RequestModelTest(cfg *config.Config) error {
	if err := cfg.MakeLocal(); err != nil {
		return err
	}
	return os.WriteFile(cfg.Local(modelTestFile), nil, 0o600)
}

// inJob reports whether cg was started by a scheduler, none of which names a terminal.
func inJob() bool { return os.Getenv("TERM") == "" }

// testModel notes that the model has answered the job. If that was asked for and no question has
// shown it, it makes a call for the purpose.
func (p *poll) testModel(ctx context.Context) {
	if !inJob() || !p.mode.AtLeast(config.Shadow) || p.halted || p.pause != nil {
		return
	}
	request := p.cfg.Local(modelTestFile)
	if p.calls == 0 {
		if _, err := os.Stat(request); err != nil {
			return
		}
		if err := p.tryModel(ctx); err != nil {
			p.failures = append(p.failures, err)
			p.pause = err
			return
		}
	}
	p.health.JobAnswered = time.Now().UTC().Truncate(time.Second)
	_ = os.Remove(request) // Most often there is no such file.
}

func (p *poll) tryModel(ctx context.Context) error {
	if reason := p.journal.Pause.Reason; reason != "" {
		return diag.TryLater(errors.New("the bot is paused: " + reason))
	}
	err := model.Try(ctx, model.New(p.cfg.Bot))
	if pause, ok := errors.AsType[*model.Pause](err); ok {
		p.journal.Pause = journal.Pause{Reason: pause.Reason, Until: p.hub.Now().Add(time.Until(pause.Until)).Round(time.Second)}
	}
	return err
}

// announceStop raises a notification when no reader can be answered: at once if the maintainer has
// to act, and otherwise once it has lasted. It is repeated each day. failure is the poll's.
func (p *poll) announceStop(ctx context.Context, failure error) {
	cause := p.pause
	if !p.ran {
		cause = failure
	}
	switch offline := github.Halts(cause) && diag.IsTryLater(cause); {
	case offline, errors.Is(cause, context.Canceled):
		return // A laptop is often offline, and its owner knows.
	case cause == nil:
		p.health.StoppedPolls = 0
		p.health.StopTold = time.Time{}
		return
	}
	p.health.StoppedPolls++
	urgent := !diag.IsTryLater(cause) || p.health.StoppedPolls >= patientPolls
	if urgent && time.Since(p.health.StopTold) >= remindEvery {
		p.health.StopTold = time.Now().UTC().Truncate(time.Second)
		p.notify(ctx, "cg: the bot has stopped", cause.Error())
	}
}
