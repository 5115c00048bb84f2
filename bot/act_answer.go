package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// PublishAnswer puts the Act's text under its block, and closes its threads with a link to it.
// It publishes the words that it is given, and no others. They stay in local/drafts/ until all
// is done, and another call finishes the job without a second note.
func PublishAnswer(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).publishAnswer(ctx)
}

func (w *acting) publishAnswer(ctx context.Context) (*Sent, error) {
	w.sent.Note = true
	w.sent.Erratum = w.Erratum
	w.allow(config.Publish)
	if err := cmp.Or(notes.Check(w.Text), notes.CheckQuestion(w.Question)); err != nil {
		return w.result(err)
	}
	if !w.DryRun {
		if err := w.writeDraft(w.Thread, answerFile, w.Text); err != nil {
			return w.result(err)
		}
	}
	return w.online(ctx, (*acting).publish)
}

func (w *acting) publish(ctx context.Context) error {
	first := w.targets[0]
	answer, err := w.answerFor(first)
	if err != nil {
		return err
	}
	// An unfinished attempt keeps its own ID, so that correcting the words corrects that note.
	corrects := answer.ID != ""
	answer.ID = cmp.Or(answer.ID, fmt.Sprintf("%s-%d-%.4x", w.kind(), w.Thread, sha256.Sum256([]byte(answer.Key+"\n"+w.Text))))
	answer.Text = w.Text
	answer.Question = w.Question
	answer.Erratum = w.Erratum

	exists, err := w.heedEarlierNotes(first, answer, corrects)
	if err != nil {
		return cmp.Or(w.dropAnswerFile(), err)
	}
	left, err := w.undone(func(t *target) bool { return noticeOf(t.Thread, answer.ID) != nil })
	if err != nil {
		return err
	}
	if exists && !corrects && len(left) == 0 {
		w.sent.Already = true
		return w.dropAnswerFile()
	}

	if err := w.pushAnswer(ctx, first, answer, corrects); err != nil || w.DryRun {
		return err
	}
	for _, t := range left {
		if err := w.announceAnswer(ctx, t, answer); err != nil {
			return untold(err, t.Number)
		}
	}
	first.entry.Answer = nil
	return w.dropAnswerFile()
}

func (w *acting) kind() notes.Kind {
	if w.Erratum {
		return notes.Erratum
	}
	return notes.Answer
}

// answerFor takes up a thread's unfinished answer, or begins a new one, and finds its block.
func (w *acting) answerFor(t *target) (*journal.Answer, error) {
	answer := new(journal.Answer)
	if earlier := t.unfinished(); earlier != nil {
		*answer = *earlier
	}
	// At the desk the author has read all there is. A command may be an old one that is run again.
	if answer.Through == 0 || !w.Command {
		answer.Through, answer.Heard = t.read()
	}
	return answer, w.place(t, answer)
}

// place finds an answer's block and paragraph. Where the Act names neither, an earlier attempt's stay.
func (w *acting) place(t *target, answer *journal.Answer) error {
	if w.Block == "" && w.Quote == "" && !w.WholeBlock && answer.Key != "" {
		return nil
	}
	name := cmp.Or(w.Block, answer.Key, t.Block.Key)
	if name == "" {
		return diag.Errorf("#%d names no block of the site", t.Number).Fixf("name one with --block KEY")
	}
	pinned, err := site.Pin(w.site, name, w.Quote)
	if err != nil {
		return err
	}
	answer.Key = pinned.Key
	answer.Hash = pinned.Hash
	answer.Quote = w.Quote
	// An erratum rests on its whole block, since the correction may be anywhere in that.
	if w.Quote == "" && !w.WholeBlock && !w.Erratum {
		answer.Quote = w.sharedPassage(answer.Key)
	}
	return nil
}

// unfinished returns the answer that an earlier attempt left, or nil. One that only failed to
// hear of its success is over once the thread has gone on.
func (t *target) unfinished() *journal.Answer {
	answer := t.entry.Answer
	if answer != nil && noticeOf(t.Thread, answer.ID) != nil && plan.SpokenAfter(t.Thread, answer.Through) != nil {
		return nil
	}
	return answer
}

// read returns the last comment that the author has seen, and those up to it that wait.
func (t *target) read() (through int64, waiting threads.Heard) {
	through = t.seen.last()
	if t.seen.holds(t.Thread, t.entry) {
		through = t.Last().ID
	}
	editedSince := !t.seen.isStartOf(t.Thread)
	for _, c := range t.talk().Waiting {
		if c.ID <= through && (!editedSince || t.Reworded(c).IsZero()) {
			waiting = waiting.With(c)
		}
	}
	return through, waiting
}

// heedEarlierNotes reports whether the answer is a note already, and keeps a correction from
// becoming a second note. There may be another under another block, or once somebody has
// written in the thread again.
func (w *acting) heedEarlierNotes(t *target, answer *journal.Answer, corrects bool) (exists bool, err error) {
	all, _ := site.Notes(w.cfg, w.site) // A broken notes.json does not stop an answer.
	for _, n := range all {
		notice := noticeOf(t.Thread, n.ID)
		isLastWord := notice != nil && notice.Marker.Answers() && plan.SpokenAfter(t.Thread, notice.Marker.To) == nil
		switch {
		case n.ID == answer.ID:
			exists = true
		case notice != nil && !corrects && repeats(answer, n):
			answer.ID = n.ID
			answer.Quote = n.Passage
			exists = true
		case isLastWord && n.Key == answer.Key && !corrects && n.OpenErratum() == answer.Erratum:
			return false, diag.Errorf("#%d has a note already: %q", t.Number, n.Excerpt()).
				Fixf("`cg note edit %s` changes it, and `cg note add %s` adds another", n.Name(), n.Key)
		case n.Issue == t.Number:
			w.warnf("#%d has another note, which stays; `cg note edit %s` changes that one", t.Number, n.ID)
		}
	}
	return exists, nil
}

// repeats reports whether an answer is a note of an author's over again, so that only further threads need to be told.
func repeats(answer *journal.Answer, n notes.Note) bool {
	return canBeShared(n) && n.Key == answer.Key && n.Text == answer.Text && n.OpenErratum() == answer.Erratum
}

func canBeShared(n notes.Note) bool { return n.Kind != notes.Reader && n.Fixed == "" }

// dropAnswerFile removes the copy of the Act's text, which is published or which the caller still has.
func (w *acting) dropAnswerFile() error {
	if w.DryRun {
		return nil
	}
	return w.writeDraft(w.Thread, answerFile, "", w.Text)
}

// pushAnswer notes the attempt before it pushes, so that a run which is killed can be taken up.
func (w *acting) pushAnswer(ctx context.Context, t *target, answer *journal.Answer, corrects bool) error {
	if !w.DryRun {
		answer.Public = false
		answer.Command = w.Command
		answer.Time = w.hub.Now()
		t.entry.Answer = answer
		if err := w.remember(); err != nil {
			return err
		}
	}
	err := w.pushNote(ctx, site.NewNote{
		ID: answer.ID, Key: answer.Key, Hash: answer.Hash, Quote: answer.Quote, Corrects: corrects,
		Issue: t.Number, By: w.cfg.Comments.Maintainer, Kind: w.kind(), Text: answer.Text, Question: answer.Question,
	})
	answer.Public = err == nil
	return err
}

func (w *acting) announceAnswer(ctx context.Context, t *target, answer *journal.Answer) error {
	m := threads.Marker{Type: threads.Notice, Event: threads.Answered, To: answer.Through, Note: answer.ID, Heard: answer.Heard}
	if t != w.targets[0] {
		m.To, m.Heard = t.read()
	}
	if _, _, err := w.reread(ctx, t.Number); err != nil || noticeOf(t.Thread, answer.ID) != nil {
		return err
	}
	ending := copyOfNote(t.Thread, "It says:", answer.Text)
	if answer.Erratum {
		m.Event = threads.Erratum
		text := fmt.Sprintf("The author has published an erratum, [under its block](%s). %s You will be told here when the error is fixed.", w.sent.URL, showsSoon)
		return w.post(ctx, t.Thread, m, text+ending)
	}
	closing, err := w.conclude(ctx, t.Thread, t.entry, &m)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("The author's answer is now a note, [under its block](%s). %s", w.sent.URL, showsSoon)
	if err := w.post(ctx, t.Thread, m, text+closing+ending); err != nil {
		return err
	}
	t.entry.Closing = journal.Closing{}
	return nil
}

// noticeOf returns the notice that announced a note, or nil.
func noticeOf(t *threads.Thread, note string) *threads.Comment {
	i := slices.IndexFunc(t.Comments, func(c threads.Comment) bool { return c.Marker.Note == note })
	if i < 0 || note == "" {
		return nil
	}
	return &t.Comments[i]
}
