package status_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
	"github.com/cwlin4916/collaborative-generation/internal/status"
)

type laptop struct{ *laptoptest.Laptop }

// status runs cg status with neither GitHub nor the public branch to be had.
func (l *laptop) status(flags ...string) string {
	l.T.Helper()
	offline := *l.Folder
	offline.Env = append(offline.Env[:len(offline.Env):len(offline.Env)], "GIT_ALLOW_PROTOCOL=none")
	l.Hub.Requests()
	r := offline.CG(append([]string{"status"}, flags...)...)
	if requests := l.Hub.Requests(); len(requests) > 0 {
		l.T.Errorf("cg status asked GitHub: %v", requests)
	}
	return r.Stdout
}

func TestStatusBeforeAnythingHasRun(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	cgtest.Contains(t, l.status(), "cg bot pull", "A deploy is due", "No poll has run")
	l.Remove("local")
	cgtest.Contains(t, l.status("--json"), `"waiting": []`, `"stale": []`, `"pause": null`)
}

func TestStatusFollowsThreadsThroughTheirWaits(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	l.Edit("cg.toml", `"mirror"`, `"publish"`)
	l.Deploy()
	waits := func(want ...string) {
		t.Helper()
		var got []string
		for _, w := range cgtest.Decoded[status.Status](t, l.status("--json")).Waiting {
			got = append(got, fmt.Sprintf("#%d %s %s %s: %s", w.Issue, w.Waits, w.Author, w.Key, w.Subject))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	l.Hub.Open("alice", "[spherical/def-thick] ", "> a quote\r\n\r\nIs \x1b[2J this\u202e wrong?")
	l.Hub.Open("bob", "[iwahori/def-borel] A slip", "The sign is wrong.")
	l.Model.Handle(func(claudetest.Call) claudetest.Answer {
		return claudetest.Reply("The author will look.", "needs-maintainer")
	})
	l.Hub.Advance(time.Hour)
	l.Hub.Open("carol", "Where is the index?", "")
	l.CG("bot", "poll")
	l.Model.Handle(func(claudetest.Call) claudetest.Answer { return claudetest.Usual })
	l.Hub.Comment(2, "bob", "/publish")
	l.CG("bot", "poll")
	waits("#2 held bob iwahori/def-borel: A slip", "#1 flagged alice spherical/def-thick: Is [2J this wrong?", "#3 unanswered carol : Where is the index?")
	cgtest.Contains(t, l.status(), "1 held, 1 flagged, 1 unanswered", "cg bot send N", "The last poll succeeded")

	l.CG("bot", "send", "2")
	l.Hub.Comment(1, githubtest.Owner, "It is right.")
	l.Hub.Advance(time.Hour)
	l.Model.Queue(claudetest.UsageLimit)
	l.Try("bot", "poll")
	cgtest.Contains(t, l.status(), "The bot is paused", "5-hour limit")
	for _, w := range cgtest.Decoded[status.Status](t, l.status("--json")).Waiting {
		if w.Issue == 1 || w.Waits == "held" {
			t.Errorf("still waits: %+v", w)
		}
	}

	l.Hub.Fail(githubtest.Fault{Path: "/user", Status: 401})
	l.Exits(1, "bot", "poll")
	cgtest.Contains(t, l.status(), "The last poll failed", "does not accept the token", "The last success was", "#3")
}

func TestStatusShowsStaleNotesAndADueDeploy(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	l.CG("site", "build")
	pages := l.Home.In("site")
	pages.Git("init", "--quiet")
	pages.Git("add", ".")
	pages.Git("commit", "--quiet", "-m", "Pages")
	l.Edit("cg.toml", "[site]", "[site]\ngit = \"../site\"\nbranch = \"main\"")
	l.Deploy()
	l.Hub.Open("alice", "[spherical/def-thick] Why?", "")
	l.CG("note", "publish", "1", "--text", "Because.")
	l.CG("bot", "poll")
	cgtest.Lacks(t, l.status(), "Stale", "deploy is due", "#1")

	pages.Edit("spherical/spans.html", "no nonzero vector", "no unit vector")
	cgtest.Contains(t, l.status("--all"), "Edits to judge: 1", "spherical/def-thick", "[-nonzero-]{+unit+}", "Stale notes: 1", "in your copy of the pages only")
	pages.Git("commit", "--quiet", "-am", "Edit")
	l.CG("bot", "poll")
	out := l.status("--all")
	cgtest.Contains(t, out, "Stale notes: 1", "A deploy is due")
	cgtest.Lacks(t, out, "your copy")

	l.CG("note", "confirm", "1")
	l.Deploy()
	cgtest.Lacks(t, l.status(), "Stale", "deploy is due")

	pages.Edit("spherical/spans.html", "no unit vector", "no vector")
	l.CG("note", "confirm", "1")
	cgtest.Lacks(t, l.status("--all"), "Edits to judge", "Stale") // It is judged once, and holds for both texts.
}

func TestStatusNamesAPageThatIsHalfWritten(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	l.CG("note", "add", "spherical/thm-main", "--text", "A note.")
	half, _, _ := strings.Cut(l.Home.Read("site/spherical/spans.html"), "Theorem 5")
	l.Home.Write("site/spherical/spans.html", half)
	r := l.CG("status")
	cgtest.Contains(t, r.Stderr, "1 page cannot be read whole", "spherical/spans.html")
	cgtest.Lacks(t, r.Stdout, "Stale", "Edits to judge")
}

func TestStatusFitsAScreenAndOutlivesBrokenFiles(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	var orphans []string
	for i := range 30 {
		l.Hub.Open("alice", "[spherical/def-thick] "+strings.Repeat("long ", 40), "")
		orphans = append(orphans, fmt.Sprintf(`{"issue": %d, "text": "A note."}`, 100+i))
	}
	l.Deploy()
	l.Write("gh-pages/notes.json", `{"spherical/gone": [`+strings.Join(orphans, ",")+`]}`)
	l.CG("bot", "pull")
	out := l.status()
	cgtest.Contains(t, out, "30 unanswered", "Definition 2 (Thick set)", "Stale notes: 30", "and 23 more")
	if strings.Count(out, "\n") > 20 {
		t.Errorf("no room is left for a failure and a pause:\n%s", out)
	}
	cgtest.Contains(t, l.status("--all"), "#30 ", "#129 ")

	l.Write("gh-pages/notes.json", "{")
	r := l.CG("status")
	cgtest.Contains(t, r.Stdout+r.Stderr, "30 unanswered", "notes.json:1: warning")
	l.Home.Remove("site")
	cgtest.Contains(t, l.status(), "30 unanswered", "spherical/def-thick")
}

func TestAWaitingThreadMadeWithoutCommentsHasItsLastAsFirst(t *testing.T) {
	made := status.WaitingThread{Last: bot.Said{By: "ann"}}
	if got := made.First(); got.By != "ann" {
		t.Errorf("First() = %+v", got)
	}
}
