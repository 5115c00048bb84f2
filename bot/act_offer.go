package bot

import (
	"context"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// An Offer is what an answer that is written in an editor starts from.
type Offer struct {
	Act          // what PublishAnswer is to get, once the author has read its Text
	Final   bool // the author has sent these very words before, so they need no second reading
	Already bool // the comment that would be offered is a note already

	Warnings diag.List
}

// retryWithin is how long a command that failed can be run again without reading its text anew.
const retryWithin = time.Hour

// OfferAnswer pulls, and completes an Act with a text for the author to edit: the one in
// AnswerFile, or else their own last comment, or with fromReply the bot's. It fails now if the
// answer could not be published anyway.
func OfferAnswer(ctx context.Context, cfg *config.Config, a Act, fromReply bool) (*Offer, error) {
	offer := new(Offer)
	sent, err := realOutside.newActing(cfg, a).online(ctx, func(w *acting, _ context.Context) error { return w.offer(offer, fromReply) })
	offer.Warnings = sent.Warnings
	return offer, err
}

// AnswerFile returns the file that holds the author's answer to a thread until it is published.
func AnswerFile(cfg *config.Config, thread int) string { return draftPath(cfg, thread, answerFile) }

func (w *acting) offer(offer *Offer, fromReply bool) error {
	t := w.targets[0]
	offer.Act = w.Act
	offer.Seen, offer.Also = t.seen, nil
	for _, other := range w.targets[1:] {
		offer.Also = append(offer.Also, Ref{other.Number, other.seen})
	}
	earlier := t.unfinished()
	if over := t.entry.Answer; over != nil && earlier == nil && !w.DryRun {
		t.entry.Answer = nil
		if err := w.writeDraft(t.Number, answerFile, "", over.Text); err != nil {
			return err
		}
	}
	saved, err := readDraft(w.cfg, t.Number, answerFile)
	if err != nil {
		return err
	}
	switch {
	case saved != "":
		offer.Text = saved
		offer.Final = w.isRetry(earlier, saved)
		if fromReply && !offer.Final {
			w.warnf("your unpublished text in %s is taken, and not the bot's reply; empty it to start again", diag.ShortPath(AnswerFile(w.cfg, t.Number)))
		}
	case fromReply:
		offer.Text, offer.Already = lastWords(t.Thread, isReply)
		if offer.Text == "" {
			return diag.Errorf("the bot has not replied in #%d", t.Number).Fixf("`cg bot send %d` posts its draft, if it has one", t.Number)
		}
	default:
		offer.Text, offer.Already = lastWords(t.Thread, isMaintainers)
	}
	if saved == "" && len(w.targets) > 1 && w.offerSharedNote(offer, fromReply) || offer.Already {
		return nil
	}
	if offer.Final {
		offer.Question = earlier.Question
		offer.Erratum = earlier.Erratum || w.Erratum
	}
	answer, err := w.answerFor(t)
	if err != nil || offer.Final {
		return err
	}
	answer.Erratum = w.Erratum
	warnings := w.report.Warnings // PublishAnswer will give these again.
	_, err = w.heedEarlierNotes(t, answer, earlier != nil)
	w.report.Warnings = warnings
	return err
}

// offerSharedNote offers the first thread's latest note, as it is, for the other threads to be
// told of. It does not if there is none, or if something has been said since that could be meant.
func (w *acting) offerSharedNote(offer *Offer, fromReply bool) bool {
	var id string
	for _, c := range w.targets[0].Comments {
		if c.Marker.Note != "" {
			id = c.Marker.Note
		} else if fromReply && isReply(&c) || !fromReply && isMaintainers(&c) {
			id = ""
		}
	}
	all, _ := site.Notes(w.cfg, w.site) // With a broken notes.json there is no note to offer.
	i := slices.IndexFunc(all, func(n notes.Note) bool { return n.ID == id && canBeShared(n) })
	if id == "" || i < 0 {
		return false
	}
	offer.Block = all[i].Key
	offer.Text = all[i].Text
	offer.Question = all[i].Question
	offer.Erratum = all[i].OpenErratum()
	offer.Quote, offer.WholeBlock = "", true
	offer.Final, offer.Already = true, false
	return true
}

// isRetry reports whether a text is that of an attempt which the author surely still means: it
// is on the page already, or its command has only just failed.
func (w *acting) isRetry(earlier *journal.Answer, text string) bool {
	if earlier == nil || earlier.Text != text {
		return false
	}
	return earlier.Public || earlier.Command && w.hub.Now().Sub(earlier.Time) < retryWithin
}

func isReply(c *threads.Comment) bool       { return c.Marker.Type == threads.Reply }
func isMaintainers(c *threads.Comment) bool { return c.Author.Maintainer && c.Spoken() }

// lastWords returns the last comment of a kind, and whether an answer has been published since.
func lastWords(t *threads.Thread, ofKind func(*threads.Comment) bool) (text string, published bool) {
	for i := range slices.Backward(t.Comments) {
		c := &t.Comments[i]
		if ofKind(c) {
			return forNote(t, c), published
		}
		published = published || c.Marker.AnswersByNote()
	}
	return "", published
}
