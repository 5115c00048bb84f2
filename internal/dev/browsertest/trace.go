package browsertest

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"
	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A span is an event of Chromium's trace. Its times are microseconds of its thread's CPU time.
type span struct {
	Name   string `json:"name"`
	Thread int    `json:"tid"`
	Start  int64  `json:"tts"`
	Length int64  `json:"tdur"`
}

// ScriptTime returns the CPU time that scripts take during f, less the style and layout work
// that they make the browser do early. It is read from a trace, since the protocol's
// ScriptDuration leaves out all that runs after an await.
func (tab *Tab) ScriptTime(f func()) time.Duration {
	tab.t.Helper()
	var spans []span
	complete := make(chan struct{})
	cgtest.Must(tab.t, chromedp.Listen(tab.ctx, func(event any) {
		switch event := event.(type) {
		case *tracing.EventDataCollected:
			for _, value := range event.Value {
				var s span
				if json.Unmarshal(value, &s) == nil {
					spans = append(spans, s)
				}
			}
		case *tracing.EventTracingComplete:
			close(complete)
		}
	}))
	Call(tab, tracing.Start, tracing.StartParams{TraceConfig: &tracing.TraceConfig{IncludedCategories: []string{"devtools.timeline", "v8.execute"}}})
	f()
	Call(tab, tracing.End, cdp.Empty{})
	select {
	case <-complete:
	case <-time.After(patience):
		tab.t.Fatal("the trace never ended")
	}

	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Length, a.Length)) })
	var total int64
	scriptEnds := map[int]int64{}
	for _, s := range spans {
		inScript := s.Start < scriptEnds[s.Thread]
		switch s.Name {
		case "EvaluateScript", "FunctionCall", "RunMicrotasks":
			if !inScript {
				total += s.Length
				scriptEnds[s.Thread] = s.Start + s.Length
			}
		case "Layout", "UpdateLayoutTree":
			if inScript {
				total -= s.Length
			}
		}
	}
	return time.Duration(total) * time.Microsecond
}
