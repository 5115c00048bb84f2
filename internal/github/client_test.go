package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

func settings(t *testing.T, api string) *config.Config {
	return &config.Config{Dir: t.TempDir(), Comments: config.Comments{Repo: githubtest.Repo, Maintainer: githubtest.Owner, APIURL: api}}
}

func connect(t *testing.T, cfg *config.Config, transport http.RoundTripper) *Client {
	t.Helper()
	c, err := New(cfg, githubtest.Token, transport)
	cgtest.Must(t, err)
	return c
}

func overLoopback(t *testing.T) (*Client, *githubtest.Server) {
	t.Helper()
	hub := githubtest.New(t)
	return connect(t, settings(t, hub.URL), http.DefaultTransport), hub
}

func TestListsFollowCursorsAndETags(t *testing.T) {
	c, hub := overLoopback(t)
	for range 205 {
		hub.Comment(hub.Open("", "title", ""), "ghost", "text")
	}
	hub.PullRequest("ann", "a change")
	var issues []Issue
	collect := func(page []Issue) bool {
		issues = append(issues, page...)
		return true
	}
	etag, err := c.Issues(t.Context(), OldestFirst, "", collect)
	cgtest.Must(t, err)
	if len(issues) != 206 || issues[204].PullRequest != nil || issues[205].PullRequest == nil {
		t.Errorf("got %d issues", len(issues))
	}
	if _, err := c.Issues(t.Context(), OldestFirst, etag, collect); !errors.Is(err, ErrNotModified) {
		t.Errorf("asking again: %v", err)
	}
	var numbers []int
	_, err = c.Comments(t.Context(), LatestFirst, "", func(page []Comment) bool {
		numbers = append(numbers, page[0].Issue())
		return len(numbers) < 2
	})
	if err != nil || !slices.Equal(numbers, []int{205, 105}) {
		t.Errorf("pages of comments start at %v: %v", numbers, err)
	}
	if !c.Now().Equal(githubtest.Start) {
		t.Errorf("now is %v, not the server's time", c.Now())
	}
}

func TestWrites(t *testing.T) {
	c, hub := overLoopback(t)
	ctx, n, label := t.Context(), hub.Open("ann", "title", "body"), "a/b c?#%"
	for range 2 {
		cgtest.Must(t, c.CreateLabel(ctx, label, "ededed", strings.Repeat("𝒮", 200)))
		cgtest.Must(t, c.AddLabel(ctx, n, label))
	}
	cgtest.Must(t, c.AddLabel(ctx, n, "other"))
	for range 2 {
		cgtest.Must(t, c.RemoveLabel(ctx, n, label))
	}
	posted, err := c.Post(ctx, n, "hello")
	cgtest.Must(t, err)
	cgtest.Must(t, c.Close(ctx, n))
	cgtest.Must(t, c.Reopen(ctx, n))
	issue, comments, err := c.Thread(ctx, n)
	if err != nil || issue.StateReason != "reopened" || !slices.Equal(issue.Labels, []Label{{"other"}}) || !slices.Equal(comments, []Comment{posted}) {
		t.Errorf("got %+v, %+v, %v", issue, comments, err)
	}
	if err := c.AddLabel(ctx, n, strings.Repeat("x", 51)); !Refused(err) || Halts(err) {
		t.Errorf("a label that is too long: %v", err)
	}
}

func TestAWriteThatMayHaveLandedIsNotSentAgain(t *testing.T) {
	for _, status := range []int{0, http.StatusBadGateway} {
		c, hub := overLoopback(t)
		n := hub.Open("ann", "title", "body")
		_, _, err := c.Thread(t.Context(), n) // net/http retries only on a connection that it reuses
		cgtest.Must(t, err)
		hub.Fail(githubtest.Fault{Status: status, After: true})
		_, err = c.Post(t.Context(), n, "hello")
		if !diag.IsTryLater(err) || Refused(err) || len(hub.Issue(n).Comments) != 1 {
			t.Errorf("status %d: %v, with %d comments", status, err, len(hub.Issue(n).Comments))
		}
	}
}

func TestNoRedirectOrLinkTakesTheTokenElsewhere(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("followed to %s", r.URL) }))
	defer elsewhere.Close()
	c, hub := overLoopback(t)
	n := hub.Open("ann", "title", "body")
	for _, status := range []int{301, 302, 307} {
		moved := githubtest.Fault{Status: status, Header: http.Header{"Location": {elsewhere.URL}}}
		hub.Fail(moved, moved)
		if _, err := c.Post(t.Context(), n, "hello"); err == nil {
			t.Errorf("a POST that got %d succeeded", status)
		}
		_, err := c.Issues(t.Context(), OldestFirst, "", nil)
		cgtest.Contains(t, fmt.Sprint(err), "comments.repo")
	}
	for link, want := range map[string]string{elsewhere.URL: "token is not sent", "/again": "circle"} {
		linking := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", `</first>; rel="prev", <`+link+`>; rel="next"`)
			_, _ = w.Write([]byte("[]"))
		}))
		_, err := connect(t, settings(t, linking.URL+"/"), http.DefaultTransport).Labels(t.Context())
		cgtest.Contains(t, fmt.Sprint(err), want)
		linking.Close()
	}
}

func TestAnIssueIsGoneOnlyIfTheRepositoryIsThere(t *testing.T) {
	c, hub := overLoopback(t)
	hub.Delete(hub.Open("ann", "deleted", ""))
	hub.Transfer(hub.Open("ann", "transferred", ""))
	hub.PullRequest("ann", "no issue")
	for n := range 5 {
		if _, _, err := c.Thread(t.Context(), n); !errors.Is(err, ErrGone) {
			t.Errorf("#%d: %v", n, err)
		}
	}
	c.token = "token-of-stranger"
	if _, _, err := c.Thread(t.Context(), 1); errors.Is(err, ErrGone) || !Halts(err) {
		t.Errorf("without access: %v", err)
	}
}

func TestRateLimitsHoldAcrossRuns(t *testing.T) {
	for name, c := range map[string]struct {
		fault githubtest.Fault
		waits []time.Duration
	}{
		"429 with Retry-After": {githubtest.Fault{Status: 429, Header: http.Header{"Retry-After": {"90"}}}, []time.Duration{90 * time.Second}},
		"403 with Retry-After": {githubtest.Fault{Status: 403, Header: http.Header{"Retry-After": {"30"}}}, []time.Duration{30 * time.Second}},
		"403 with a reset": {githubtest.Fault{Status: 403, Header: http.Header{
			"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(githubtest.Start.Unix() + 600)},
		}}, []time.Duration{10 * time.Minute}},
		"no time given": {githubtest.Fault{Status: 403, Message: "You have exceeded a secondary rate limit"}, []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := githubtest.InProcess(t)
				cfg := settings(t, hub.URL)
				run := func() error { _, err := connect(t, cfg, hub).Labels(t.Context()); return err }
				for _, wait := range c.waits {
					hub.Fail(c.fault)
					first := run()
					time.Sleep(wait - time.Second)
					if second := run(); !diag.IsTryLater(first) || !Halts(first) || !diag.IsTryLater(second) || len(hub.Requests()) != 1 {
						t.Errorf("within %v: %v, then %v", wait, first, second)
					}
					time.Sleep(time.Second)
				}
				cgtest.Must(t, run())
			})
		})
	}
}

func TestTheLastRequestOfTheQuotaSucceedsAndNoneFollows(t *testing.T) {
	c, hub := overLoopback(t)
	hub.Quota(1)
	_, err := c.Post(t.Context(), hub.Open("ann", "title", ""), "hello")
	cgtest.Must(t, err)
	if _, err := c.Labels(t.Context()); !diag.IsTryLater(err) || len(hub.Requests()) != 1 {
		t.Errorf("got %v", err)
	}
}

func TestWritesArePacedAcrossRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := githubtest.InProcess(t)
		cfg, n, start := settings(t, hub.URL), hub.Open("ann", "title", ""), time.Now()
		for i := 1; i <= hourlyWrites; i++ {
			c := connect(t, cfg, hub)
			if _, _, err := c.Thread(t.Context(), n); err != nil || c.Busy() {
				t.Fatalf("before write %d: busy %t, %v", i, c.Busy(), err)
			}
			cgtest.Must(t, c.AddLabel(t.Context(), n, "a"))
			if want := time.Duration(max(i-writeBurst, 0)) * writeGap; time.Since(start) != want {
				t.Fatalf("write %d came after %v, want %v", i, time.Since(start), want)
			}
		}
		c := connect(t, cfg, hub)
		_, err := c.Labels(t.Context())
		if err != nil || !c.Busy() {
			t.Errorf("not busy after %d writes: %v", hourlyWrites, err)
		}
	})
}

type silence struct{}

func (silence) RoundTrip(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestASilentServerTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := connect(t, settings(t, "http://github.invalid/"), silence{}).Labels(context.WithoutCancel(t.Context()))
		if !diag.IsTryLater(err) || !Halts(err) {
			t.Errorf("got %v", err)
		}
	})
}

func TestSetup(t *testing.T) {
	c, hub := overLoopback(t)
	ctx := t.Context()
	user, _, err := c.User(ctx, "")
	cgtest.Must(t, errors.Join(err, c.CheckMaintainer(user)))
	cgtest.Contains(t, fmt.Sprint(c.CheckMaintainer(User{Login: "ann"})), `maintainer = "ann"`)
	for setup, want := range map[*githubtest.Setup]string{
		{PagesBranch: "gh-pages"}: "private true, watched true, pages true, pushers 1",
		{Public: true, Unwatched: true, Collaborators: []string{"ann"}}: "private false, watched false, pages false, pushers 2",
	} {
		hub.Configure(*setup)
		repo, err1 := c.Repository(ctx, githubtest.Repo)
		watched, err2 := c.Watching(ctx)
		pages, err3 := c.Pages(ctx, githubtest.Repo)
		people, err4 := c.Collaborators(ctx, githubtest.Repo)
		cgtest.Must(t, errors.Join(err1, err2, err3, err4))
		people = slices.DeleteFunc(people, func(p Collaborator) bool { return !p.Permissions.Push })
		cgtest.Contains(t, fmt.Sprintf("private %t, watched %t, pages %t, pushers %d", repo.GetPrivate(), watched, pages != nil, len(people)), want)
	}
}

func TestToken(t *testing.T) {
	for _, c := range []struct{ ghToken, githubToken, program, want string }{
		{"first\n", "second", "", "first"},
		{"", "second", "", "second"},
		{"", "", `echo "$1-$2$3-$4"`, "auth-token--hostname-github.com"},
		{"", "", "exit 1", "gh auth login"},
		{"", "", "", "install gh"},
		{"two words", "", "", "not a token"},
	} {
		f := cgtest.NewFolder(t)
		if c.program != "" {
			f.Write("bin/gh", "#!/bin/sh\n"+c.program+"\n")
		}
		t.Setenv("PATH", filepath.Join(f.Dir, "bin"))
		t.Setenv("GH_TOKEN", c.ghToken)
		t.Setenv("GITHUB_TOKEN", c.githubToken)
		token, err := Token(t.Context(), settings(t, "https://api.github.com/"))
		if token != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q, %v", c, token, err)
		}
	}
}
