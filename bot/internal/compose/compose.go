package compose

import (
	"context"
	"errors"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/internal/mention"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Composer writes for one project, in one run. An error that holds a *model.Pause
// concerns the whole bot; any other counts against the request.
type Composer struct {
	cfg   *config.Config
	pages *site.Pages
	model model.Model

	// These are made when they are first needed.
	titles   func() *mention.Finder
	passages func() []passage
	notes    func() []notes.Note // which are not placed
}

// New returns a Composer that reads the given pages. Summary needs none. It starts nothing.
func New(cfg *config.Config, pages *site.Pages) *Composer {
	c := &Composer{cfg: cfg, pages: pages, model: model.New(cfg.Bot)}
	c.titles = sync.OnceValue(func() *mention.Finder { return mention.NewFinder(pages.Index) })
	c.notes = sync.OnceValue(func() []notes.Note {
		all, _ := site.NotesToSend(cfg, pages) // `cg status` reports a broken file, and a reply can do without.
		return all
	})
	c.SearchOnly(func(*blocks.Page) bool { return true })
	return c
}

// SearchOnly holds the full-text search to some of the pages.
func (c *Composer) SearchOnly(searched func(*blocks.Page) bool) {
	c.passages = sync.OnceValue(func() []passage { return passagesOf(c.pages.Index, searched) })
}

// Reply answers the posts that wait.
func (c *Composer) Reply(ctx context.Context, req ReplyRequest) (Result, error) {
	return c.ask(ctx, c.replyTask(ctx, req), req.MaxCalls)
}

// ReplyPrompt returns what Reply would send first, and sends nothing.
func (c *Composer) ReplyPrompt(ctx context.Context, req ReplyRequest) (Prompt, error) {
	request, m, err := c.prepare(ctx, c.replyTask(ctx, req), attempt{mayWant: true})
	if err != nil {
		return Prompt{}, err
	}
	return Prompt{Request: request, Reasons: m.reasons()}, nil
}

func (c *Composer) replyTask(ctx context.Context, req ReplyRequest) task {
	pasted := pastedIn(ctx, req)
	gather := func(m *material, a attempt) { c.gatherForReply(ctx, m, a, req, pasted) }
	check := func(m *material, text string) (string, error) {
		text, err := markdown.CheckReply(text, m.macros)
		if err != nil {
			return "", err
		}
		if m.missedImage {
			text += "\n\n" + missedImage
		}
		return text, c.checkLinks(ctx, text)
	}
	return task{name: "reply", field: "reply", looksUp: true, gather: gather, check: check}
}

// Note drafts a reader's note. With NeedsMaintainer, it has to be held.
func (c *Composer) Note(ctx context.Context, req NoteRequest) (Result, error) {
	gather := func(m *material, _ attempt) { c.gatherForNote(m, req.Thread) }
	check := func(_ *material, text string) (string, error) {
		text, err := markdown.CheckNote(text, c.cfg.Site.URL)
		if err != nil {
			return "", err
		}
		return text, c.checkLinks(ctx, text)
	}
	return c.ask(ctx, task{name: "note", field: "note", gather: gather, check: check}, req.MaxCalls)
}

// Closing gives NeedsMaintainer for a thread that should not be closed. It has no text.
func (c *Composer) Closing(ctx context.Context, req ClosingRequest) (Result, error) {
	gather := func(m *material, _ attempt) { m.addThread(req.Thread, noTurn, (*markdown.History).Said) }
	return c.ask(ctx, task{name: "closing", field: labelsField, gather: gather}, 1)
}

// Summary describes a reader afresh: the summary before it is no input.
func (c *Composer) Summary(ctx context.Context, req SummaryRequest) (Result, error) {
	gather := func(m *material, _ attempt) {
		m.addFact("The reader to describe has the login " + req.Login + ".")
		m.addThreadsOf(req.Login, req.Threads)
	}
	check := func(_ *material, text string) (string, error) { return markdown.CheckSummary(text) }
	r, err := c.ask(ctx, task{name: "summary", field: "summary", gather: gather, check: check}, req.MaxCalls)
	if err == nil && r.Text == "" {
		err = errors.New("the model wrote no summary")
	}
	return Result{Text: r.Text, Calls: r.Calls}, err
}

// gatherForReply adds all that the model is given for a reply, in the order of its worth.
func (c *Composer) gatherForReply(ctx context.Context, m *material, a attempt, req ReplyRequest, pasted pictures) {
	m.addThread(req.Thread, req.Turn, (*markdown.History).Said)
	g := c.gatherer(m, req.Thread)
	g.warn = req.Warn
	question := questionIn(req)
	searched := g.searchFor(ctx, question)

	g.addBlock()
	g.addChange()
	g.addProved()
	g.addErrata()
	g.addImages(ctx, pasted, a.noImages)
	for _, wanted := range a.wanted {
		g.addWanted(ctx, wanted)
	}
	// A summary that can't be read only costs the reply its level.
	if summary, err := readers.Open(c.cfg).Get(req.Thread.Author); err == nil && summary != nil {
		about := part{rank: aboutReader, name: "reader", why: "the summary of who asks", facts: facts{"login", req.Thread.Author}, text: summary.Text}
		m.add(about, m.share(summaryBytes))
	}
	g.addNotes()
	g.addAsked(question)
	g.addCited()
	g.addProofs()
	g.addPage()
	found := searched()
	g.addCompanions(found.inCompanions)
	g.addCiting()
	m.addOthers(req.Thread, req.Others)
	g.addNamed()
	g.addLinked()
	g.addUsed(question)
	g.addFound(found)
	g.addOutline()
	g.addMacros()
}

// gatherForNote adds no summary, no other thread, no image and nothing that may be quoted mail,
// since the result is public.
func (c *Composer) gatherForNote(m *material, t Thread) {
	m.addThread(t, noTurn, (*markdown.History).Unquoted)
	g := c.gatherer(m, t)
	g.addBlock()
	g.addProved()
	g.addCited()
	g.addMacros()
}
