package bot_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// The fixture is a local/ as version 1 left it. Never change it: add a folder for a new version.
func TestVersion1OfLocalStillOpens(t *testing.T) {
	p := newUndeployed(t, config.Shadow)
	p.Copy(filepath.Join(cgtest.Root(), "testdata", "formats", "v1", "local"), "local")
	o := p.overview()
	var got []string
	for _, s := range o.Threads {
		got = append(got, fmt.Sprintf("#%d %s %s, %d comments, closed %t, waits %q, drafted %t, answered by %q",
			s.Number, s.Author().Login, s.Block.Key, len(s.Comments), s.Closed, s.Waits, s.Drafted, s.AnsweredBy))
	}
	if diff := cmp.Diff([]string{
		`#1 ann spherical/def-thick, 6 comments, closed true, waits "", drafted false, answered by "bot"`,
		`#2 bob spherical/def-thick, 4 comments, closed false, waits "held", drafted true, answered by "bot"`,
		`#3 cat spherical/def-thick, 5 comments, closed true, waits "", drafted false, answered by "bot"`,
		`#4 dan spherical/def-thick, 1 comments, closed false, waits "unanswered", drafted true, answered by ""`,
		`#5 eve spherical/def-thick, 1 comments, closed false, waits "", drafted false, answered by ""`,
		`#6 fay spherical/def-thick, 1 comments, closed false, waits "unanswered", drafted false, answered by ""`,
	}, got); diff != "" {
		t.Error(diff)
	}
	if o.Pause == nil || o.Polls.LastSuccess.IsZero() {
		t.Errorf("the pause is %+v, and the polls %+v", o.Pause, o.Polls)
	}
	cgtest.Contains(t, p.CG("bot", "drafts").Stdout, "A note that is held.", "And in dimension 0?", "Then every set is thick.")
	cgtest.Contains(t, p.CG("reader", "show", "ann").Stdout, "from #1", "Likes examples.")
}

func TestAJournalThatCannotBeReadStopsNothingUnlessItIsNewer(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.hub.Close(p.ask("ann", "Why?"))
	for _, damaged := range []string{"", "{", `{"v":1,"repo":"example/comments","readers":{"1":null},"threads":{"1":null}}`} {
		p.Write("local/journal.json", damaged)
		p.poll(0)
	}
	p.Write("local/journal.json", `{"v":2}`)
	cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "update cg")
}

func TestThreadsOfVersion2KeepTheirBlocksAndGetNoSecondReply(t *testing.T) {
	for _, lost := range []string{"", "local"} {
		t.Run("lost: "+lost, func(t *testing.T) {
			p := newUndeployed(t, config.Publish)
			frozen := &cgtest.Folder{T: t, Dir: filepath.Join(cgtest.Root(), "testdata", "formats", "v2", "whole")}
			p.Remove("site")
			p.Copy(frozen.Path("site"), "site")
			p.Edit("cg.toml", "name = \"spherical\"\ndir = \"spherical\"", "name = \"w\"\ndir = \".\"")
			if lost == "" {
				p.Copy(frozen.Path("project/local"), "local")
			}
			issues := cgtest.Decoded[[]githubtest.Issue](t, frozen.Read("issues.json"))
			for _, issue := range issues {
				p.hub.Label(p.hub.Open(issue.Author, issue.Title, issue.Body), issue.Labels[0])
			}
			p.hub.Advance(30 * time.Minute)
			for _, issue := range issues {
				p.hub.Comment(issue.Number, author, issue.Comments[0].Body)
			}
			p.deployed().poll(time.Hour)
			p.wantCalls(0)
			for number, want := range map[int]string{1: "w/def-leaf", 2: "w/trees/lemma-1", 3: ""} {
				p.said(number, 1)
				if got := p.overview().Threads[number-1].Block.Key; got != want {
					t.Errorf("#%d is about %q, want %q", number, got, want)
				}
			}
		})
	}
}
