package drawn

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOnlyWhatTheClockPrintsIsLeftOut(t *testing.T) {
	for _, c := range []struct{ today, other, want string }{
		{"<p>Let n = 4 on 12/30/2026, 7:05:01 AM.</p>", "<p>Let n = 4 on 2/6/2028, 6:36:32 PM.</p>", "<p>Let n = 4 on ….</p>"},
		{"<p>It is Wednesday, 30th December.</p>", "<p>It is Sunday, 6th February.</p>", "<p>It is ….</p>"},
		{"<b>Lemma 1.</b><b>Lemma 2.</b>", "<b>Lemma 1.</b><b>Lemma 2.</b><b>Lemma 3.</b>", "<b>Lemma 1.</b><b>Lemma 2.</b>"},
		{"<p>Due on 5 May 2027.</p><p>Soon.</p>", "<p>Due on 5 May 2027.</p><p>It is 7.</p>", "<p>Due on 5 May 2027.</p><p>Soon.</p>"},
		{"<p title=1>2 &lt; 3</p>", "", "<p title=1>2 &lt; 3</p>"},
	} {
		if got := withoutDates(c.today, c.other); got != c.want {
			t.Errorf("%s became %s", c.today, got)
		}
	}
}

func TestAnotherDayDiffersInEveryField(t *testing.T) {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for now := start; now.Year() < 2032; now = now.Add(97 * time.Minute) {
		for _, field := range []string{"2006", "Jan", "2", "Mon", "PM", "15", "3", "04", "05"} {
			if now.Format(field) == anotherDay(now).Format(field) {
				t.Fatalf("%v and %v agree in %s", now, anotherDay(now), field)
			}
		}
	}
}

func TestRouteLinks(t *testing.T) {
	page := `<a href="#/trees?id=x"></a><a href="../g?b=2&amp;a=1&cg=0#top"></a><a href="#/3"></a><a href="#top"></a>` +
		`<div class="slides"><section id="intro"></section></div><a href="#/intro"></a><a href="https://other.test/s/?id=1"></a>`
	if got := RouteLinks("https://site.test/s/", "d/p.html", []byte(page)); !slices.Equal(got, []string{"d/p.html\x00#/trees", "g\x00?a=1&b=2"}) {
		t.Errorf("the links are %q", got)
	}
}

func FuzzWithoutDates(f *testing.F) {
	f.Add("<p>Let n = 4 on 12/30/2026, 7:05 AM.</p>", "<p>Let n = 4 on 2/6/2028, 6:36 PM.</p>")
	f.Add("<p>1 \x00</p>", "<p>\x00 \x00</p>")
	f.Fuzz(func(t *testing.T, today, other string) {
		withoutDates(today, other)
		if same := withoutDates(today, today); !strings.HasPrefix(today, same) {
			t.Errorf("%q became %q, though it reads the same on another day", today, same)
		}
	})
}

func FuzzRouteLinks(f *testing.F) {
	f.Add([]byte(`<base href="../"><a href="#/trees?id=x"></a><area href="g?b=2&amp;a=%zz"><div id=x>`))
	f.Fuzz(func(t *testing.T, page []byte) {
		for _, link := range RouteLinks("https://site.test/s/", "d/p.html", page) {
			if _, route, _ := strings.Cut(link, "\x00"); route == "" {
				t.Errorf("%q has no route", link)
			}
		}
	})
}
