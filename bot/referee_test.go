package bot

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

const (
	replyAfter = 20 * time.Minute
	closeAfter = 14 * 24 * time.Hour
	opening    = -1
	promise    = "I will look tomorrow."
	admission  = "You are right."
	dismissal  = "It is right as it stands."
	coAuthor   = "bea"
)

func isAuthor(login string) bool { return login == githubtest.Owner || login == coAuthor }

// The referee sees everything as it happens, and is told what each comment is: a question, an
// answer, a promise or chatter. So it needs no markers, journal or mirror to know what waits.
type referee struct {
	t         *testing.T
	hub       *githubtest.Server
	mode      config.Mode
	byHand    bool      // the maintainer is running a command
	began     time.Time // when they started it
	threads   []*truth
	questions []*question // "Q7" in a comment is questions[7], and "A7" is a reader's answer to it
	branch    []site.NewNote
	answers   map[string][]*truth // the texts that the author published, and the threads that each is for
	fixed     map[string]bool     // the ids of errata
	calls     int
	verdicts  map[string]bool // the verdicts that the model has given since cg last lost its memory
	pushes    int             // how many this poll has made
	mirrored  int             // so many of the threads are in a mirror that cg has saved
	log       []string
}

type question struct {
	name    string
	thread  *truth
	in      int64 // its comment
	edited  bool  // into that comment
	claim   bool  // it says that something is wrong
	at      time.Time
	replies int
	helped  bool // a reader has answered it
	settled bool // the maintainer wrote after it, or a person closed its thread
	excused bool // nothing but local/ could show that it waits, and that was lost or not yet written
}

func (q *question) waits() bool { return q.replies == 0 && !q.helped && !q.settled && !q.excused }

// undated reports whether it was edited into an issue's own text, for which GitHub keeps no time.
func (q *question) undated() bool { return q.edited && q.in == opening }

// position is how a thread stands at some moment.
type position struct {
	flagged  bool
	promised bool  // the maintainer's last comment is a promise
	latest   int64 // comment by a person
	stirred  time.Time
	asked    int         // the number of questions so far, in all threads
	answered []*question // those that an author's own comment answered
}

type truth struct {
	position
	number   int
	author   string
	written  map[int64]string   // who wrote each comment that is no command
	commands map[int64][]string // what cg said to each
	held     bool
	reopened bool // a person reopened it, for all that cg can know
	revived  bool // cg has reopened it
	failures int

	relabelled  bool // a label came off, which moves the issue's time as an edit of its opening would
	mayBeEdited bool // cg has had to read such a thread with no copy of it

	unsure time.Time // when a comment was sent that did not land, with no word of that

	// A flag or an erratum waits for an author's decision. Where only the journal knows of it, it goes with local/.
	flaggedOnGitHub, flaggedInJournal bool
	decisions, decisionsRead          int  // how often an author has closed it, and how often when cg last read the issue
	decided                           bool // an author closed it last, and nothing has been judged in it since

	read    position    // when cg last read the thread's comments
	closing position    // what it had read when it last closed the thread
	fresh   bool        // it has not called the model since it read them
	crossed []*question // they crossed with a closing of cg's

	openingRead int // how many questions had been asked when cg last read the issue, which comes apart from its comments
}

func newReferee(t *testing.T, mode config.Mode) *referee {
	r := &referee{t: t, hub: githubtest.InProcess(t), mode: mode, verdicts: map[string]bool{}, fixed: map[string]bool{}, answers: map[string][]*truth{}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + strings.Join(r.log, "\n"))
		}
	})
	return r
}

func (r *referee) logf(format string, args ...any) {
	r.log = append(r.log, r.hub.Now().Format(time.Stamp)+" "+fmt.Sprintf(format, args...))
}

func (r *referee) foul(t *truth, format string, args ...any) {
	r.logf("#%d FOUL", t.number)
	r.t.Errorf("#%d: %s", t.number, fmt.Sprintf(format, args...))
}

// ask returns a new question, for the caller to write at once.
func (r *referee) ask(t *truth) *question {
	q := &question{name: fmt.Sprint("Q", len(r.questions)), thread: t, at: r.hub.Now()}
	r.questions = append(r.questions, q)
	t.asked = len(r.questions)
	return q
}

func (r *referee) questionsIn(t *truth) []*question {
	return slices.DeleteFunc(slices.Clone(r.questions), func(q *question) bool { return q.thread != t })
}

func (r *referee) open(by, title string) {
	t := &truth{author: by, written: map[int64]string{}, commands: map[int64][]string{}}
	q := r.ask(t)
	t.number, q.in = r.hub.Open(by, title, "Why "+q.name+"?"), opening
	r.threads = append(r.threads, t)
	r.heard(t, opening, by, q.name)
	t.written[opening] = by
}

func (r *referee) say(t *truth, by, body string) int64 {
	id := r.hub.Comment(t.number, by, body)
	t.written[id] = by
	r.heard(t, id, by, body)
	return id
}

func (r *referee) heard(t *truth, id int64, by, body string) {
	r.logf("#%d %s writes %d: %q", t.number, by, id, body)
	t.latest, t.stirred = id, r.hub.Now()
	if !isAuthor(by) || id == opening {
		return
	}
	t.flagged, t.promised = false, strings.Contains(body, promise)
	for _, q := range r.questionsIn(t) {
		// The maintainer's own question may wait on, and so may an edit whose time GitHub does not give.
		q.settled = true
		if t.written[q.in] != by && !q.undated() {
			t.answered = append(slices.Clip(t.answered), q)
		}
	}
}

// knows reports whether cg has a copy of a thread, without which no edit of its opening shows.
func (r *referee) knows(t *truth) bool { return t.number <= r.mirrored }

// edit adds a question to a comment.
func (r *referee) edit(t *truth, id int64) {
	q := r.ask(t)
	q.in, q.edited, q.excused = id, true, !r.knows(t) && id == opening
	r.logf("#%d %s is edited into %d", t.number, q.name, id)
	issue := r.hub.Issue(t.number)
	if id == opening {
		r.hub.Edit(t.number, "And "+q.name+"? "+issue.Body)
		return
	}
	t.stirred = r.hub.Now()
	i := slices.IndexFunc(issue.Comments, func(c githubtest.Comment) bool { return c.ID == id })
	r.hub.EditComment(t.number, id, "And "+q.name+"?\n\n"+issue.Comments[i].Body)
}

func (r *referee) command(t *truth, by, command string, asks bool) {
	body, q := command, &question{}
	if asks {
		q = r.ask(t)
		body += "\n\nWhy " + q.name + "?"
	}
	q.in = r.hub.Comment(t.number, by, body)
	r.logf("#%d %s commands %s in %d", t.number, by, command, q.in)
	if by != "ghost" {
		t.commands[q.in] = []string{fmt.Sprint(command, " ", by == t.author || command == "/publish" && isAuthor(by))}
	}
	if asks {
		r.heard(t, q.in, by, body)
	}
}

func (r *referee) close(t *truth, by string) {
	if r.hub.Issue(t.number).Closed {
		return
	}
	r.logf("#%d is closed by %s", t.number, by)
	r.hub.CloseAs(t.number, by)
	t.decided = isAuthor(by)
	if t.decided {
		t.decide()
	}
	for _, q := range r.questionsIn(t) {
		q.settled = true
	}
}

func (t *truth) decide() {
	t.flagged, t.flaggedOnGitHub, t.flaggedInJournal = false, false, false
	t.decisions++
}

func (t *truth) awaitsDecision() bool { return t.flaggedOnGitHub || t.flaggedInJournal }

// modelFlags notes a flag that has not reached GitHub yet. A closing that crossed with it settles it.
func (t *truth) modelFlags() {
	t.flaggedInJournal = t.flaggedInJournal || t.decisionsRead == t.decisions
}

func (r *referee) reopen(t *truth) {
	if r.hub.Issue(t.number).Closed {
		r.logf("#%d is reopened by a person", t.number)
		r.hub.Reopen(t.number)
		t.reopened = true
	}
}

func (r *referee) unlabel(t *truth) {
	r.hub.Unlabel(t.number, "needs-maintainer")
	t.relabelled, t.mayBeEdited = true, t.mayBeEdited || !r.knows(t)
}

func (r *referee) lost() {
	r.logf("local/ is lost")
	r.mirrored = 0
	clear(r.verdicts)
	for _, q := range r.questions {
		q.excused = q.excused || q.undated() || slices.Contains(q.thread.crossed, q)
	}
	for _, t := range r.threads {
		t.unsure, t.reopened = time.Time{}, t.reopened || t.revived
		t.mayBeEdited, t.flaggedInJournal = t.mayBeEdited || t.relabelled, false
	}
}

// judged notes that the model found nothing open in a thread as it stands, which it is asked once.
func (r *referee) judged(task string, thread compose.Thread) {
	key := fmt.Sprint(task, thread)
	if r.verdicts[key] {
		r.foul(r.threads[thread.Number-1], "the verdict on its %s is asked for again", task)
	}
	r.verdicts[key] = true
}

func (r *referee) called() {
	r.calls++
	for _, t := range r.threads {
		t.fresh = false
	}
}

var (
	issuePath    = regexp.MustCompile(`/issues/(\d+)(/comments|/labels)?`)
	questionName = regexp.MustCompile(`\bQ(\d+)\b`)
	marker       = regexp.MustCompile(`<!-- cg:(\w+)(?: to=(\w+))?(?: event=(\w+))?.*?( needs-maintainer)? -->`)
)

// watch passes a request on, and judges what it changed.
func (r *referee) watch(req *http.Request) (*http.Response, error) {
	m := issuePath.FindStringSubmatch(req.URL.Path)
	if m == nil {
		return r.hub.RoundTrip(req)
	}
	number, _ := strconv.Atoi(m[1])
	t, before := r.threads[number-1], r.hub.Issue(number)
	resp, err := r.hub.RoundTrip(req)
	after := r.hub.Issue(number)
	t.relabelled = t.relabelled || len(after.Labels) < len(before.Labels)
	if req.Method == http.MethodPost && m[2] == "/comments" {
		r.sent(t, len(after.Comments) == len(before.Comments) && (err != nil || resp.StatusCode >= 500))
	}
	switch {
	case req.Method == http.MethodGet:
		if err == nil && resp.StatusCode == http.StatusOK && m[2] != "" {
			t.read, t.fresh = t.position, true
		} else if err == nil && resp.StatusCode == http.StatusOK {
			t.decisionsRead = t.decisions
			t.openingRead = t.asked
		}
	case r.mode == config.Shadow && (m[2] != "/labels" || slices.Contains(after.Labels, "needs-maintainer")):
		r.foul(t, "shadow sent %s %s", req.Method, req.URL.Path)
	case len(after.Comments) > len(before.Comments):
		r.posted(t, after.Comments[len(before.Comments)].Body)
	case req.Method == http.MethodPatch && after.Closed && !before.Closed:
		r.closed(t)
	case req.Method == http.MethodPatch && before.Closed && !after.Closed:
		t.revived = true
	}
	return resp, err
}

func (r *referee) sent(t *truth, unsure bool) {
	if r.hub.Now().Sub(t.unsure) < 5*time.Minute {
		r.foul(t, "a comment is sent while another may still land")
	}
	if unsure {
		t.unsure = r.hub.Now()
	}
}

func (r *referee) closed(t *truth) {
	r.logf("#%d is closed by cg", t.number)
	t.closing, t.decided = t.read, false
	if r.byHand {
		t.decide()
	} else if t.awaitsDecision() {
		r.foul(t, "the bot closed it, and no author had decided on its flag")
	}
	for i, q := range r.questions {
		switch {
		case q.thread != t:
		case i >= t.read.asked, q.edited && q.in == opening && i >= t.openingRead:
			t.crossed, q.excused = append(t.crossed, q), q.excused || !r.knows(t)
		case r.byHand:
			q.settled = true
		case q.waits():
			r.foul(t, "closed while %s waits", q.name)
		}
	}
}

func (r *referee) replied(t *truth, body string) {
	if !questionName.MatchString(body) && !strings.Contains(body, "needs-maintainer") {
		r.foul(t, "%q replies to chatter or to an answer", body)
	}
	for _, name := range questionName.FindAllStringSubmatch(body, -1) {
		i, _ := strconv.Atoi(name[1])
		q := r.questions[i]
		q.replies++
		switch {
		case q.claim && !strings.Contains(body, "needs-maintainer"):
			r.foul(t, "the claim %s is answered, and not flagged", q.name)
		case q.thread != t:
			r.foul(t, "the reply %q is not for this thread", body)
		case q.replies > 1:
			r.foul(t, "%s is answered twice", q.name)
		case r.hub.Now().Sub(q.at) < replyAfter && !q.excused && !q.undated():
			r.foul(t, "%s is answered early", q.name)
		case slices.Contains(t.read.answered, q) && !r.editedLater(q) && (q.in != opening || !t.mayBeEdited):
			r.foul(t, "%s is answered, but did not wait", q.name)
		}
	}
}

// editedLater reports whether an edit has made the comment of a question wait again.
func (r *referee) editedLater(q *question) bool {
	return slices.ContainsFunc(r.questionsIn(q.thread), func(other *question) bool { return other.in == q.in && other.at.After(q.at) })
}

func (r *referee) posted(t *truth, body string) {
	m := marker.FindStringSubmatch(body)
	r.logf("#%d cg posts %q", t.number, body)
	if m == nil { // It is the maintainer's own reply, from the desk.
		r.heard(t, r.hub.Issue(t.number).Comments[len(r.hub.Issue(t.number).Comments)-1].ID, githubtest.Owner, body)
		return
	}
	if m[4] != "" || m[3] == "erratum" {
		t.flaggedOnGitHub, t.decided = true, false
	}
	to, err := strconv.ParseInt(m[2], 10, 64)
	if err != nil {
		to = opening
	}
	if !t.fresh {
		r.foul(t, "posted without reading the thread again")
	}
	switch kind := m[1] + " " + m[3]; kind {
	case "reply ", "notice referred":
		r.replied(t, body)
	case "notice fixed":
	case "notice answered", "notice erratum":
		for _, q := range r.questionsIn(t) {
			q.settled = q.settled || q.in <= to && !q.at.After(r.began)
		}
		t.flagged = false
	case "notice quiet":
		if r.hub.Now().Sub(t.closing.stirred) < closeAfter || t.closing.flagged || t.closing.promised {
			r.foul(t, "closed as quiet, with %+v", t.closing)
		}
	default:
		if t.commands[to] == nil || m[1] == "summary" && !strings.Contains(body, "Summary of "+t.author+".") {
			r.foul(t, "%q answers no command of this thread", body)
		}
		t.commands[to] = append(t.commands[to], kind)
		if kind == "notice published" && t.held {
			t.flagged = false
		}
		t.held = kind == "notice held" || t.held && kind != "notice published"
	}
	t.flagged = t.flagged || m[4] != ""
}

// pushed adds notes to the branch, each ID once.
func (r *referee) pushed(a site.Amendment) map[string]string {
	if !a.DryRun {
		r.pushes++
	}
	if !r.byHand && (r.pushes > 1 || r.mode != config.Publish) {
		r.t.Errorf("push %d of a poll in mode %s", r.pushes, r.mode)
	}
	for _, id := range a.Fixed {
		r.fixed[id] = true
	}
	added := map[string]string{}
	for _, note := range a.Add {
		there := slices.ContainsFunc(r.branch, func(n site.NewNote) bool { return n.ID == note.ID })
		added[note.ID] = "https://example.org/a.html"
		if there || a.DryRun {
			continue
		}
		r.logf("#%d gets the note %s", note.Issue, note.ID)
		r.branch = append(r.branch, note)
		isOwn := r.answers[note.Text] != nil || slices.Contains([]string{promise, admission, dismissal}, note.Text)
		if note.Kind != notes.Reader && (!isAuthor(note.By) || !isOwn) {
			r.foul(r.threads[note.Issue-1], "%q is published in an author's voice, by %s", note.Text, note.By)
		}
		if t := r.threads[note.Issue-1]; note.Kind == notes.Reader && (note.Text != fmt.Sprintf("Note from #%d.", t.number) || t.read.flagged && !r.byHand) {
			r.foul(t, "published %q, with %+v", note.Text, t.read)
		}
	}
	return added
}

var fairAnswers = regexp.MustCompile(`^(/\w+ \w+,notice refused|/summary true,summary |/publish true(,notice held|,notice published|,notice held,notice published))$`)

// judgeRest judges a thread that has long been quiet: it is closed, or listed for the maintainer.
// One that a person reopened is theirs to close.
func (r *referee) judgeRest(t *truth, listed bool) {
	switch open := !r.hub.Issue(t.number).Closed; {
	case !open, listed:
	case t.promised:
		r.foul(t, "its promise is not listed")
	case !t.reopened:
		r.foul(t, "it stays open, and waits for nobody")
	}
}

// judgeFlag checks that a claimed error is listed until an author has decided on it, and no longer.
func (r *referee) judgeFlag(t *truth, s ThreadState) {
	if t.awaitsDecision() && !s.ToSettle {
		r.foul(t, "it was flagged, no author has decided, and it is not to settle")
	}
	if t.decided && s.Closed && (s.ToSettle || s.Waits == Flagged) {
		r.foul(t, "an author has closed it, and it is still listed")
	}
}

// verdict judges the end, when the bot has had all the time it wants.
func (r *referee) verdict(o *Overview) {
	for text := range r.answers {
		if n := len(slices.DeleteFunc(slices.Clone(r.branch), func(n site.NewNote) bool { return n.Text != text })); n != 1 {
			r.t.Errorf("%q is published %d times", text, n)
		}
	}
	for _, t := range r.threads {
		r.judgeFlag(t, o.Threads[t.number-1])
	}
	for _, q := range r.questions {
		s := o.Threads[q.thread.number-1]
		listed := slices.ContainsFunc(s.Waiting(), func(said Said) bool { return strings.Contains(said.Text, q.name+"?") })
		leftToMaintainer := listed && (r.mode == config.Shadow || q.thread.failures >= 3)
		if q.waits() && !leftToMaintainer {
			r.foul(q.thread, "%s was never answered, and is listed: %t", q.name, listed)
		}
	}
	if r.mode == config.Shadow {
		return
	}
	for _, t := range r.threads {
		r.judgeRest(t, o.Threads[t.number-1].Waits != "" || o.Threads[t.number-1].ToSettle)
		for id, said := range t.commands {
			if !fairAnswers.MatchString(strings.Join(said, ",")) {
				r.foul(t, "the command %d got %q", id, said)
			}
		}
		// Each note is announced once, and a fixed erratum once more. Each announcement has its note.
		var announced, published []string
		for _, c := range r.hub.Issue(t.number).Comments {
			if _, rest, ok := strings.Cut(c.Body, " note="); ok && strings.HasPrefix(c.Body, "<!--") {
				announced = append(announced, strings.Fields(rest)[0])
			}
		}
		for _, note := range r.branch {
			if note.Issue != t.number && !slices.Contains(r.answers[note.Text], t) {
				continue
			}
			published = append(published, note.ID)
			if r.fixed[note.ID] {
				published = append(published, note.ID)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(announced)), slices.Sorted(slices.Values(published))) {
			r.foul(t, "the notes are %v, and the notices are of %v", published, announced)
		}
	}
}
