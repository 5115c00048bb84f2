package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func after(comments ...string) *History { return NewHistory(comments) }

var headers = map[string]string{
	"Finnish":                    "ma 2. marrask. 2026 klo 10.00 Ann Smith ***@***.***)\nkirjoitti:\n\n",
	"Hungarian":                  "Ann Smith ***@***.***> ezt írta (időpont: 2026. nov. 2., H,\n10:00):\n\n",
	"Turkish":                    "Ann Smith ***@***.***>, 2 Kas 2026 Pzt, 10:00 tarihinde şunu\nyazdı:\n\n",
	"Hebrew":                     "\u202bבתאריך יום ב׳, 2 בנוב׳ 2026 ב-10:00 מאת \u202aAnn Smith\u202c\u200f <\u202a\n***@***.***\u202c\u200f>:\u202c\n\n",
	"Arabic":                     "في الاثنين، ٢ نوفمبر ٢٠٢٦ في ١٠:٠٠ ص تمت كتابة ما يلي بواسطة Ann Smith <\n***@***.***>:\n\n",
	"Persian":                    "در تاریخ دوشنبه ۱۱ آبان ۱۴۰۵، ۱۰:۰۰ Ann Smith <\n***@***.***> نوشت:\n\n",
	"Thai":                       "ในวันที่ จ. 2 พ.ย. 2569 เวลา 10:00 Ann Smith ***@***.***>\nเขียนว่า:\n\n",
	"Japanese":                   "2026年11月2日(月) 10:00 Ann Smith ***@***.***>:\n\n",
	"Korean":                     "2026년 11월 2일 (월) 오전 10:00, Ann Smith ***@***.***>님이 작성:\n\n",
	"Russian":                    "Понедельник, 2 ноября 2026, 10:00 +03:00 от Ann Smith ***@***.***>:\n",
	"Greek":                      "Στις Δευ 2 Νοε 2026 στις 10:00 π.μ., ο/η Ann Smith <\n***@***.***> έγραψε:\n\n",
	"no address":                 "Am 02.11.26 um 10:00 schrieb Ann Smith:\n",
	"no date":                    "Ann Smith ***@***.***> writes:\n\n",
	"a name alone":               "Ann Smith kirjutas:\n",
	"no verb":                    "* Ann Smith ***@***.***> [2026-11-02 10:00]:\n",
	"no time":                    "On Mon, 2 Nov 2026, Ann Smith wrote:\n\n",
	"Vietnamese":                 "Vào Th 2, 2 thg 11, 2026 vào lúc 10:00 Ann Smith <\n***@***.***> đã viết:\n\n",
	"French":                     "Le lun. 2 nov. 2026 à 10:00, Ann Smith ***@***.***> a\nécrit\u00a0:\n\n",
	"Dutch":                      "Ann Smith schreef op 2026-11-02 10:00:\n",
	"fields on one line":         "-------- Alkuperäinen viesti --------Lähettäjä: Ann Smith ***@***.***> Päivämäärä: 2.11.2026 10.00 (GMT+02:00) Saaja: e/c ***@***.***> Aihe: [e/c] Q (Issue #1) \n",
	"fields in Hindi":            "________________________________\nप्रेषक: Ann Smith ***@***.***>\nभेजा गया: सोमवार, 2 नवंबर 2026 10:00\nप्रति: e/c ***@***.***>\nविषय: [e/c] Q (Issue #1)\n\n",
	"fields in French":           "De\u00a0: Ann Smith ***@***.***>\nDate\u00a0: lundi, 2 novembre 2026 à 10:00\nÀ\u00a0: e/c ***@***.***>\nCc\u00a0: Subscribed ***@***.***>\nObjet\u00a0: [e/c] Q (Issue #1)\n\n",
	"a warning below the fields": "From: Ann Smith ***@***.***>\nSent: 02 November 2026 10:00\nSubject: [e/c] Q\n\nCAUTION: This email originated from outside the University.\n\n",
	"Spanish":                    "    El lunes, 2 de noviembre de 2026, 10:00:00 CET, Ann Smith ***@***.***> escribió:  \n \n \n",
	"fields behind bars":         "----- Mail original -----\n| De: \"Ann Smith\" ***@***.***>\n| Envoyé: Lundi 2 Novembre 2026 10:00:00\n\n",
}

func TestQuotedMailIsKnownInAnyLanguageAndLayout(t *testing.T) {
	const (
		asked  = "Why are the vectors of length one? I do not see where $\\|v\\|=1$ is used."
		footer = "\n\n—\nReply to this email directly, view it on GitHub <https://github.com/e/c/issues/1>, or unsubscribe.\n" +
			"You are receiving this because you are subscribed to this thread.Message ID: ***@***.***>"
		answer, question = "So that the angle is defined.", "And in dimension 0?"
	)
	marked := func(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }
	for name, header := range headers {
		for _, old := range []string{asked, asked + footer, marked(asked), marked(asked + footer)} {
			mail := header + old
			if got := after(asked).Unquoted(1, answer+"\n\n"+mail); got != answer {
				t.Errorf("%s: an answer above %q is offered as %q", name, old, got)
			}
			// Below, it may be in doubt, and then nothing is offered.
			if got := after(asked).Unquoted(1, mail+"\n\n"+answer); got != answer && got != "" {
				t.Errorf("%s: an answer below %q is offered as %q", name, old, got)
			}
			for _, body := range []string{question + "\n\n" + mail, mail + "\n\n" + question} {
				if got := after(asked).Said(1, body); !strings.Contains(got, question) {
					t.Errorf("%s: the question in %q is lost", name, body)
				}
			}
		}
	}
}

// mailThread returns n mails, each of which quotes all those before it, and what is new in each.
func mailThread(n int) (bodies, own []string) {
	previous := ""
	for i := range n {
		text := fmt.Sprintf("In step %d the bound %d looks too weak to me.\nWhy does case %d follow from it at all?", i, 7*i, 13*i)
		body := text
		if i > 0 {
			body += "\n\nOn Mon, Nov 2, 2026 at 10:00 AM Ann Smith ***@***.***> wrote:\n\n> " + strings.ReplaceAll(previous, "\n", "\n> ")
		}
		previous = body[:min(len(body), 65_530)] // GitHub's limit
		bodies, own = append(bodies, previous), append(own, text)
	}
	return bodies, own
}

func TestEachMailOfALongThreadSaysOnlyWhatIsNew(t *testing.T) {
	bodies, own := mailThread(30)
	h := NewHistory(bodies)
	// The last is read first, so that the others are read against an index that has their own words too.
	for i := len(bodies) - 1; i >= 0; i-- {
		if got := h.Said(i, bodies[i]); got != own[i] {
			t.Errorf("mail %d says %q", i, got)
		}
	}
}

// What was quoted once adds nothing to the index, which is what keeps the time linear.
func TestTheIndexGrowsWithNewWordsAlone(t *testing.T) {
	size := func(mails int) int {
		bodies, _ := mailThread(mails)
		h := NewHistory(bodies)
		h.index(mails)
		return len(h.runs)
	}
	if short, long := size(10), size(40); long > 5*short {
		t.Errorf("%d runs for 10 mails, and %d for 40", short, long)
	}
}

func BenchmarkMailThread(b *testing.B) {
	for _, mails := range []int{40, 200} {
		b.Run(fmt.Sprint(mails), func(b *testing.B) {
			bodies, _ := mailThread(mails)
			b.SetBytes(int64(len(strings.Join(bodies, ""))))
			for b.Loop() {
				h := NewHistory(bodies)
				for i, body := range bodies {
					h.Said(i, body)
				}
			}
		})
	}
}
