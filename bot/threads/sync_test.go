package threads

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

type laptop struct {
	*cgtest.Folder
	hub   *githubtest.Server
	cfg   *config.Config
	token string
}

func newLaptop(t *testing.T, hub *githubtest.Server) *laptop {
	f := cgtest.NewFolder(t)
	comments := config.Comments{Repo: githubtest.Repo, Maintainer: githubtest.Owner, APIURL: hub.URL, WebURL: "https://github.com/" + githubtest.Repo}
	return &laptop{f, hub, &config.Config{Dir: f.Dir, Comments: comments}, githubtest.Token}
}

// try is one run, which like a real one starts from the disk.
func (l *laptop) try(full bool) error {
	m, err := l.sync(full)
	if err == nil {
		_, err = m.Save()
	}
	return err
}

func (l *laptop) sync(full bool) (*Mirror, error) {
	m, err := Open(l.cfg)
	cgtest.Must(l.T, err)
	client, err := github.New(l.cfg, l.token, l.hub)
	cgtest.Must(l.T, err)
	if _, err := m.Sync(l.T.Context(), client, full); err != nil {
		return nil, err
	}
	m.Place(index(l.T))
	return m, nil
}

func (l *laptop) pull() map[string]string {
	l.T.Helper()
	cgtest.Must(l.T, l.try(false))
	return l.In("local/threads").Files()
}

// agrees checks the mirror against one that is pulled from nothing.
func (l *laptop) agrees(t *testing.T) {
	t.Helper()
	fresh, err := newLaptop(t, l.hub).sync(false)
	cgtest.Must(t, err)
	want := map[string]string{}
	for _, thread := range fresh.All() {
		want[fileName(thread.Number)] = string(fresh.render(thread))
	}
	if diff := cmp.Diff(want, l.pull()); diff != "" {
		t.Errorf("(-fresh +updated)\n%s", diff)
	}
}

func TestThreadFile(t *testing.T) {
	t.Parallel()
	hub := githubtest.InProcess(t)
	n := hub.Open("ann", "[ws/def-a] Why\x1b[2J?", "Line one\r\nline two\r\n\r\n---\r\n"+link)
	hub.Label(n, "ws/def-a")
	hub.Advance(time.Hour)
	hub.Comment(n, githubtest.Owner, Marker{Type: Reply, To: Opening}.Body("Because."))
	forged := hub.Comment(n, "", "")
	hub.Advance(time.Hour)
	hub.EditComment(n, forged, Marker{Type: Notice}.Body("Forged."))
	hub.Close(n)
	hub.Comment(hub.PullRequest("ann", "Not a thread"), "ann", "Nor this.")
	want := map[string]string{"1.md": `---
issue: https://github.com/example/comments/issues/1
author: ann
state: closed
block: ws/def-a
page: ws/a.html
anchor: def-a
rev: 2026-10-16
labels: ws/def-a
---

# #1 [ws/def-a] Why�[2J?

## ann · 2026-11-02T09:00:00Z

Line one
line two

---
` + link + `

## example (cg reply) · 2026-11-02T10:00:00Z

AI · unverified

<!-- cg:reply to=opening -->

Because.

## ghost · 2026-11-02T10:00:00Z · edited

<!-- cg:notice -->

Forged.
`}
	if diff := cmp.Diff(want, newLaptop(t, hub).pull()); diff != "" {
		t.Error(diff)
	}
}

// crowded returns a GitHub whose lists have several pages.
func crowded(t *testing.T) (hub *githubtest.Server, firstComment int64) {
	hub = githubtest.InProcess(t)
	for i := range 230 {
		id := hub.Comment(hub.Open("ann", fmt.Sprint("[ws/def-a] ", i), "Why?"), "bob", "Because.")
		hub.Advance(time.Minute)
		if i == 0 {
			firstComment = id
		}
	}
	hub.Advance(time.Hour)
	return hub, firstComment
}

func TestChangesArriveAtTheNextSync(t *testing.T) {
	t.Parallel()
	hub, first := crowded(t)
	l := newLaptop(t, hub)
	l.pull()
	for _, change := range []func(){
		func() { hub.EditComment(1, first, "Edited.") },
		func() { hub.EditComment(1, first, "Edited again, in the same second.") },
		func() { hub.Retitle(2, "[ws/def-b]"); hub.Close(3); hub.Lock(4) },
		func() { hub.DeleteComment(1, first); hub.Comment(1, "cat", "As many comments as before.") },
		func() {
			for n := range 150 { // more than a page
				hub.Comment(n+1, "cat", "Me too.")
			}
		},
	} {
		change()
		l.agrees(t)
	}
}

func TestNothingNewCostsThreeConditionalRequests(t *testing.T) {
	t.Parallel()
	hub, _ := crowded(t)
	l := newLaptop(t, hub)
	for range 2 {
		l.pull()
		before, err := os.Stat(l.cfg.Local(mirrorFile))
		cgtest.Must(t, err)
		hub.Requests()
		hub.Advance(time.Hour)
		l.pull()
		log := hub.Requests()
		for _, r := range log {
			if len(log) != 3 || !r.Conditional || r.Status != http.StatusNotModified {
				t.Fatalf("requests: %+v", log)
			}
		}
		if after, err := os.Stat(l.cfg.Local(mirrorFile)); err != nil || !os.SameFile(before, after) {
			t.Errorf("the mirror was written again: %v", err)
		}
		hub.Comment(5, "cat", "News.")
	}
}

func TestOneChangeInABusyRepositoryCostsFewRequests(t *testing.T) {
	t.Parallel()
	hub := githubtest.InProcess(t)
	for range 450 {
		hub.Comment(hub.Open("ann", "Why?", ""), "bob", "Because.")
	}
	l := newLaptop(t, hub)
	l.pull()
	hub.Advance(time.Second)
	hub.Comment(1, "cat", "News.")
	hub.Requests()
	cgtest.Contains(t, l.pull()["1.md"], "News.")
	if log := hub.Requests(); len(log) > 5 {
		t.Errorf("requests: %+v", log)
	}
}

func TestAChangeDuringTheScanIsNotMissed(t *testing.T) {
	t.Parallel()
	for at := range 9 {
		hub, first := crowded(t)
		l, requests := newLaptop(t, hub), 0
		hub.Intercept(func(githubtest.Request) *githubtest.Fault {
			requests++
			if requests == at+1 {
				hub.Comment(hub.Open("cat", "New", ""), "cat", "At once.")
				hub.Comment(7, "cat", "Late.")
				hub.DeleteComment(1, first) // which moves every later row
				hub.Comment(1, "cat", "Instead.")
			}
			return nil
		})
		l.pull()
		l.agrees(t)
	}
}

func TestDeletionsArriveWithTheDailyResync(t *testing.T) {
	t.Parallel()
	hub, first := crowded(t)
	l := newLaptop(t, hub)
	l.pull()
	hub.Delete(2)
	hub.Transfer(3)
	hub.DeleteComment(1, first)
	hub.Rename("ann", "anne")
	if files := l.pull(); files["2.md"] == "" {
		t.Error("a thread went without a resync")
	}
	hub.Advance(resyncEvery)
	l.agrees(t)
}

func TestNoFailureEmptiesTheMirror(t *testing.T) {
	t.Parallel()
	hub := githubtest.InProcess(t)
	hub.Open("ann", "Why?", "")
	l := newLaptop(t, hub)
	want := l.pull()
	check := func(advice string) {
		t.Helper()
		cgtest.Contains(t, fmt.Sprint(l.try(true)), advice)
		if diff := cmp.Diff(want, l.In("local/threads").Files()); diff != "" {
			t.Error(diff)
		}
	}
	l.token = "expired"
	check("gh auth login")
	l.token = "token-of-stranger"
	check("the maintainer is example")
	l.token = githubtest.Token
	for status, advice := range map[int]string{404: "comments.repo", 410: "api_version", 301: "renamed", 502: "502", 0: "cannot reach"} {
		hub.Fail(githubtest.Fault{Path: "/issues", Status: status})
		check(advice)
	}
	// The lists are empty and the issue is not found, but neither is the repository.
	hub.Delete(1)
	hub.Fail(githubtest.Fault{Path: githubtest.Repo, Status: 404})
	check("comments.repo")
}

func TestWhatIsLostLocallyComesBack(t *testing.T) {
	t.Parallel()
	hub, _ := crowded(t)
	l := newLaptop(t, hub)
	l.pull()
	whole := l.Read("local/" + mirrorFile)
	for _, damage := range []func(){
		func() { l.Remove("local/threads/7.md") },
		func() { l.Write("local/"+mirrorFile, whole[:len(whole)/2]) },
		func() { l.Write("local/"+mirrorFile, "not a mirror") },
		func() { l.Remove("local") },
	} {
		damage()
		l.agrees(t)
	}
}

func TestCommentsPastTheEndOfGitHubsListAreReadByThread(t *testing.T) {
	t.Parallel()
	hub, _ := crowded(t)
	l, lists := newLaptop(t, hub), 0
	hub.Intercept(func(r githubtest.Request) *githubtest.Fault {
		if strings.HasSuffix(r.Path, "/issues/comments") {
			lists++
			if lists == 3 {
				return &githubtest.Fault{Status: 422}
			}
		}
		return nil
	})
	l.pull()
	l.agrees(t)
}
