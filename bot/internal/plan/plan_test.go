package plan

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// Each row is a rule: what happened in a thread, and what the bot then does. The story's
// words are explained at tell. Comments are numbered from 1, the opening included, and
// "reply 3" answers the third.
var table = []struct {
	rule  string
	mode  config.Mode
	story string
	want  string
}{
	{"a thread gets its block's label", config.Mirror, "ann, no label", "label"},
	{"even one from before since", config.Live, "ann, no label, before since, 20m", "label"},
	{"a label that a person removed stays off", config.Mirror, "ann, label removed", ""},
	{"a thread without a block has no label, and gets its reply", config.Live, "ann, no block, 20m", "reply 1"},
	{"mirror does nothing else", config.Mirror, "ann, ann /summary, 15d", ""},
	{"a locked thread is left alone", config.Live, "ann, locked, 20m", ""},
	{"so is one that is not fully read", config.Live, "ann, no label, incomplete, 20m", ""},

	{"a turn is not due for 20 minutes", config.Live, "ann, 19m59s", ""},
	{"and then it is", config.Live, "ann, 20m", "reply 1"},
	{"consecutive comments are one turn, timed from the last", config.Live, "ann, 15m, ann, 15m", ""},
	{"and get one reply", config.Live, "ann, 15m, ann, 20m", "reply 2"},
	{"another reader's comment settles nothing", config.Live, "ann, bob, 1h", "reply 2"},
	{"all that waits gets one reply", config.Live, "ann, bob, ann, 1h", "reply 3"},
	{"which covers it", config.Live, "ann, bob, ann, 1h, cg reply 3, 1h", ""},
	{"as does a marker of the first format", config.Live, "ann, bob, ann, 1h, old reply 3, journal lost, 1h", ""},
	{"and its journal", config.Live, "ann, bob, old no reply 2, 1h", ""},
	{"what follows an answer waits again", config.Live, "ann, author, ann, 1h", "reply 3"},
	{"whoever writes it", config.Live, "ann, 20m, cg reply 1, bob, 20m", "reply 3"},
	{"the maintainer's comment is an answer", config.Live, "ann, author, 1h", ""},
	{"and never waits in another's thread", config.Live, "ann, bob, author, 1h", ""},
	{"in their own thread it does", config.Live, "author, 20m", "reply 1"},
	{"unless it follows a reader's", config.Live, "author, bob, author, author, 20m", ""},
	{"another bot neither answers nor asks", config.Live, "ann, app, 20m", "reply 1"},
	{"a command is no turn, and splits none", config.Live, "ann, bob /summary, cg refused 2, ann, 20m", "reply 4"},
	{"a deleted account's question is answered", config.Live, "ghost, 20m", "reply 1"},
	{"closing settles the turns before it", config.Live, "ann, close, summarised, 1h", ""},
	{"also once the thread is reopened", config.Live, "ann, close, summarised, reopen, 1h", ""},
	{"a turn that needs no reply is remembered", config.Live, "ann, no reply 1, 1h", ""},
	{"so the next person is asking, not answering", config.Live, "ann, no reply 1, bob, 1h", "reply 2"},

	{"text under a command is a comment", config.Publish, "ann, author, ann /publish asks, cg published 3, 20m", "reply 3"},
	{"whose reply does not use up the command", config.Publish, "ann, author, ann /publish asks, 20m, cg reply 3", "publish 3"},
	{"an edit waits again, timed from the edit", config.Live, "ann, 20m, cg reply 1, 1h, edit 1, 19m", ""},
	{"and is answered", config.Live, "ann, 20m, cg reply 1, 1h, edit 1, 20m", "reply 1"},
	{"once", config.Live, "ann, 20m, cg reply 1, 1h, edit 1, 20m, cg reply 1, journal lost, mirror lost, 1h", ""},
	{"the marker shows an edit that the mirror missed", config.Live, "ann, 20m, cg reply 1, 1h, edit 1, journal lost, mirror lost, 1h", "reply 1"},
	{"an edit waits after a reply of the first format", config.Live, "ann, 20m, old reply 1, 1h, edit 1, 20m", "reply 1"},
	{"unless it may be from before the upgrade", config.Live, "ann, ann, 20m, old reply 2, 1h, edit 2, mirror lost, 20m", ""},
	{"and after the maintainer's answer", config.Live, "ann, ann, author, 1h, edit 2, mirror lost, 20m", "reply 2"},
	{"and after a closing", config.Live, "ann, close, summarised, 1h, edit 1, 20m", "reply 1"},
	{"the maintainer's comment settles an edit before it", config.Live, "ann, edit 1, 1m, author, 1h", ""},
	{"and so does a closing", config.Live, "ann, edit 1, 1m, close, summarised, reopen, 1h", ""},
	{"an edit that needs no reply is remembered", config.Live, "ann, 20m, cg reply 1, edit 1, no reply 1, 1h", ""},
	{"an error that an edit claims is not answered by what came before", config.Live, "ann, author, 1m, edit 1, 20m, cg flags 1, 15d", ""},
	{"a reply that the maintainer declined is not written again", config.Live, "ann, 20m, declined", ""},
	{"until the thread moves on", config.Live, "ann, 20m, declined, bob, 20m", "reply 2"},

	{"a turn is answered once", config.Live, "ann, 20m, cg reply 1, 1h", ""},
	{"also without the journal", config.Live, "ann, 20m, cg reply 1, journal lost, 1h", ""},
	{"the marker says what is answered, not the position", config.Live, "ann, 20m, ann, cg reply 1, 20m", "reply 2"},
	{"a comment that crossed with the reply waits", config.Live, "ann, 20m, bob, cg reply 1, 1h", "reply 2"},
	{"deleting the comment that was answered revives no other", config.Live, "ann, ann, 20m, cg reply 2, delete 2, 1h", ""},
	{"a reply that a person deleted is not posted again", config.Live, "ann, 20m, cg reply 1, delete 2, 1h", ""},
	{"shadow only drafts", config.Shadow, "ann, ann /summary, 20m", "draft 1"},
	{"once", config.Shadow, "ann, 20m, drafted 1", ""},
	{"unless the thread has moved on", config.Shadow, "ann, 20m, drafted 1, edit 1, 20m", "draft 1"},
	{"shadow closes nothing", config.Shadow, "ann, author, 15d", ""},
	{"two failures are tried again", config.Live, "ann, 20m, fails 1, fails 1", "reply 1"},
	{"the third goes to the maintainer", config.Live, "ann, 20m, fails 1, fails 1, fails 1", "flag 1"},

	{"a quiet thread is closed after 14 days", config.Live, "ann, cg reply 1, 14d", "review 2, close"},
	{"the model is asked once whether anything in it is open", config.Live, "ann, cg reply 1, 14d, reviewed", "close"},
	{"and again if more was said", config.Live, "ann, cg reply 1, 14d, reviewed, author, 14d", "review 3, close"},
	{"an edit is a stir", config.Live, "ann, cg reply 1, 13d, edit 1, no reply 1, 1d", ""},
	{"and not before", config.Live, "ann, 1d, cg reply 1, 13d", ""},
	{"another bot does not keep it open", config.Live, "ann, author, 13d, app, 1d", "review 3, close"},
	{"an unanswered thread stays open", config.Live, "ann, 15d", "reply 1"},
	{"a flagged thread stays open", config.Live, "ann, cg flags 1, 15d", ""},
	{"also if a reader takes the label off, which is not put back", config.Live, "ann, cg flags 1, unflag, journal lost, 15d", ""},
	{"or if another reader answers", config.Live, "ann, cg flags 1, bob, cg reply 3, 15d", ""},
	{"or if it was a person who flagged it", config.Live, "ann, author, flag, 15d", ""},
	{"the maintainer's reply ends the wait", config.Live, "ann, cg flags 1, author", "unflag"},
	{"but the thread is never closed for silence", config.Live, "ann, cg flags 1, author, unflag, journal lost, 30d", ""},
	{"nor is one with an erratum", config.Live, "ann, cg erratum 1, journal lost, 30d", ""},
	{"an author's closing ends the wait too", config.Live, "ann, cg flags 1, bea closes, summarised", "unflag"},
	{"and a reader's does not", config.Live, "ann, cg flags 1, close, summarised", ""},
	{"a settled thread that came back to life can go quiet", config.Live, "ann, cg flags 1, author closes, unflag, 1m, ann, reopen, no reply 3, 14d", "review 3, close"},
	{"and so does their note", config.Live, "ann, cg flags 1, cg answered 2", "unflag"},
	{"a person's flag is theirs to take off", config.Live, "ann, flag, author", ""},
	{"a closing that was cut short is finished", config.Live, "ann, author, 14d, cg closes, summarised", "say-closed"},
	{"a later comment reopens", config.Live, "ann, author, 14d, cg closes, cg quiet, summarised, ann", "reopen"},
	{"and is answered", config.Live, "ann, author, 14d, cg closes, cg quiet, summarised, 1h, ann, 20m", "reopen, reply 4"},
	{"so is one that slipped in as cg closed", config.Live, "ann, author, 14d, cg closes after ann, summarised, 20m", "reopen, reply 3"},
	{"cg's own notice reopens nothing", config.Live, "ann, author, 14d, cg closes, 1s, cg quiet, journal lost, summarised", ""},
	{"nor does the maintainer's parting word", config.Live, "ann, close, summarised, 1m, author", ""},
	{"another reader's comment reopens too", config.Live, "ann, close, summarised, 1m, bob, 20m", "reopen, reply 2"},
	{"a person's closing after that stands", config.Live, "ann, close, 1m, ann, reopen, 1m, close, summarised, 1h", ""},
	{"a person's reopening stands", config.Live, "ann, author, 14d, reviewed, cg closes, cg quiet, reopen, 30d", ""},
	{"even one that was never seen closed", config.Live, "ann, author, close, reopen, journal lost, 30d", "review 2"},
	{"a thread that came back to life can go quiet again", config.Live, "ann, author, 14d, cg closes, cg quiet, ann, reopen, cg reply 4, 14d", "review 5, close"},

	{"commands run at once", config.Publish, "ann, author, ann /publish", "publish 3"},
	{"after the reply that is due", config.Publish, "ann, 20m, ann /publish", "reply 1, publish 2"},
	{"only from the thread's author", config.Publish, "ann, author, bob /publish, author /summary", "refuse 3, refuse 4"},
	{"only unedited", config.Publish, "ann, author, ann /publish, edit 3", "refuse 3"},
	{"never from a deleted account", config.Publish, "ghost, author, ghost /publish", ""},
	{"a refusal is given once", config.Publish, "ann, author, bob /publish, cg refused 3, journal lost", ""},
	{"live publishes nothing", config.Live, "ann, author, ann /publish", "refuse 3"},
	{"a note needs a block", config.Publish, "ann, no block, bob, ann /publish", "refuse 3"},
	{"asking twice gives one note", config.Publish, "ann, author, ann /publish, ann /publish", "publish 3"},
	{"and one refusal", config.Publish, "ann, author, ann /publish, ann /publish, cg published 3", "refuse 4"},
	{"a conversation that went on can give another", config.Publish, "ann, author, ann /publish, cg published 3, ann, bob, ann /publish", "publish 7"},
	{"on a flagged thread the note is held", config.Publish, "ann, cg flags 1, ann /publish", "hold 3"},
	{"and also once the error is admitted", config.Publish, "ann, cg flags 1, author, unflag, ann /publish", "hold 4"},
	{"closing it is no way round that", config.Publish, "ann, cg flags 1, close, summarised, 1m, ann /publish", "hold 3"},
	{"a held note keeps its thread open, and only send releases it", config.Publish, "ann, author, ann /publish, noted 3, cg held 3, author, 15d", ""},
	{"one whose text was lost is drafted again", config.Publish, "ann, author, ann /publish, noted 3, cg held 3, journal lost", "redraft 3"},
	{"also if its reader closed the thread with the command", config.Publish, "ann, author, ann /publish, close, summarised, cg held 3", "redraft 3"},
	{"closing the thread later turns it down", config.Publish, "ann, author, ann /publish, cg held 3, close, summarised", ""},
	{"and so does a refusal", config.Publish, "ann, author, ann /publish, cg held 3, cg refused 3", ""},
	{"a closing turns down a command that has not run", config.Publish, "ann, author, ann /publish, 1m, close, summarised", "refuse 3"},
	{"for good", config.Publish, "ann, author, ann /publish, 1m, close, summarised, reopen", "refuse 3"},
	{"a note that left its thread open closes it once nothing waits", config.Publish, "ann, bob, ann /publish, cg published 3, no reply 2", "conclude"},
	{"but not after a reply", config.Publish, "ann, bob, ann /publish, cg published 3, cg reply 2", ""},
	{"a command that keeps failing is refused", config.Publish, "ann, author, ann /publish, fails 3, fails 3, fails 3", "flag 3, refuse 3"},

	{"a co-author's comment is an answer", config.Live, "ann, bea, 1h", ""},
	{"also once they are off the list", config.Live, "ann, gone, 1h", ""},
	{"it ends the wait of a flag", config.Live, "ann, cg flags 1, bea", "unflag"},
	{"their parting word reopens nothing", config.Live, "ann, close, summarised, 1m, bea", ""},
	{"in their own thread they ask", config.Live, "bea, 20m", "reply 1"},
	{"and the maintainer answers", config.Live, "bea, author, 20m", ""},
	{"their /publish works in anyone's thread", config.Publish, "ann, bea, bea /publish", "publish 3"},
	{"as does the maintainer's", config.Publish, "ann, author, author /publish", "publish 3"},
	{"also with the answer under it", config.Publish, "ann, bea /publish asks", "publish 2"},
	{"below the mode publish it is held", config.Live, "ann, bea, bea /publish", "hold 3"},
	{"and no model drafts it again", config.Publish, "ann, bea, bea /publish, cg held 3, journal lost", ""},
	{"it needs words of their own", config.Publish, "ann, author, bea /publish", "refuse 3"},
	{"which in their own thread stand under it", config.Publish, "bea, author, bea, bea /publish", "refuse 4"},
	{"that nobody has edited", config.Publish, "ann, bea, edit 2, bea /publish", "refuse 3"},
	{"and a place on the list", config.Publish, "ann, gone, gone /publish", "refuse 3"},
	{"it waits its turn behind a reader's", config.Publish, "ann, bea, ann /publish, bea /publish", "publish 3"},
	{"their /summary is a stranger's", config.Live, "ann, bea, bea /summary", "refuse 3"},

	{"/summary makes a summary first if there is none", config.Live, "ann, ann /summary", "summarise ann, send-summary 2"},
	{"it works in a closed thread, which stays closed", config.Live, "ann, close, summarised, 1m, ann /summary", "send-summary 2"},
	{"a forgotten reader has none", config.Live, "ann, forgotten, close, 1m, ann /summary", "refuse 2"},
	{"closing rebuilds the summary", config.Shadow, "ann, close", "summarise ann"},
	{"each time", config.Shadow, "ann, close, summarised, reopen, close", "summarise ann"},
	{"not of a deleted account", config.Shadow, "ghost, close", ""},
	{"not for a thread from before since", config.Shadow, "ann, before since, close", ""},
	{"an old one that was lost waits", config.Live, "ann, close, summarised, 30d, journal lost", ""},
	{"until a reply needs it", config.Live, "ann, close, summarised, 30d, journal lost, ann, 20m", "summarise ann, reopen, reply 2"},
}

func TestRules(t *testing.T) {
	for _, row := range table {
		s := newStory(t, row.mode)
		for event := range strings.SplitSeq(row.story, ", ") {
			s.tell(event)
		}
		if got := s.plan(); got != row.want {
			t.Errorf("%s\n\tin mode %s, after: %s\n\tgot  %q\n\twant %q", row.rule, row.mode, row.story, got, row.want)
		}
	}
}

func TestWhatIsToSettle(t *testing.T) {
	for story, want := range map[string]bool{
		"ann, author": false,
		"ann, cg flags 1, author, unflag, ann, author, journal lost": true,
		"ann, flag, author, unflag":                                  true,
		"ann, fails 1, fails 1, fails 1, author":                     true,
		"ann, cg erratum 1":                                          true,
		"ann, cg flags 1, unflag, close":                             true,
		"ann, cg flags 1, author, cg closes, cg quiet, journal lost": true,
		"ann, cg flags 1, author closes":                             false,
		"ann, cg flags 1, bea closes, journal lost":                  false,
		"ann, flag, author closes, journal lost":                     false,
		"ann, cg flags 1, author closes, reopen":                     false,
		"ann, author closes, 1m, flag":                               true,
		"ann, author closes, 1m, ann, reopen, cg flags 2":            true,
		"ann, author closes, 1m, edit 1, cg flags 1, journal lost":   true,
	} {
		s := newStory(t, config.Live)
		for event := range strings.SplitSeq(story, ", ") {
			s.tell(event)
		}
		if got := Read(&s.thread, s.Journal.Threads[1]).ToSettle != nil; got != want {
			t.Errorf("after %q it is to settle: %t", story, got)
		}
	}
}
