package bot_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

const (
	firstQuestion = "Why are the vectors of length one? QUESTION-1"
	mailFooter    = "\n\n—\nReply to this email directly, view it on GitHub<https://github.com/example/comments/issues/1>, or unsubscribe.\n" +
		"You are receiving this because you authored the thread.Message ID: ***@***.***>"
)

var (
	postToAnswer = regexp.MustCompile(`(?s)answer="this">(.*?)</post-`)
	question     = regexp.MustCompile(`QUESTION-(\d)`)
)

// sensible is a model that answers each QUESTION-N it is asked that has no ANSWER-N in the
// thread, and finds a promise open.
func sensible(c claudetest.Call) claudetest.Answer {
	var answers []string
	for _, post := range postToAnswer.FindAllStringSubmatch(c.Prompt, -1) {
		for _, m := range question.FindAllStringSubmatch(post[1], -1) {
			if !strings.Contains(c.Prompt, "ANSWER-"+m[1]) {
				answers = append(answers, "ANSWER-"+m[1])
			}
		}
	}
	switch {
	case c.Task() == "closing" && strings.Contains(c.Prompt, "tomorrow"):
		return claudetest.Reply("", "needs-maintainer")
	case c.Task() != "reply":
		return claudetest.Usual
	case answers == nil:
		return claudetest.NoReply
	}
	return claudetest.Reply(strings.Join(answers, " "))
}

// converse opens thread 1 with Ann's question.
func converse(t *testing.T, mode config.Mode) *project {
	t.Helper()
	p := newProject(t, mode)
	p.model.Handle(sensible)
	p.ask("ann", firstQuestion)
	return p
}

func (p *project) says(login, text string) int64 {
	p.hub.Advance(3 * time.Minute)
	return p.hub.Comment(1, login, strings.ReplaceAll(text, "\n", "\r\n"))
}

// wantReplies lets the bot come to rest, and checks what it has replied and that nothing waits.
func (p *project) wantReplies(want ...string) {
	p.T.Helper()
	p.poll(time.Hour)
	calls := len(p.model.Calls())
	p.poll(time.Hour)
	p.wantCalls(calls)
	var got []string
	for _, c := range p.hub.Issue(1).Comments {
		if _, text, _ := strings.Cut(strings.ReplaceAll(c.Body, "\r", ""), " -->\n\n"); strings.HasPrefix(c.Body, "AI ·") {
			got = append(got, text)
		}
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		p.T.Errorf("the replies are %q, want %q", got, want)
	}
	p.wantWait(1, "")
}

func TestAnotherReadersCommentLosesNoQuestion(t *testing.T) {
	for bobs, want := range map[string][]string{
		"+1, same question":                    {"ANSWER-1"},
		"I am out of the office until Monday.": {"ANSWER-1"},
		"And in dimension 0? QUESTION-2":       {"ANSWER-1 ANSWER-2"},
		"ANSWER-1":                             nil,
		"ANSWER-1|And in general? QUESTION-2":  {"ANSWER-2"},
	} {
		t.Run(bobs, func(t *testing.T) {
			p := converse(t, config.Live)
			for text := range strings.SplitSeq(bobs, "|") {
				p.says("bob", text)
			}
			p.wantReplies(want...)
			p.wantCalls(1)
		})
	}
}

func TestAQuestionAfterThanksIsAnswered(t *testing.T) {
	p := converse(t, config.Live)
	p.poll(time.Hour)
	p.says("ann", "thanks")
	p.says("bob", "QUESTION-2")
	p.wantReplies("ANSWER-1", "ANSWER-2")
}

func TestAQuestionThatIsEditedInIsAnswered(t *testing.T) {
	p := converse(t, config.Live)
	id := p.says("ann", "I mean in the definition")
	p.poll(time.Hour)
	p.hub.Advance(time.Minute)
	p.hub.EditComment(1, id, "I mean, in the  *definition*.")
	p.wantReplies("ANSWER-1")
	p.wantCalls(1)

	p.hub.Edit(1, firstQuestion+"\n\nEdit: QUESTION-2")
	p.wantReplies("ANSWER-1", "ANSWER-2")
	p.hub.EditComment(1, id, "I mean in the definition. QUESTION-3")
	p.Remove("local")
	p.wantReplies("ANSWER-1", "ANSWER-2", "ANSWER-3")
	p.Remove("local")
	p.poll(time.Hour)
	p.wantCalls(3)
}

func TestAQuestionThatWasEditedInBeforeTheFirstPollIsAnswered(t *testing.T) {
	for name, settle := range map[string]func(*project){
		"after an answer": func(p *project) { p.says(author, "ANSWER-1") },
		"after a closing": func(p *project) { p.says(author, "ANSWER-1"); p.hub.Close(1) },
	} {
		t.Run(name, func(t *testing.T) {
			p := converse(t, config.Live)
			settle(p)
			untouched := p.ask("bob", "QUESTION-3")
			p.hub.Advance(time.Minute)
			p.hub.Comment(untouched, author, "It is so.")
			p.hub.Advance(time.Hour)
			p.hub.Edit(1, firstQuestion+"\n\nEdit: QUESTION-2")
			p.poll(time.Minute)
			p.wantWait(1, bot.Unanswered)
			p.wantWait(untouched, "")
			p.wantReplies("ANSWER-2")
			p.said(untouched, 0)
		})
	}
}

func TestAQuestionUnderACommandIsAnswered(t *testing.T) {
	p := converse(t, config.Publish)
	p.poll(time.Hour)
	p.says("ann", "/publish\n\nQUESTION-2")
	p.poll(time.Minute)
	p.wantReplies("ANSWER-1", "ANSWER-2")
	p.wantClosed(1, false)
	p.wantNotes(thick, note{Kind: "reader", By: "ann", Text: claudetest.UsualNote})
	cgtest.Contains(t, p.said(1, 3)[1], "spans.html#cg-note-reader-1-", "a few minutes")
}

func TestThanksUnderACommandOnlyDelayTheClosing(t *testing.T) {
	p := converse(t, config.Publish)
	p.poll(time.Hour)
	p.says("ann", "/publish\n\nThanks!")
	p.poll(time.Minute)
	p.wantClosed(1, false)
	p.poll(time.Hour)
	p.poll(time.Minute)
	p.wantClosed(1, true)
}

func TestAPromiseKeepsAQuietThreadOpen(t *testing.T) {
	p := converse(t, config.Live)
	p.says(author, "I'll look tomorrow")
	p.poll(15 * day)
	p.poll(15 * day)
	p.wantCalls(1)
	p.wantClosed(1, false)
	p.wantLabels(1, thick, "needs-maintainer")
	cgtest.Contains(t, p.CG("status").Stdout, "flagged", author, "I'll look tomorrow")

	p.says(author, "It is corrected.")
	p.poll(15 * day)
	p.wantClosed(1, false) // It was flagged, and so is the author's to close.
	p.wantToSettle(1, true)
	p.wantLabels(1, thick)
}

func TestAQuestionInsideOrBelowQuotedMailIsAnswered(t *testing.T) {
	for program, header := range map[string]string{
		"Outlook": "________________________________\nFrom: Ada ***@***.***>\nSent: Monday, November 2, 2026 10:00 AM\nSubject: Re: [example/comments] A question (Issue #1)\n\n",
		"QQ":      "------------------&nbsp;原始邮件&nbsp;------------------\n发件人: \"Ada\" ***@***.***&gt;;\n发送时间:&nbsp;2026年11月2日(星期一) 上午10:00\n\n",
		"163":     "---- 回复的原邮件 ----\n| 发件人 | Ada ***@***.***> |\n| 日期 | 2026年11月02日 10:00 |\n",
	} {
		t.Run(program, func(t *testing.T) {
			p := converse(t, config.Live)
			p.poll(time.Hour)
			p.says("ann", header+"AI · unverified\n\nANSWER-1\nQUESTION-2"+mailFooter+"\n\nQUESTION-3")
			p.wantReplies("ANSWER-1", "ANSWER-2 ANSWER-3")
			cgtest.Lacks(t, p.wantCalls(2)[1].Prompt, "Ada", "unsubscribe")
		})
	}
}

func TestAnAnswerByMailIsOfferedAlone(t *testing.T) {
	p := converse(t, config.Mirror)
	for _, rest := range []string{
		"Med venlig hilsen\nLars Hansen\n\nFra: Ann Smith ***@***.***>\nSendt: 2. november 2026 10:00\nEmne: [example/comments] A question\n\n" + firstQuestion + mailFooter,
		"Skickat från min iPhone\n\n> 2 nov. 2026 kl. 10:00 skrev Ann Smith ***@***.***>:\n> \n> " + firstQuestion,
		"-- \nJan Kowalski\n\npon., 2 lis 2026 o 10:00 Ann Smith ***@***.***>\nnapisał(a):\n\n> " + firstQuestion,
	} {
		p.says(author, "So that the angle is defined.\n\n"+rest)
		if out := p.CG("note", "publish", "1", "--dry-run").Stdout; !strings.HasSuffix(out, ":\n\nSo that the angle is defined.\n") {
			t.Errorf("it offers %q", out)
		}
	}
}

func TestClosingTurnsDownACommandThatHasNotRun(t *testing.T) {
	p := converse(t, config.Shadow)
	p.says("ann", "/publish")
	p.poll(time.Minute)
	p.hub.Close(1)
	p.Edit("cg.toml", `"shadow"`, `"publish"`)
	p.poll(day)
	p.wantNotes(thick)
	cgtest.Contains(t, p.said(1, 1)[0], "closed after it")
}

func TestWithNoModelAThreadIsListedUntilTheMaintainerWrites(t *testing.T) {
	p := converse(t, config.Mirror)
	p.says("bob", "> Why are the vectors\n\n+1, same question")
	p.poll(15 * day)
	cgtest.Contains(t, p.CG("status").Stdout, "unanswered", "ann, bob", "+1, same question")
	s := p.overview().Threads[0]
	if waiting := s.Waiting(); s.Waits != bot.Unanswered || len(waiting) != 2 || waiting[0].Text != firstQuestion || s.Latest().By != "bob" {
		t.Errorf("got %+v", waiting)
	}
	p.says(author, "Because.")
	p.poll(time.Minute)
	p.wantWait(1, "")
}

func TestMarkersOfTheFirstFormatRepeatNoReply(t *testing.T) {
	p := converse(t, config.Live)
	id := p.says("ann", "Or QUESTION-2?")
	p.says(author, fmt.Sprintf("AI · unverified\n\n<!-- cg:reply to=%d -->\n\nBecause.", id))
	p.hub.Advance(time.Minute)
	p.hub.EditComment(1, id, "Or else QUESTION-2?")
	p.wantReplies("Because.")
	p.wantCalls(0)
}

func TestAPromiseIsNotForgottenInAThreadThatAPersonReopened(t *testing.T) {
	p := converse(t, config.Live)
	p.poll(time.Minute)
	p.hub.Close(1)
	p.hub.Reopen(1)
	p.says(author, "I'll look tomorrow")
	p.poll(15 * day)
	p.wantWait(1, bot.Flagged)
}
