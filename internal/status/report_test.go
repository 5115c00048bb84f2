package status_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
	"github.com/cwlin4916/collaborative-generation/internal/status"
)

func (l *laptop) botReplies(issue int) {
	l.Hub.Comment(issue, githubtest.Owner, threads.Marker{Type: threads.Reply, To: threads.Opening}.Body("A reply."))
}

func TestReportCounts(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	l.Hub.Open("alice", "[spherical/def-thick] One", "?") // on Monday at 9
	l.Hub.Open("bob", "[spherical/def-thick] Two", "?")
	l.Hub.Open("alice", "[spherical/def-thick] Three", "?")
	l.Hub.PullRequest("dave", "No thread")
	l.Hub.Advance(20 * time.Minute)
	l.botReplies(1)
	l.Hub.Advance(20 * time.Minute)
	l.botReplies(2)
	l.Hub.Comment(1, githubtest.Owner, "A second answer does not count.")
	l.Hub.Advance(6*24*time.Hour + 14*time.Hour + 19*time.Minute) // Sunday, 23:59
	l.Hub.Open("ghost", "No block", "?")
	l.Hub.Comment(3, "carol", "Like this.")
	l.Hub.Close(3) // which shows that this was an answer
	l.Hub.Advance(7*24*time.Hour + time.Minute)
	l.Hub.Open("bob", "[iwahori/def-thick] Four", "?")
	l.Hub.Advance(time.Hour)
	l.Hub.Comment(6, githubtest.Owner, "So.")
	l.Hub.Close(6)
	l.CG("bot", "pull")

	l.Hub.Requests()
	a := cgtest.Decoded[status.Activity](t, l.CG("report", "--json").Stdout)
	got := []string{fmt.Sprint(a.Threads, a.Open, a.Readers, a.Unplaced, len(a.Waiting)), fmt.Sprint(a.Weeks[:3])}
	for _, b := range a.Blocks {
		got = append(got, fmt.Sprint(b.Key, " ", b.Threads, b.Readers, b.Issues))
	}
	for _, f := range a.Answers {
		got = append(got, fmt.Sprint(f.By, " ", f.Threads, f.Median, f.Longest))
	}
	if diff := cmp.Diff([]string{
		"5 3 3 1 1", "[{2026-11-02 4 map[bot:2 reader:1]} {2026-11-09 0 map[]} {2026-11-16 1 map[author:1]}]",
		"spherical/def-thick 3 3 [1 2 3]", "iwahori/def-thick 1 1 [6]",
		"author 1 3600 3600", "reader 1 572340 572340", "bot 2 1800 2400",
	}, got); diff != "" {
		t.Error(diff)
	}
	if info, err := os.Stat(l.Path("local/report.html")); err != nil || info.Mode().Perm() != 0o600 || a.File != l.Path("local/report.html") {
		t.Errorf("the report is not a private file in local/: %v, %v, %s", info, err, a.File)
	}
	if requests := l.Hub.Requests(); len(requests) > 0 {
		t.Errorf("cg report asked GitHub: %v", requests)
	}
}

const hostileText = `<img src=x onerror=alert(1)></bdi></table><script>alert(2)</script>`

// busyLaptop has a book of 2,000 blocks, with 300 threads over half a year and 40 notes.
func busyLaptop(t *testing.T) *laptop {
	l, random := &laptop{laptoptest.WithExample(t)}, rand.New(rand.NewPCG(1, 2))
	const chapters, statements = 40, 25
	pick := func(list string) string { words := strings.Split(list, ","); return words[random.IntN(len(words))] }
	skewed := func(n int) int { f := random.Float64(); return int(f * f * f * float64(n)) }
	id := func(n int) string { return fmt.Sprintf("lem-%d-%d", n/statements+1, n%statements+1) }
	l.Home.Remove("site/spherical")
	for c := range chapters {
		var body strings.Builder
		for n := c * statements; n < (c+1)*statements; n++ {
			fmt.Fprintf(&body, `<div class="lemma" id="%s"><h3>Lemma %d.%d (%s)</h3><p>Claim %d.`, id(n), c+1, n%statements+1,
				pick("Thick sets,Bruhat cells,Fixed vectors,The exchange condition for reduced words,WWWWWWWWWWWWWWWWWWWWWWWW,厚い集合の基本的な性質と応用"), n)
			for range min(n, random.IntN(4)) {
				cited := skewed(n)
				fmt.Fprintf(&body, ` See <a href="ch%d.html#%s">this</a>.`, cited/statements, id(cited))
			}
			fmt.Fprintf(&body, `</p></div><div class="proof"><p>Proof %d.</p></div>`, n)
		}
		l.Home.Write(fmt.Sprintf("site/spherical/ch%d.html", c), strings.Replace(cgtest.Page(body.String()), "A page", fmt.Sprint("Chapter ", c+1, ": ", pick("Buildings,Root systems and their Weyl groups,Spans")), 1))
	}
	l.Hub.Open("mallory", "[spherical/lem-1-1] "+hostileText, hostileText)
	l.Hub.Open("mallory", strings.Repeat("W", 250), "")
	for range 298 {
		key := "spherical/" + id(skewed(chapters*statements)) + pick(",,,.proof")
		n := l.Hub.Open(pick("alice,bob,carol,dmitri,eun-ji,farid"), "["+key+"] "+pick("Why is $W$ finite?,A sign seems wrong here,Is this used later?"), "?")
		l.Hub.Advance(20*time.Minute + time.Duration(skewed(48*60))*time.Minute)
		switch pick("bot,bot,bot,bot,bot,author,author,reader,nobody") {
		case "bot":
			l.botReplies(n)
		case "author":
			l.Hub.Comment(n, githubtest.Owner, "So.")
		case "reader":
			l.Hub.Comment(n, "grace", "So.")
		}
	}
	list := []string{fmt.Sprintf(`"spherical/\"><b>gone": [{"issue": 1, "text": %q}]`, hostileText)}
	for n := range 39 {
		list = append(list, fmt.Sprintf(`"spherical/%s": [{"issue": %d, "text": "Here $W$ is finite, since it permutes the roots.", "rev": %q}]`, id(7*n), n+3, pick("2020-01-01,2999-01-01,2999-01-01")))
	}
	l.Write("gh-pages/notes.json", "{"+strings.Join(list, ",")+"}")
	l.CG("bot", "pull")
	return l
}

// The tab fails the test on any other request, and on any message to the console.
func TestReportInABrowser(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	open := func(l *laptop) *browsertest.Tab {
		file := strings.TrimSpace(l.CG("report").Stdout)
		tab := browser.Tab(t)
		tab.Mount("https://report.test/", filepath.Dir(file))
		tab.Open("https://report.test/" + filepath.Base(file))
		return tab
	}
	count := func(tab *browsertest.Tab, selector string) int { return len(tab.Texts(selector)) }

	empty := open(&laptop{laptoptest.WithExample(t)})
	cgtest.Contains(t, empty.Texts("main")[0], "No threads yet", "cg bot pull")
	shoot(t, empty, "empty")

	l := busyLaptop(t)
	tab := open(l)
	shoot(t, tab, "busy")
	cgtest.Contains(t, tab.Texts("#waiting")[0], hostileText)
	if n := count(tab, "script, img, link[href^=http], #stale b"); n > 0 || len(tab.Requests()) != 1 {
		t.Errorf("%d elements come from text, and the page asked for %v", n, tab.Requests())
	}
	if count(tab, "#graph path") == 0 || count(tab, "#graph .centre.stale") == 0 || count(tab, "#graph .rest") == 0 {
		t.Error("the graph lacks citations, stale notes or the node for many neighbours")
	}
	if height, size := browsertest.Eval[int](tab, "document.body.offsetHeight"), len(l.Read("local/report.html")); height > 5000 || size > 1<<20 {
		t.Errorf("the page is %d pixels long, and has %d bytes", height, size)
	}
	tab.Media("screen", "dark")
	shoot(t, tab, "dark")
	tab.Media("screen", "light")
	tab.Phone()
	shoot(t, tab, "phone")
	tab.Run(`document.querySelectorAll("details").forEach(d => d.open = true)`)
	if width := browsertest.Eval[int](tab, "document.documentElement.scrollWidth"); width > 390 {
		t.Errorf("on a phone the page is %d pixels wide", width)
	}
}

// shoot saves the page screen by screen, in the folder that CG_SCREENSHOTS names.
func shoot(t *testing.T, tab *browsertest.Tab, name string) {
	dir := os.Getenv("CG_SCREENSHOTS")
	for i := 0; dir != "" && browsertest.Eval[bool](tab, "scrollTo(0, $0 * innerHeight), $0 * innerHeight < document.body.offsetHeight", i); i++ {
		cgtest.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("report-%s-%d.png", name, i)), tab.Screenshot(), 0o644))
	}
}

func TestTheReportNamesEveryThreadAndPageInFull(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	const title = "Lecture notes on spherical generation, for the autumn term of the second year: Spans"
	l.Home.Edit("site/spherical/spans.html", "<title>Spans and thick sets", "<title>"+title)
	var want []string
	for i := range 14 {
		want = append(want, fmt.Sprintf("#%d <bdi>Question %[1]d</bdi>", i+1))
		l.Hub.Close(l.Hub.Open("alice", fmt.Sprint("[spherical/def-thick] Question ", i+1), "?"))
	}
	old := l.Hub.Open("bob", "[spherical/def-span] An old subject", "?")
	l.Hub.Comment(old, githubtest.Owner, "An old answer.")
	l.Hub.Comment(old, "dan", "> answer\n\nA new question.")
	l.Hub.Close(l.Hub.Open("carol", "Where is the index?", ""))
	l.Deploy()
	l.CG("bot", "pull")
	part := func(id string) string {
		l.CG("report")
		_, rest, _ := strings.Cut(l.Read("local/report.html"), `<section id="`+id+`">`)
		section, _, _ := strings.Cut(rest, "</section>")
		return section
	}
	cgtest.Contains(t, part("blocks"), want...)
	cgtest.Contains(t, part("pages"), title)
	cgtest.Contains(t, part("waiting"), ">Definition 1 (Span)<", ">dan<", ">A new question.<")
	cgtest.Contains(t, part("unplaced"), "Where is the index?")

	for _, missing := range []string{"site/spherical", "site"} {
		l.Home.Remove(missing)
		cgtest.Contains(t, part("blocks"), "spherical/def-thick")
		cgtest.Lacks(t, l.Read("local/report.html"), "is gone")
		cgtest.Contains(t, l.Read("local/report.html"), `class="notice"`)
	}
}
