package setup

import (
	"context"
	"runtime"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/notify"
	"github.com/cwlin4916/collaborative-generation/internal/scheduler"
)

// planJob leaves a job that cannot be installed to the user, since comments work without one.
func (p *Plan) planJob(ctx context.Context) error {
	s, err := scheduler.New(p.Config, "")
	if err != nil {
		return err
	}
	installed, findings := s.Check(ctx)
	if installed && findings.Err() == nil {
		return nil
	}
	p.add(p.tryNotification, "send you a notification, to try them")
	p.add(func(ctx context.Context) error {
		files, warnings, err := s.Files(scheduler.UsualInterval)
		if err != nil {
			return err
		}
		copies, err := s.Install(ctx, files)
		for _, path := range copies {
			warnings = append(warnings, diag.Warnf("an earlier job of the same name is kept as %s", path))
		}
		p.Warnings = append(p.Warnings, warnings...)
		if err != nil {
			p.leave("Start the job that polls, with `cg bot install`. It failed here: %v", err)
		}
		return ctx.Err()
	}, "install the job %s, in place of any of that name, to fetch comments every two minutes", s.Label)
	return nil
}

// tryNotification leaves the verdict to the user: no system says whether a notification was shown.
func (p *Plan) tryNotification(ctx context.Context) error {
	notify.Send(ctx, "cg: notifications work", "You get one like this when a thread needs your own answer.")
	fix := "install notify-send"
	if runtime.GOOS == "darwin" {
		fix = "open Script Editor once, and allow it under System Settings, Notifications: macOS shows cg's as that app's"
	}
	p.leave("If you saw no notification from cg just now, %s.", fix)
	return nil
}
