package bot

import (
	"context"
	"testing"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site"
)

// The session has no client and no way to push, so a write that got through would panic.
func TestTheGateHoldsWhateverThePlannerSays(t *testing.T) {
	ctx, thread := context.Background(), &threads.Thread{Number: 1, Comments: []threads.Comment{{ID: threads.Opening}}}
	for name, c := range map[string]struct {
		highestRefused config.Mode
		write          func(*session) error
	}{
		"flag":    {config.Shadow, func(s *session) error { return s.setLabel(ctx, thread, threads.NeedsMaintainer, true) }},
		"comment": {config.Shadow, func(s *session) error { return s.post(ctx, thread, threads.Marker{}, "text") }},
		"close":   {config.Shadow, func(s *session) error { return s.setClosed(ctx, thread, true) }},
		"reopen":  {config.Shadow, func(s *session) error { return s.setClosed(ctx, thread, false) }},
		"claim":   {config.Shadow, func(s *session) error { return s.claimWriting(ctx, machine{}, true) }},
		"fixed":   {config.Live, func(s *session) error { return s.pushFixed(ctx, "erratum-1") }},
		"note":    {config.Live, func(s *session) error { _, err := s.push(ctx, []site.NewNote{{}}, false); return err }},
	} {
		for _, mode := range []config.Mode{config.Mirror, c.highestRefused} {
			if c.write(&session{mode: mode}) == nil {
				t.Errorf("%s passed in mode %s", name, mode)
			}
		}
	}
	if (&session{mode: config.Publish, dryRun: true}).setLabel(ctx, thread, "a/b", true) == nil {
		t.Error("a dry run added a label")
	}
}
