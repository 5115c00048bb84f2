package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// newAnswered is newNoted with a public branch and a thread, in which the bot and then the author have answered.
func newAnswered(t *testing.T) noted {
	f, hub, model := newNoted(t), githubtest.New(t), claudetest.New(t)
	f.Env = append(f.Env, "GH_TOKEN="+githubtest.Token)
	f.Git("init", "--quiet", "--bare", "public.git")
	f.Write("cg.toml", f.Read("cg.toml")+fmt.Sprintf("api_url = %q\n[public]\nurl = 'https://example.org/cg/'\ngit = 'public.git'\n"+
		"[bot]\nmode = 'live'\nsince = 2026-01-01T00:00:00Z\nclaude = %q\n", hub.URL, model.Path))
	f.CG("site", "deploy")
	hub.Open("ann", "[w/one] Why?", "Why is that so?")
	model.Queue(claudetest.Reply("The bot's words on $n$ leaves."))
	hub.Advance(time.Hour)
	f.CG("bot", "poll")
	hub.Comment(1, githubtest.Owner, "Private words.")
	return f
}

// atTerminal runs cg, and answers each of its questions. An answer is given what was printed since the last.
func (f noted) atTerminal(args []string, answers ...func(printed string) string) error {
	f.T.Helper()
	keyboard, terminal, err := pty.Open()
	cgtest.Must(f.T, err)
	defer keyboard.Close()
	defer terminal.Close()
	cmd := f.Command(args...)
	cmd.Stdin = terminal
	stderr, err := cmd.StderrPipe()
	cgtest.Must(f.T, err)
	cgtest.Must(f.T, cmd.Start())
	screen := bufio.NewReader(stderr)
	for _, answer := range answers {
		printed, err := screen.ReadString(']')
		if err != nil || !strings.HasSuffix(printed, "[y/N]") {
			f.T.Fatalf("it did not ask: %s", printed)
		}
		_, err = fmt.Fprintln(keyboard, answer(printed))
		cgtest.Must(f.T, err)
	}
	_, _ = io.Copy(io.Discard, screen)
	return cmd.Wait()
}

func TestAnEditorThatReturnsAtOnceSavesNothingUnread(t *testing.T) {
	t.Parallel()
	for command, c := range map[string]struct{ argument, offered string }{
		"publish": {"1", "Private words."}, "add": {"w/one", "empty so far"}, "edit": {"", "An old hint."},
	} {
		t.Run(command, func(t *testing.T) {
			f := newAnswered(t)
			var before []string
			if command == "edit" {
				f.CG("note", "add", "w/one", "--text", c.offered)
				c.argument, before = f.list()[0].ID, []string{"w/one||An old hint.|"}
			}
			args := []string{"note", command, c.argument}
			f.editor(`printf %s "$1" >opened`)
			cgtest.Contains(t, f.Exits(1, args...).Stderr, c.offered, "--yes", "code --wait")

			no := func(printed string) string { cgtest.Contains(t, printed, c.offered); return "" }
			if f.atTerminal(args, no) == nil {
				t.Error("it went on without a yes")
			}
			f.want(before...)

			// A yes holds only for the text that was shown.
			saveLate := func(string) string {
				f.Write(strings.TrimPrefix(f.Read("opened"), f.Dir+"/"), "Saved late.")
				return "y"
			}
			yes := func(printed string) string { cgtest.Contains(t, printed, "Saved late."); return "y" }
			cgtest.Must(t, f.atTerminal(args, saveLate, yes))
			f.want("w/one||Saved late.|")
		})
	}
}

func TestEndorsingTheBotsReply(t *testing.T) {
	f := newAnswered(t)
	args := []string{"note", "publish", "1", "--from-reply", "--question", "Why a leaf?"}
	refusal := f.Exits(1, args...).Stderr
	cgtest.Contains(t, refusal, "Why a leaf?", "The bot's words", "--yes")
	cgtest.Lacks(t, refusal, "Private words", "unverified")
	f.want()

	f.CG(append(args, "--yes")...)
	cgtest.Contains(t, f.CG(append(args, "--yes")...).Stdout, "already", "cg note edit 1")
	cgtest.Contains(t, f.Exits(1, "note", "publish", "1", "--text", "Other words.").Stderr, "has a note already", "cg note edit 1")
	f.want("w/one|Why a leaf?|The bot's words on $n$ leaves.|")
	cgtest.Contains(t, f.Git("-C", "public.git", "show", "gh-pages:notes.json"), "Why a leaf?", `"answer"`)
}

func TestAnEditUndoesNoChangeThatWasMadeWhileItsEditorWasOpen(t *testing.T) {
	f := newNoted(t)
	f.CG("note", "add", "w/one", "--text", "The first text.")
	id := f.list()[0].ID
	meanwhile := func(flags string) {
		f.editor(fmt.Sprintf(`'%s' note edit %s %s; printf %%s "$1" >opened; echo 'From the editor.' >"$1"`, f.Command().Path, id, flags))
	}
	meanwhile("--text 'From elsewhere.'")
	cgtest.Contains(t, f.Exits(1, "note", "edit", id).Stderr, "changed while you were editing", "--file local/drafts/note-")
	f.want("w/one||From elsewhere.|")
	cgtest.Contains(t, f.Read(strings.TrimPrefix(f.Read("opened"), f.Dir+"/")), "From the editor.")

	meanwhile("--question 'Why?'")
	f.CG("note", "edit", id)
	f.want("w/one|Why?|From the editor.|")
}
