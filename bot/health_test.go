package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

func (p *project) wantNotifications(about string, want int) {
	p.T.Helper()
	if told := p.Read("notified"); strings.Count(told, about) != want {
		p.T.Errorf("want %d notifications about %q, got:\n%s", want, about, told)
	}
}

func TestAnErrorOfTheAccountUsesUpNoQuestionAndIsToldOnce(t *testing.T) {
	p := newProject(t, config.Live)
	p.recordNotifications()
	p.model.Handle(func(claudetest.Call) claudetest.Answer {
		return claudetest.Failure(`"api_error_status":400,"result":"API Error: 400 You must accept the updated terms"`)
	})
	first, second := p.ask("ann", "Why?"), p.ask("bob", "How?")
	for range 4 {
		p.hub.Advance(time.Hour)
		cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "updated terms")
		p.Exits(75, "bot", "poll")
	}
	p.wantCalls(4)
	p.wantWait(first, bot.Unanswered)
	p.wantNotifications("updated terms", 1)

	p.model.Handle(nil)
	p.poll(time.Hour)
	p.said(first, 1)
	p.said(second, 1)
}

func TestALostGitHubLoginIsToldAndBeingOfflineIsNot(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.recordNotifications()
	p.hub.Fail(githubtest.Fault{Path: "/user"})
	p.Exits(75, "bot", "poll")
	p.wantNotifications("has stopped", 0)
	for stop := 1; stop <= 2; stop++ {
		for range 2 {
			p.hub.Fail(githubtest.Fault{Path: "/user", Status: http.StatusUnauthorized})
			p.Exits(1, "bot", "poll")
		}
		p.wantNotifications("gh auth login", stop)
		p.poll(time.Minute)
	}
}

func TestOnlyTheJobTestsTheLoginAndGoesOnUntilItWorks(t *testing.T) {
	p := newProject(t, config.Shadow)
	cgtest.Must(t, bot.RequestModelTest(p.settings()))
	terminal := p.In(".")
	terminal.Env = append(terminal.Env, "TERM=xterm")
	terminal.CG("bot", "poll")
	p.wantCalls(0)

	p.model.Queue(claudetest.NotLoggedIn)
	cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "keychain")
	p.Exits(75, "bot", "poll")
	p.poll(time.Hour)
	p.poll(time.Hour)
	p.wantCalls(2)
	if bot.ReadHealth(p.settings()).JobAnswered.IsZero() {
		t.Error("the answer was not noted")
	}
}

// onPages makes the public repository one on GitHub, to which git finds its way all the same.
func (p *project) onPages(setup githubtest.Setup) {
	const repo = "example/notes"
	p.Git("config", "--global", "url."+p.Path("public.git")+".insteadOf", "https://github.com/"+repo+".git")
	p.Edit("cg.toml", `"public.git"`, `"https://github.com/`+repo+`.git"`)
	setup.PublicRepo, setup.PagesBranch, setup.Head = repo, "gh-pages", p.head
	p.hub.Configure(setup)
}

func (p *project) buildsAskedFor() (count int) {
	for _, r := range p.writes() {
		if strings.HasSuffix(r.Path, "/pages/builds") {
			count++
		}
	}
	return count
}

func TestABuildThatHangsIsNoticedAndAskedForAgain(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.onPages(githubtest.Setup{HangsBuilds: 1})
	p.poll(0)
	p.poll(9 * time.Minute)
	if p.buildsAskedFor() > 0 || bot.ReadHealth(p.settings()).Build != nil {
		t.Fatal("a build was given up too soon")
	}
	cgtest.Contains(t, p.poll(2*time.Minute).Stdout, "rebuild", "has hung")
	cgtest.Contains(t, fmt.Sprint(bot.ReadHealth(p.settings()).Build), "Readers do not see", "example/notes/actions")
	p.poll(2 * time.Minute)
	p.poll(2 * time.Minute)
	if p.buildsAskedFor() != 1 || bot.ReadHealth(p.settings()).Build != nil {
		t.Error("want one more build, and then no complaint")
	}
}

func TestBuildsThatKeepFailingAreAskedForLessOftenAndToldOnce(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.recordNotifications()
	p.onPages(githubtest.Setup{FailsBuilds: 100})
	for range 14 {
		p.poll(5 * time.Minute)
	}
	// The first is asked for at once, and the next after 10 and 20 minutes.
	if asked := p.buildsAskedFor(); asked != 3 {
		t.Errorf("%d builds in 70 minutes", asked)
	}
	p.wantNotifications("Page build failed", 1)
}

func TestNotesWaitOnceTheHoursBuildsAreUsedUp(t *testing.T) {
	p := newProject(t, config.Publish)
	p.onPages(githubtest.Setup{})
	p.set(`reply_after = "2d"`)
	publish := func(login string) int {
		n := p.ask(login, "I see it now.")
		p.hub.Comment(n, login, "/publish")
		return n
	}
	for i := range 8 {
		publish(fmt.Sprint("reader", i))
		p.poll(2 * time.Minute)
	}
	head, late := p.head(), publish("ann")
	cgtest.Contains(t, p.Exits(75, "bot", "poll").Stderr, "ten builds an hour")
	p.said(late, 0)
	if p.head() != head {
		t.Error("a ninth push was made")
	}
	p.poll(time.Hour)
	cgtest.Contains(t, p.said(late, 1)[0], "reader note")
}

func TestAReplyInALongThreadKeepsToGitHubsRules(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", strings.Repeat("$x^{2}$ ", 990))
	p.model.Queue(claudetest.Reply("1. *If $\\alpha$* then\n   $$\\prod_{i<j} \\operatorname{rk} x_{i}$$\n\n" + strings.Repeat("$\\frac{a}{b}$ ", 9)))
	p.poll(time.Hour)
	// The test's GitHub holds the comment to every rule, the budget included.
	cgtest.Contains(t, p.said(n, 1)[0], "If α then", `\displaystyle \prod_{i<j} \mathop{\mathrm{rk}}\nolimits x_i`, "` \\frac{a}{b} `")
}
