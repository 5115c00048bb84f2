package model

import (
	"errors"
	"image/color"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

// Whatever claude prints, it is an answer or an error, and no pause outlasts the longest limit.
func FuzzEnvelope(f *testing.F) {
	for _, a := range []claudetest.Answer{claudetest.Usual, claudetest.UsageLimit, claudetest.NotLoggedIn, claudetest.TextOnly} {
		f.Add(a.Stdout, a.Status)
		f.Add(`{"type":"system"}`+"\n"+a.Stdout, a.Status)
	}
	f.Add(claudetest.Failure(`"result":"You've hit your limit · resets Jan 3, 9:05pm (Asia/Taipei)"`).Stdout, 1)
	f.Fuzz(func(t *testing.T, stdout string, status int) {
		now := time.Now()
		answer, err := output{stdout: []byte(stdout), status: status}.answer(now)
		if (err == nil) != (len(answer) > 0) || err == nil && status != 0 {
			t.Errorf("got %q, %v", answer, err)
		}
		if pause, ok := errors.AsType[*Pause](err); ok && (!pause.Until.After(now) || pause.Until.Sub(now) > limitMost) {
			t.Errorf("a pause until %v", pause.Until)
		}
	})
}

func FuzzImage(f *testing.F) {
	for _, format := range []imaging.Format{imaging.PNG, imaging.JPEG, imaging.GIF} {
		whole := encoded(f, imaging.New(3, 2, color.Black), format)
		f.Add(whole)
		f.Add(whole[:len(whole)*2/3])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := NewImage("Image 1", data); err == nil {
			shown(t, data)
		}
	})
}
