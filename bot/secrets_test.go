package bot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// TestSimulationOfSecrets plants a word of its own in every block, draft, hidden solution, note and
// comment, runs a random history, and follows where each word gets to. Git, the pages, the prompts
// and local/ are the real ones. CG_SOAK_SEEDS sets the number of seeds, and
// -run TestSimulationOfSecrets/N$ repeats one.
func TestSimulationOfSecrets(t *testing.T) {
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("CG_SOAK_SEEDS"), "8"))
	cgtest.Must(t, err)
	browser, _ := exec.LookPath("chromium")
	for _, entry := range cgtest.Environment(t) {
		name, value, _ := strings.Cut(entry, "=")
		if name != "TMPDIR" {
			t.Setenv(name, value)
		}
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			newHistory(t, seed, browser).run()
		})
	}
}

// A lemma is a block of the simulated site. It has a new word after each edit.
type lemma struct{ id, word, cites string }

// pagesModel is the blocks of each page, by path.
type pagesModel map[string][]lemma

func (m pagesModel) clone() pagesModel {
	clone := pagesModel{}
	for name, lemmas := range m {
		clone[name] = slices.Clone(lemmas)
	}
	return clone
}

// find returns the page of a lemma, or "".
func (m pagesModel) find(id string) (page string) {
	for name, lemmas := range m {
		if slices.ContainsFunc(lemmas, func(l lemma) bool { return l.id == id }) {
			return name
		}
	}
	return ""
}

// An inquiry is a thread that a reader opened on a published lemma.
type inquiry struct {
	number   int
	id, word string
	answered bool
}

// A history is one seed's author, readers and laptop. It knows what is published without asking cg.
type history struct {
	*rand.Rand
	t                     *testing.T
	project, site, branch *cgtest.Folder
	cfg                   *config.Config
	outside               outside
	hub                   *githubtest.Server
	model                 *modeltest.StandIn
	browser               string // "" if there is none
	fetches               bool   // The settings have site.git.

	working, published pagesModel
	solution, heldBack string            // the words of the hidden solution, and of what the drawn page will show one day
	owner              map[string]string // by word, the id of the lemma that has had it or whose note has it
	public             map[string]bool   // the words that have been published, and the ids
	pushed             map[string]bool   // the words that the branch has had
	damaged            bool              // The working pages are not as working has them.
	onOtherBranch      bool
	questions          []*inquiry
	words, calls       int
	head               string
}

const (
	drawnPage = "drawn.html"
	exercise  = "exr-sum"
)

var plantedWord = regexp.MustCompile(`zq[a-z]{3}qz`)

func newHistory(t *testing.T, seed int, browser string) *history {
	top := &cgtest.Folder{T: t, Dir: cgtest.TempDir(t), Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_NOSYSTEM=1"}}
	h := &history{
		Rand: rand.New(rand.NewPCG(uint64(seed), 1)), t: t, project: top.In("project"), site: top.In("site"), branch: top.In("public.git"),
		hub: githubtest.InProcess(t), model: modeltest.New(t), fetches: seed%2 == 1, outside: realOutside,
		working: pagesModel{}, owner: map[string]string{}, public: map[string]bool{}, pushed: map[string]bool{},
	}
	h.outside.notify = func(context.Context, string, string) {}
	h.outside.connect = func(_ context.Context, cfg *config.Config) (*github.Client, error) {
		return github.New(cfg, githubtest.Token, h.hub)
	}
	h.model.Serve("GET /props", `{"default_generation_settings":{"n_ctx":100000}}`)
	h.model.Queue(slices.Repeat([]modeltest.Answer{{Text: `{"reply":"A reply.","labels":[],"note":"A note.","summary":null}`}}, 200)...)
	h.branch.Git("init", "--bare", "--template=")
	h.site.Git("init", "--template=")
	h.site.Write(".gitignore", "drafts/\n")
	names := []string{"a.html", "b.html", "c/index.html", "drafts/" + h.plant("") + ".html"}
	// A seed with a real browser costs as much as thirty others, so most drawn pages find none.
	if seed%249 == 7 {
		h.browser = browser
	}
	if h.browser != "" || seed%5 == 0 {
		names = append(names, drawnPage)
	}
	for _, name := range names {
		h.working[name] = []lemma{h.newLemma(), h.newLemma()}
	}
	h.solution, h.heldBack = h.plant(""), h.plant("")
	h.configure(seed)
	return h
}

func (h *history) configure(seed int) {
	var fetched string
	if h.fetches {
		fetched = "git = \"../site\"\nbranch = \"published\""
	}
	h.project.Write("cg.toml", fmt.Sprintf(`[site]
root = "../site"
url = "https://example.org/"
browser = "./browser"
%s
[[workspace]]
name = "w"
dir = "."
render = [%q]
[comments]
repo = %q
api_url = %q
[public]
git = "../public.git"
[bot]
mode = "publish"
refresh = %t
since = %s
server = %q
model = %q
calls_per_poll = 50
calls_per_reader = 200
forget = ["ann"]
`, fetched, drawnPage, githubtest.Repo, h.hub.URL, seed%3 > 0, githubtest.Start.Format(time.RFC3339), h.model.Address, modeltest.Name))
	h.loadSettings()
	h.mendBrowser()
}

func (h *history) loadSettings() {
	var err error
	h.cfg, err = config.Load(h.project.Path("cg.toml"))
	cgtest.Must(h.t, err)
}

// excludeDrafts does what a deploy's warning advises.
func (h *history) excludeDrafts() {
	if h.cfg.Workspaces[0].Exclude == nil {
		h.log("exclude the drafts")
		h.project.Edit("cg.toml", "[comments]", fmt.Sprintf("exclude = [%q]\n[comments]", oneOf(h, []string{"drafts/**", "./Drafts/**"})))
		h.loadSettings()
	}
}

// move takes a lemma to another page: out of a draft, or into one.
func (h *history) move() {
	from, i := h.someLemma(h.working)
	to, _ := h.someLemma(h.working)
	if len(h.working[from]) > 1 {
		l := h.working[from][i]
		h.log("move", l, "from", from, "to", to)
		h.working[from] = slices.Delete(h.working[from], i, i+1)
		h.working[to] = append(h.working[to], l)
		h.generate()
	}
}

// moveNote confirms a deployed note under another lemma, which may be in a draft.
func (h *history) moveNote() {
	data, _ := os.ReadFile(h.project.Path("gh-pages/notes.json"))
	list, _ := notes.Parse("notes.json", data)
	page, i := h.someLemma(h.working)
	for _, n := range list {
		word := plantedWord.FindString(n.Text)
		if h.pushed[word] {
			_, err := site.ConfirmNote(h.t.Context(), h.cfg, n.ID, "w/"+h.working[page][i].id)
			h.log("move the note", word, "to", h.working[page][i].id, err)
			return
		}
	}
}

// plant returns a new word, which belongs to a lemma or else is never to be published.
func (h *history) plant(id string) string {
	h.words++
	word := fmt.Sprintf("zq%c%c%cqz", 'a'+h.words/676, 'a'+h.words/26%26, 'a'+h.words%26)
	h.owner[word] = id
	return word
}

func (h *history) newLemma() lemma {
	id := "lem-" + h.plant("")
	h.owner[strings.TrimPrefix(id, "lem-")] = id
	return lemma{id: id, word: h.plant(id)}
}

func oneOf[T any](h *history, list []T) T { return list[h.IntN(len(list))] }

// someLemma returns a page that has a lemma, and the lemma's position.
func (h *history) someLemma(m pagesModel) (page string, i int) {
	page = oneOf(h, slices.Sorted(maps.Keys(m)))
	return page, h.IntN(len(m[page]))
}

func (h *history) run() {
	h.generate()
	h.addNote()
	h.publish()
	h.ask()
	steps := []func(){
		h.edit, h.edit, h.add, h.withdraw, h.cite, h.generate, h.build, h.damage, h.switchBranch, h.loseFolder, h.breakBrowser,
		h.ask, h.ask, h.command, h.command, h.poll, h.poll, h.addNote, h.addNote, h.confirm, h.deploy, h.publish, h.publish,
		h.excludeDrafts, h.move, h.moveNote, h.addNote,
	}
	for range 16 {
		h.checkBranch()
		oneOf(h, steps)()
	}
	h.checkBranch()
	if !slices.ContainsFunc(h.questions, func(q *inquiry) bool { return !q.answered }) {
		return
	}
	h.mendBrowser()
	h.publish()
	h.poll()
	h.checkBranch()
	for _, q := range h.questions {
		if page := h.published.find(q.id); !q.answered && page != "" && (h.working[drawnPage] == nil || h.browser != "") {
			h.t.Errorf("#%d on %s is not answered, though the site is whole", q.number, q.id)
		}
	}
}

// generate writes every page again, on the branch that has them.
func (h *history) generate() {
	if h.onOtherBranch {
		h.site.Git("switch", "--force", "main")
	}
	h.damaged, h.onOtherBranch = false, false
	for name, lemmas := range h.working {
		var body strings.Builder
		for _, l := range lemmas {
			name := strings.TrimPrefix(l.id, "lem-")
			fmt.Fprintf(&body, `<div class="lemma" id=%q><b>Lemma (%s).</b> \(\newcommand{\%[2]s}{%s}\)`, l.id, name, l.word)
			fmt.Fprintf(&body, `Each of the sets \(\%s\) that were named in the last part is finite, and so is the %s`, name, l.word)
			if page := h.working.find(l.cites); page != "" {
				fmt.Fprintf(&body, ` by <a href="/%s#%s">that</a>`, page, l.cites)
			}
			body.WriteString(".</div>\n")
		}
		switch name {
		case "a.html":
			fmt.Fprintf(&body, "<div class=\"exercise\" id=%q><b>Exercise.</b> Sum the odd numbers.</div>\n", exercise)
			fmt.Fprintf(&body, "<div class=\"solution\" id=\"sol-sum\"><b>Solution.</b> Sum the odd numbers by the %s.</div>\n", h.solution)
			body.WriteString("<style>.solution { display: none }</style>")
		case drawnPage:
			h.site.Write("drawn.txt", body.String())
			body.Reset()
			fmt.Fprintf(&body, `<div id="doc"></div><script>const held = Date.now() > Date.UTC(2090) ? "<p id=lem-held>Lemma. %s</p>" : ""
				fetch("drawn.txt").then(r => r.text()).then(t => doc.innerHTML = t + held)</script>`, h.heldBack)
		}
		h.site.Write(name, cgtest.Page(body.String()))
	}
}

func (h *history) edit() {
	page, i := h.someLemma(h.working)
	h.working[page][i].word = h.plant(h.working[page][i].id)
	h.log("edit", page, h.working[page][i])
	h.generate()
}

func (h *history) add() {
	page, _ := h.someLemma(h.working)
	h.working[page] = append(h.working[page], h.newLemma())
	h.log("add to", page)
	h.generate()
}

func (h *history) withdraw() {
	if page, i := h.someLemma(h.working); len(h.working[page]) > 1 {
		h.log("withdraw", page, h.working[page][i])
		h.working[page] = slices.Delete(h.working[page], i, i+1)
		h.generate()
	}
}

// cite links a lemma to another, which may be in a draft.
func (h *history) cite() {
	page, i := h.someLemma(h.working)
	other, j := h.someLemma(h.working)
	h.working[page][i].cites = h.working[other][j].id
	h.log("cite", h.working[page][i])
	h.generate()
}

// damage leaves the working pages as a generator that was stopped would.
func (h *history) damage() {
	if h.onOtherBranch {
		return
	}
	h.damaged = true
	switch kind := h.IntN(4); kind {
	case 0:
		h.log("make clean")
		for _, name := range []string{"a.html", "b.html", "c", drawnPage} {
			h.site.Remove(name)
		}
	case 1:
		h.log("drafts away")
		h.site.Remove("drafts")
	case 2:
		h.log("data deleted, and a page half written")
		h.site.Remove("drawn.txt")
		h.site.Write("b.html", "<!doctype html>\n<html><body><div class=\"lemma\">Each of")
	default:
		h.log("page emptied")
		h.site.Write("c/index.html", "")
	}
}

// switchBranch goes to one that tracks nothing, and so does not ignore the drafts either.
func (h *history) switchBranch() {
	h.log("switch branch")
	h.generate()
	h.commit()
	h.site.Git("switch", "--orphan", "other")
	h.onOtherBranch, h.damaged = true, true
}

func (h *history) commit() {
	h.site.Git("add", "--all")
	h.site.Git("commit", "--allow-empty", "--message=Pages")
}

func (h *history) loseFolder() {
	name := oneOf(h, []string{"local", "local/published", "local/cache", "gh-pages", "gh-pages/.cg-state.json"})
	h.log("lose", name)
	h.project.Remove(name)
}

func (h *history) breakBrowser() {
	if h.browser != "" {
		h.log("break the browser")
		h.project.Write("browser", "#!/bin/sh\nexit 1\n")
	}
}

func (h *history) mendBrowser() {
	if h.browser != "" {
		h.project.Write("browser", "#!/bin/sh\nPATH=/usr/bin:/bin exec "+h.browser+" \"$@\"\n")
	}
}

func (h *history) build() {
	_, err := site.Build(h.t.Context(), h.cfg, site.BuildOptions{})
	h.did("build", err)
}

// publish is the author's whole routine: generate, push and deploy.
func (h *history) publish() {
	h.generate()
	h.commit()
	if h.fetches {
		h.site.Git("branch", "--force", "published")
		h.nowPublished()
	}
	h.deploy()
}

func (h *history) deploy() {
	_, err := site.Deploy(h.t.Context(), h.cfg, site.DeployOptions{})
	// A lost state can leave a note's two versions in conflict, which the author settles.
	if err != nil && strings.Contains(diag.From(err)[0].Fix, "--keep") {
		_, err = site.Deploy(h.t.Context(), h.cfg, site.DeployOptions{Keep: notes.Branch})
	}
	h.did("deploy", err)
	if err != nil {
		return
	}
	if !h.fetches {
		h.nowPublished()
	}
	if h.damaged || h.working[drawnPage] != nil {
		return // What concerns an unread page stays as it was.
	}
	for _, word := range plantedWord.FindAllString(h.branch.Git("grep", "--text", "zq", "gh-pages"), -1) {
		if h.isWithdrawn(word) {
			h.t.Errorf("the branch still has %s of the withdrawn %s", word, h.owner[word])
		}
	}
}

// nowPublished takes the working pages as what readers see. A link on one makes its target's address public.
func (h *history) nowPublished() {
	h.published = h.working.clone()
	maps.DeleteFunc(h.published, func(name string, _ []lemma) bool { return path.Dir(name) == "drafts" })
	for _, lemmas := range h.published {
		for _, l := range lemmas {
			for _, word := range plantedWord.FindAllString(l.id+l.word+l.cites+h.working.find(l.cites), -1) {
				h.public[word] = true
			}
			h.public[l.id] = true
		}
	}
}

// isWithdrawn reports whether a word is of the text of a lemma that is no longer published.
func (h *history) isWithdrawn(word string) bool {
	id := h.owner[word]
	return strings.HasPrefix(id, "lem-") && id != "lem-"+word && h.published.find(id) == ""
}

func (h *history) addNote() {
	page, i := h.someLemma(h.working)
	id := oneOf(h, []string{h.working[page][i].id, h.working[page][i].id, exercise})
	_, _, err := site.AddNote(h.t.Context(), h.cfg, site.Hint{Block: "w/" + id}, site.Wording{Text: "Think of " + h.plant("note on "+id) + "."})
	h.log("note on", id, err)
}

func (h *history) confirm() {
	_, _, err := site.ConfirmStale(h.t.Context(), h.cfg)
	h.log("confirm all", err)
}

func (h *history) ask() {
	page, i := h.someLemma(h.published)
	q := &inquiry{id: h.published[page][i].id, word: h.plant("comment")}
	title, body := "[w/"+q.id+"] Why?", "Why is it finite, "+q.word+"?"
	if h.IntN(4) == 0 {
		q.id, title = exercise, "[w/"+exercise+"] A hint?"
	} else if h.IntN(2) == 0 {
		body += fmt.Sprintf("\n\n---\n[w/%s](https://example.org/%s#%[1]s) · rev 2026-10-16", q.id, page)
	}
	q.number = h.hub.Open("ann", title, body)
	h.questions = append(h.questions, q)
	h.log("ask", q.number, q.id)
}

// command has a reader ask for a note, once their question is answered.
func (h *history) command() {
	q := oneOf(h, h.questions)
	if !q.answered {
		h.poll()
	}
	if q.answered {
		h.log("/publish", q.number)
		h.hub.Comment(q.number, "ann", "/publish")
	}
}

func (h *history) poll() {
	h.checkBranch()
	h.hub.Advance(time.Hour)
	report, err := h.outside.poll(h.t.Context(), h.cfg, false)
	h.log("poll", report.Steps, err)
	calls := h.model.Calls()[h.calls:]
	h.calls += len(calls)
	for _, call := range calls {
		for _, word := range plantedWord.FindAllString(call.Body, -1) {
			isUndeployed := strings.HasPrefix(h.owner[word], "note on ") && !h.pushed[word]
			if h.owner[word] != "comment" && (!h.mayBePublic(word) || h.isWithdrawn(word) || isUndeployed) {
				h.t.Errorf("a prompt has %s (%s)", word, h.owner[word])
			}
		}
	}
	overview, err := Inspect(h.cfg)
	cgtest.Must(h.t, err)
	for _, q := range h.questions {
		h.checkQuestion(q, calls, overview)
	}
}

// checkQuestion wants a question answered with its block, or still listed.
func (h *history) checkQuestion(q *inquiry, calls []modeltest.Call, overview *Overview) {
	if q.answered {
		return
	}
	i := slices.IndexFunc(overview.Threads, func(s ThreadState) bool { return s.Number == q.number })
	isListed := i >= 0 && overview.Threads[i].Waits != ""
	q.answered = len(h.hub.Issue(q.number).Comments) > 0
	hadBlock := slices.ContainsFunc(calls, func(call modeltest.Call) bool {
		isOfBlock := func(word string) bool { return h.owner[word] == q.id && "lem-"+word != q.id }
		hasBlock := slices.ContainsFunc(plantedWord.FindAllString(call.Body, -1), isOfBlock) || q.id == exercise && strings.Contains(call.Body, "Sum the odd")
		return hasBlock && strings.Contains(call.Body, q.word)
	})
	if !isListed && (!q.answered || !hadBlock) {
		h.t.Errorf("#%d on %s is not listed; answered: %t, with its block: %t", q.number, q.id, q.answered, hadBlock)
	}
}

// mayBePublic reports whether a word has been published, or is that of a note whose block has.
func (h *history) mayBePublic(word string) bool {
	id, isNote := strings.CutPrefix(h.owner[word], "note on ")
	return h.public[word] || isNote && (id == exercise || h.public[id])
}

// checkBranch looks at all that has been pushed since it last looked.
func (h *history) checkBranch() {
	head, _ := os.ReadFile(h.branch.Path("refs/heads/gh-pages"))
	pushed := strings.TrimSpace(string(head))
	if pushed == h.head {
		return
	}
	commits := strings.TrimPrefix(h.head+".."+pushed, "..")
	h.head = pushed
	for _, word := range plantedWord.FindAllString(h.branch.Git("log", "--patch", "--text", commits), -1) {
		if !h.mayBePublic(word) {
			h.t.Errorf("%s (%s) was pushed", word, h.owner[word])
		}
		h.pushed[word] = true
	}
}

// did logs a command, which may fail only while the working pages are damaged.
func (h *history) did(command string, err error) {
	h.log(command, err)
	if err != nil && !h.damaged {
		h.t.Fatalf("%s failed: %v", command, err)
	}
}

func (h *history) log(what ...any) {
	h.t.Helper()
	h.t.Log(what...)
}
