package compose

import (
	"context"
	"errors"
	"sync"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/internal/mention"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Composer writes for one project, in one run. An error that holds a *model.Pause
// concerns the whole bot; any other counts against the request.
type Composer struct {
	cfg      *config.Config
	pages    *site.Pages
	searched *site.Pages
	model    model.Model

	titles func() *mention.Finder // made when it is first needed
}

// New returns a Composer that reads the given pages. Summary needs none. It starts nothing.
func New(cfg *config.Config, pages *site.Pages) *Composer {
	return &Composer{
		cfg: cfg, pages: pages, searched: pages, model: model.New(cfg.Bot),
		titles: sync.OnceValue(func() *mention.Finder { return mention.NewFinder(pages.Index, site.ShortTitles(pages.Index)) }),
	}
}

// SearchIn makes the full-text search go through other pages than those that are asked about.
func (c *Composer) SearchIn(pages *site.Pages) { c.searched = pages }

// Reply answers the posts that wait.
func (c *Composer) Reply(ctx context.Context, req ReplyRequest) (Result, error) {
	r := c.replyMaterial(ctx, req)
	result, err := c.ask(ctx, r.replyTask(ctx), r.m, req.MaxCalls)
	if result.Text != "" && r.m.missedImage {
		result.Text += "\n\n" + missedImage
	}
	return result, err
}

// ReplyPrompt returns what Reply would send first, and sends nothing.
func (c *Composer) ReplyPrompt(ctx context.Context, req ReplyRequest) (Prompt, error) {
	r := c.replyMaterial(ctx, req)
	r.m.mayWant = true
	request, err := c.request(r.replyTask(ctx), r.m)
	return Prompt{Request: request, Reasons: r.m.reasons()}, err
}

func (r *reading) replyTask(ctx context.Context) task {
	return task{
		name: "reply", field: "reply",
		check: func(text string) (string, error) {
			text, err := markdown.CheckReply(text, r.macros())
			return r.checkLinks(ctx, text, err)
		},
		lookUp: func(wanted []string) { r.addWanted(ctx, wanted) },
	}
}

// Note drafts a reader's note. With NeedsMaintainer, it has to be held.
func (c *Composer) Note(ctx context.Context, req NoteRequest) (Result, error) {
	check := func(text string) (string, error) {
		text, err := markdown.CheckNote(text, c.cfg.Site.URL)
		return c.checkLinks(ctx, text, err)
	}
	return c.ask(ctx, task{name: "note", field: "note", check: check}, c.noteMaterial(req.Thread), req.MaxCalls)
}

// Closing gives NeedsMaintainer for a thread that should not be closed. It has no text.
func (c *Composer) Closing(ctx context.Context, req ClosingRequest) (Result, error) {
	return c.ask(ctx, task{name: "closing", field: labelsField}, closingMaterial(req.Thread), 1)
}

// Summary describes a reader afresh: the summary before it is no input.
func (c *Composer) Summary(ctx context.Context, req SummaryRequest) (Result, error) {
	r, err := c.ask(ctx, task{name: "summary", field: "summary", check: markdown.CheckSummary}, summaryMaterial(req), req.MaxCalls)
	if err == nil && r.Text == "" {
		err = errors.New("the model wrote no summary")
	}
	return Result{Text: r.Text, Calls: r.Calls}, err
}

// The four functions below are the whole of what the model is given. Parts are added in
// the order of their claim on the budget.

func (c *Composer) replyMaterial(ctx context.Context, req ReplyRequest) *reading {
	m, t := newMaterial(), req.Thread
	m.addThread(t, req.Turn, (*markdown.History).Said)
	// A summary that can't be read only costs the reply its level.
	if summary, err := readers.Open(c.cfg).Get(t.Author); err == nil && summary != nil {
		m.add(part{rank: aboutReader, name: "reader", why: "the summary of who asks", facts: facts{"login", t.Author}, text: summary.Text}, summaryBytes)
	}
	r := c.reading(m, t)
	r.warn = req.Warn
	question := questionIn(req)
	searching := r.search(ctx, question, r.ownWords())
	if r.block != nil {
		r.addBlock()
		r.addChange()
		r.addCited()
		r.addNotes()
		r.addPage()
		m.addOthers(t, req.Others)
		r.addLinked()
	}
	r.addNamed(question)
	r.addUsed(question)
	found := searching()
	r.addFound(found[0], found[1])
	r.addOutline()
	r.addMacros()
	r.addImages(ctx, req)
	return r
}

// noteMaterial has no summary, no other thread, no image and nothing that may be quoted mail,
// since the result is public.
func (c *Composer) noteMaterial(t Thread) *material {
	m := newMaterial()
	m.addThread(t, noTurn, (*markdown.History).Unquoted)
	if r := c.reading(m, t); r.block != nil {
		r.addBlock()
		r.addCited()
		r.addMacros()
	}
	return m
}

func closingMaterial(t Thread) *material {
	m := newMaterial()
	m.addThread(t, noTurn, (*markdown.History).Said)
	return m
}

func summaryMaterial(req SummaryRequest) *material {
	m := newMaterial()
	m.add(part{rank: aboutReader, name: "fact", text: "The reader to describe has the login " + req.Login + "."}, summaryBytes)
	m.addThreadsOf(req.Login, req.Threads)
	return m
}
