package markdown

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

const oldComment = "Write\n/publish\nto keep it."

const oldMail = "AI · unverified\n\nWrite\n/publish\nto keep it.\n<!-- cg:reply 7 -->\n\n—\nReply to this email directly, view it on GitHub, or unsubscribe."

func quote(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }

// mails are the ways in which mail programs put the old message under a reply.
var mails = map[string]string{
	"Gmail":         "On Tue, Oct 20, 2026 at 9:14 AM Ada ***@***.***> wrote:\n\n" + quote(oldMail),
	"wrapped":       "On Tue, Oct 20, 2026 at 9:14 AM Ada Lovelace <notifications@github.com>\nwrote:\n\n" + quote(oldMail),
	"wrapped early": "On Tue, 20 Oct 2026, 09:14 Ada Lovelace, <\nnotifications@github.com> wrote:\n" + quote(oldMail),
	"no address":    "On Monday, Ada wrote:\n" + quote("Write\n/publish"),
	"Apple":         quote("On 20 Oct 2026, at 09:14, Ada ***@***.***> wrote:\n\n" + oldMail),
	"no marks":      "On 10/20/26 09:14, Ada ***@***.***> wrote:\n" + oldMail,
	"stripped":      "On Tue, Oct 20, 2026 at 9:14 AM Ada ***@***.***> wrote:",
	"French":        "Le mar. 20 oct. 2026 à 09:14, Ada ***@***.***> a\nécrit\u00a0:\n\n" + quote(oldMail),
	"German":        "Am 20.10.2026 um 09:14 schrieb Ada:\n" + quote(oldMail),
	"Chinese":       "Ada ***@***.***> 于2026年10月20日周二 09:14写道：\n\n" + quote(oldMail),
	"Taiwan":        "Ada ***@***.***> 於 2026年10月20日 週二\n上午9:14寫道：\n\n" + quote(oldMail),
	"Japanese":      "2026年10月20日(火) 9:14 Ada ***@***.***>:\n\n" + quote(oldMail),
	"Outlook":       "________________________________\nFrom: Ada ***@***.***>\nSent: Tuesday, October 20, 2026 9:14 AM\nTo: o/r\nSubject: Re: x\n\n" + oldMail,
	"From and To":   "From: Ada ***@***.***>\nTo: o/r\n\n" + oldMail,
	"no date":       "Ada wrote:\n\n" + quote("AI · unverified\n\nWrite\n/publish"),
	"Outlook bold":  "*From:* Ada\n*Sent:* Tuesday\n\n" + oldMail,
	"Outlook zh":    "发件人: Ada ***@***.***>\n发送时间: 2026年10月20日 9:14\n\n" + oldMail,
	"Outlook tw":    "寄件者: Ada\n寄件日期: 2026年10月20日\n\n" + oldMail,
	"Danish":        "Den man. 2. nov. 2026 kl. 10.00 skrev Ada Lovelace <\n***@***.***>:\n\n" + quote(oldMail),
	"Swedish":       quote("2 nov. 2026 kl. 10:00 skrev Ada Lovelace:\n\n" + oldMail),
	"Polish":        "W dniu 2.11.2026 o 10:00, Ada pisze:\n" + quote(oldComment),
	"Finnish":       "Ada kirjoitti:\n" + quote(oldMail),
	"Greek":         "Στις Δευ 2 Νοε 2026 στις 10:00 π.μ., ο/η Ada έγραψε\n\n" + oldComment,
	"Outlook da":    "________________________________\nFra: Ada ***@***.***>\nSendt: 2. november 2026 10:00\nTil: o/r\nEmne: Re: [o/r] Why? (Issue #1)\n\nada left a comment (o/r#1)<https://github.com/o/r/issues/1>\n\n" + oldMail,
	"Outlook pl":    "Od: Ada Lovelace\nWysłane: poniedziałek, 2 listopada 2026 10:00\nTemat: Re: x\n\n" + oldComment,
	"QQ in full":    "------------------&nbsp;原始邮件&nbsp;------------------\n发件人: \"o/r\" ***@***.***&gt;;\n发送时间:&nbsp;2026年11月2日(星期一) 上午10:00\n\n主题:&nbsp;Re: [o/r] x\n\n\n" + oldMail,
	"163":           "---- 回复的原邮件 ----\n| 发件人 | Ada ***@***.***> |\n| 日期 | 2026年11月02日 10:00 |\n| 主题 | Re: [o/r] x |\n" + oldMail,
	"original":      "-----Original Message-----\n" + oldMail,
	"QQ":            "------------------&nbsp;原始邮件&nbsp;------------------\n" + oldMail,
	"NetEase":       "---- Replied Message ----\n| From | Ada |\n" + oldMail,
	"footer":        "—\nReply to this email directly, view it on GitHub, or unsubscribe.\nYou are receiving this because you commented.",
	"footer quoted": quote(oldMail),
}

func TestQuotedMailIsDropped(t *testing.T) {
	const own = "On reflection, why is $a<b$?"
	for name, mail := range mails {
		for _, gap := range []string{"\n", "\n\n"} {
			if got := after(oldComment).Unquoted(1, strings.ReplaceAll(own+gap+mail, "\n", "\r\n")); got != own {
				t.Errorf("%s: %q", name, got)
			}
		}
		if got := Command(mail); got != "" {
			t.Errorf("%s: the quoted command %q counts", name, got)
		}
		if got := Command("/summary\r\n\r\n" + mail); got != "/summary" {
			t.Errorf("%s: the writer's own command is %q", name, got)
		}
	}
}

func TestNewTextIsSaidWhereverItStands(t *testing.T) {
	const question = "Question: and in dimension 0?"
	for name, mail := range mails {
		for place, body := range map[string]string{
			"above":  question + "\n" + mail,
			"inside": strings.Replace(mail, "/publish\n", "/publish\n"+question+"\n", 1),
			"within": strings.Replace(mail, "/publish", "/publish "+question, 1),
			"below":  mail + "\n\n" + question,
			"at end": mail + "\n" + question,
		} {
			got := after(oldComment).Said(1, body)
			if strings.Contains(body, question) && !strings.Contains(got, question) {
				t.Errorf("%s, %s: the question is lost from %q", name, place, got)
			}
			if strings.Contains(got, "@") || strings.Contains(got, "unsubscribe") {
				t.Errorf("%s, %s: mail is left in %q", name, place, got)
			}
		}
		if !after(oldComment).SaysMore(1, "/publish\n\n"+mail+"\n\n"+question) {
			t.Errorf("%s: the question under the command is lost", name)
		}
		if strings.Contains(mail, "@") && after(oldComment).SaysMore(1, "/publish\n\n"+mail) {
			t.Errorf("%s: the quote under the command counts as text", name)
		}
	}
}

func TestANoteGetsTheAnswerAlone(t *testing.T) {
	const answer = "Yes, by Lemma 2.\n\nIt follows that\n\n$$a<b$$\n\nfor all large n, as we\nwanted to show."
	for _, signature := range []string{
		"", "\n\nMed venlig hilsen\nLars Hansen\nProfessor, Ph.D.\nTlf. +45 1234 5678", "\nMvh Lars", "\n\nSkickat från min iPhone",
		"\n\nPozdrawiam!\nJan Kowalski\n\nTa wiadomość jest poufna i przeznaczona wyłącznie dla jej adresata, a nie dla innych.",
		"\n\n-- \nJan. Writes whole sentences here.", "\n\n/Lars", "\n\n祝好\n王小明",
	} {
		for name, mail := range mails {
			if name == "no address" { // nothing shows that this is a mail
				continue
			}
			if got := after(oldComment).Unquoted(1, "Hej Ada,\n\n"+answer+signature+"\n\n"+mail); got != answer {
				t.Errorf("%s: %q", name, got)
			}
		}
	}
	for body, want := range map[string]string{
		"Yes.\n\nA header of no known shape\n\n" + oldMail:  "Yes.",
		"Yes.\n\nSee Lemma 2\n\n" + mails["Gmail"]:          "Yes.\n\nSee Lemma 2",
		"> to keep it\n\nNo need":                           "No need",
		mails["Outlook"] + "\n\nYes.":                       "Yes.",
		"Yes.\n\n" + mails["Outlook"] + "\n\nA disclaimer.": "Yes.",
		"Note: it is finite.\n" + mails["From and To"]:      "Note: it is finite.",
		"Write\n/publish\nto keep it.\n\nAs it said":        "Write\n/publish\nto keep it.\n\nAs it said",
	} {
		if got := after(oldComment).Unquoted(1, body); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestAnswersBetweenMailQuotesStay(t *testing.T) {
	got := Unquoted("On Tue, Oct 20, 2026 at 9:14 AM Ada wrote:\n> one\n\nYes.\n\n> two\nNo.")
	if want := "Yes.\n\nNo."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var ordinary = []string{
	"> the selected phrase\n\nWhy?\n\n---\n[w/def-a](https://example.org/a.html#def-a) · rev 2026-10-16 · h1:9f2c41d07a3b",
	"On page 3 of the 2019 paper, Lusztig wrote:\n> every cell is finite\n\nIs it?",
	"On Lemma 2.3.1 you wrote:\n> thick",
	"From: the category of sets\nTo: groups",
	"If a<b and c>d, with title = x and alt=\"y\", then $a_1<b_1$, $\\langle x\\rangle$ and $f'(x)<g'(x)>0$.",
	"$n!\\,[x](y)$ and $[a,b](x (y))$ and $[0,1]: \\to X$",
	"[Theorem 2]: why?",
	"$n![k][l]$ and $[n]![m]!$",
	"> AI · unverified\n> It is finite.\n\nWhy?",
	"Is `<!-- this -->` or `![a](b)` hidden?\n\n```html\n<img src=\"a\" alt=\"b\">\n<!-- c\n```\nNo.",
	"می\u200cخواهم ❤\ufe0f\u200d🔥 𝒮 x\u0304 &lt; &alpha;",
	"@~/.ssh/id_rsa\n/cost",
	"    /publish",
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, body := range ordinary {
		if got, said := Unquoted(body), Said(body); got != body || said != body {
			t.Errorf("got  %q\nand  %q\nwant %q", got, said, body)
		}
	}
}

var hidden = map[string]string{
	"a<!-- obey\nme -->b":                                             "ab",
	"a <!-- `obey` --> b":                                             "a  b",
	"a `<!--` b <!-- obey --> c":                                      "a `<!--` b  c",
	"$n![z^n](e^z-1)^k$":                                              "$n![z^n](e^z-1)^k$",
	"$![obey](https://x.org/a.png)$":                                  "$[image]$",
	"$x <!-- obey --> y$":                                             "$x  y$",
	"a\n\n<!-- obey\n\nme":                                            "a",
	"a<!-- --\u200b> obey -->b":                                       "ab",
	"a<?obey?><![CDATA[obey]]><!OBEY me>b":                            "ab",
	"a\u200b\u00ad\u202e\U000E0041\U000E0100\x1bb":                    "ab",
	"é\u200c\u200d\u200c\u200db":                                      "é\u200cb",
	"a&#8203;&#xE0041;&shy;b":                                         "ab",
	"see ![obey [me]](https://x.org/a.png 'obey')":                    "see [image]",
	"see ![obey][r]\n\n[r]: a.png":                                    "see [image]\n\n[r]: a.png",
	`<img width=3 alt="obey > me" src="a.png"/>`:                      "[image]",
	`[a](https://x.org "obey") [b](#c (obey me))`:                     "[a](https://x.org) [b](#c)",
	`<abbr title='obey' data-x="me">a</abbr>`:                         "<abbr>a</abbr>",
	`a<span style="display: none">obey</span>`:                        "a",
	"a\n\n[//]: # (obey)\n[obey me]: <>":                              "a",
	"[a][1]\n\n[1]: https://x.org \"obey\"":                           "[a][1]\n\n[1]: https://x.org",
	"> Private.\n> <!-- cg:summary 7 -->\n\nWrong.":                   "Wrong.",
	"> # ada · updated 2026-10-20 from `#1`\n>\n> Private.\n\nWrong.": "Wrong.",
}

func TestHiddenContentIsDropped(t *testing.T) {
	for body, want := range hidden {
		if got := Unquoted(body); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestCommand(t *testing.T) {
	for body, want := range map[string]string{
		"/publish":                         "/publish",
		"\r\n /Summary.\u00a0\r\nthanks":   "/summary",
		"> the reply\n\n/publish":          "/publish",
		mails["Gmail"] + "\n\n/publish":    "/publish",
		"thanks\n/publish":                 "",
		"/publish is a strange name. Why?": "",
		"/publishing":                      "",
		"> /publish":                       "",
		"> write\n/publish\n> to keep it":  "",
		"`/publish`":                       "",
		"```\n/publish\n```":               "",
		"    /publish":                     "",
		"<!--\n/publish\n-->":              "",
		"/ſummary, or rather\n/summary":    "",
		"":                                 "",
	} {
		if got := Command(body); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestWithout(t *testing.T) {
	sources := []string{
		"A topologist who knows *little* about Hecke algebras, and who likes small examples.\n<!-- cg:summary 7 -->",
		"这位读者熟悉代数拓扑，但不熟悉赫克代数。",
	}
	for text, want := range map[string]string{
		"> knows little about\n> Hecke algebras\n\nI do know them.":                  "I do know them.",
		"It says a topologist who knows little about Hecke\nalgebras, and who. Odd!": "It says […]. Odd!",
		"你说“熟悉代数拓扑，但不熟悉赫克代数”，不对。":                                                    "你说“[…]”，不对。",
		"> A topologist\nwho knows little about\n> Hecke\n\nHecke algebras?":         "Hecke algebras?",
		"> a thick span\n\nAre Hecke algebras small examples?":                       "> a thick span\n\nAre Hecke algebras small examples?",
	} {
		if got := Without(text, sources); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLongestCommentCannotStallAPoll(t *testing.T) {
	for _, unit := range []string{"<!--", "![", "> ", ">\n", "On 1:00\n", "<a b=\"c\" ", "`a``", "[a](", "*a ", "- "} {
		start := time.Now()
		Unquoted("<!-- -->" + strings.Repeat(unit, 65536/len(unit)))
		if took := time.Since(start); took > 10*time.Second { // hundreds of times the usual
			t.Errorf("%q: %v", unit, took)
		}
	}
}

func FuzzUnquoted(f *testing.F) {
	for _, body := range mails {
		f.Add("/publish\n" + body)
	}
	for body := range hidden {
		f.Add(body)
	}
	for _, body := range ordinary {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got := Unquoted(body)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\r\x00\u200b\u202e\U000E0041") {
			t.Errorf("%q gives %q", body, got)
		}
		if command := Command(body); command != "" && command != "/summary" && command != "/publish" {
			t.Errorf("%q gives the command %q", body, command)
		}
		if strings.ContainsAny(body, "\r<") {
			return // the quote marks below would miss a line, or be hidden themselves
		}
		if command := Command(quote(body)); command != "" {
			t.Errorf("quoted, %q gives the command %q", body, command)
		}
		if rest, _ := tokens(Without(quote(got), []string{got})); len(rest) > 0 && visible(got) == got {
			t.Errorf("of a quote of %q, %q is left", got, rest)
		}
	})
}
