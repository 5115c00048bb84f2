package prose

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// An attribution is "On DATE, NAME <ADDRESS> wrote:". Its date or address tells it from
	// "On page 3 you wrote:", which brings in a reader's own quote.
	attributionVerb = regexp.MustCompile(`(?i)(wrote|writes|a écrit|schrieb.*|escribió|ha scritto|escreveu|schreef.*|skrev.*|` +
		`napisał.*|написал.*|пишет|写道|寫道|書きました|のメール|작성)[\s\p{Zs}]*[:：]$`)
	attributionStart = regexp.MustCompile(`^(On|Le|Am|El|Il|Em|Op|Den|W dniu)\s|^在|^於|^\d{4}\s?[年년/]|^\pL{2,3}\.?, \d`)
	attributionDate  = regexp.MustCompile(`(?i)\b\d\d?:\d\d\b|\b\d{1,4}[./-]\d\d?[./-]\d{4}\b|\b\d{4}[./-]\d\d?[./-]\d\d?\b|\b\d\d?/\d\d?/\d\d\b|\d{4}\s?[年년]\s?\d|` +
		`\b(mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`)
	mailAddress = regexp.MustCompile(`[\w*]@[\w*-]+\.[\w*]`) // GitHub turns most into ***@***.***
	addressEnd  = regexp.MustCompile(`@[\w*.-]+>[\s\p{Zs}]*[:：]$`)

	// Outlook and others quote with no ">": a header, and then the old message to the end.
	headerFrom = regexp.MustCompile(`^[|*\s]*(From|Von|De|Da|Van|От|发件人|發件人|寄件者|寄件人|差出人|보낸 사람)[*\s\p{Zs}]*[:：|]`)
	headerMore = regexp.MustCompile(`^[|*\s]*(Sent|Date|Subject|Gesendet|Betreff|Envoyé|Objet|Enviado|Enviado el|Asunto|Inviato|Verzonden|Отправлено|` +
		`发送时间|发送日期|發送時間|寄件日期|已傳送|日期|主题|主旨|送信日時|件名|보낸 날짜)[*\s\p{Zs}]*[:：|]`)
	separator = regexp.MustCompile(`(?i)^-{2,}(\s|&nbsp;)*(original( message| e-?mail)?|(replied|forwarded) message|ursprüngliche nachricht|message d'origine|` +
		`mensaje original|原始邮件|原始郵件|回复的原邮件|元のメッセージ)(\s|&nbsp;)*-{2,}`)
	footer = regexp.MustCompile(`^(— ?)?(Reply to this email directly|You are receiving this because you (are|were|commented|authored|modified)|Message ID: <?\S+@)`)
	rule   = regexp.MustCompile(`^(—|[-_]{2,})?$`)
)

// withoutMail drops the mail that a reply quotes, and keeps what was written between the
// quoted parts and below them.
func withoutMail(lines []string) []string {
	var kept []string
	inMail := false
	for i := 0; i < len(lines); i++ {
		rest := lines[i:]
		if n := attribution(rest); n > 0 {
			next := slices.IndexFunc(rest[n:], func(line string) bool { return !blank(line) })
			if next < 0 || !quoted(rest[n+next]) && mailAddress.MatchString(strings.Join(rest[:n], " ")) {
				return withoutLastRule(kept)
			}
			if quoted(rest[n+next]) || quoted(rest[0]) {
				inMail, i = true, i+n-1
				continue
			}
		}
		switch {
		case oldMessageFollows(rest):
			return withoutLastRule(kept)
		case quoted(rest[0]):
			n := quoteLength(rest)
			if !inMail && !slices.ContainsFunc(rest[:n], func(line string) bool { return footer.MatchString(bare(line)) }) {
				kept = append(kept, rest[:mailWithin(rest[:n])]...)
			}
			i += n - 1
		default:
			kept = append(kept, rest[0])
		}
	}
	return kept
}

// mailWithin returns where a mail begins inside a quote, or the quote's length.
func mailWithin(quote []string) int {
	for i := range quote {
		if attribution(quote[i:]) > 0 {
			return i
		}
	}
	return len(quote)
}

// bare returns a line without its quote marks.
func bare(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "> \t")) }

// quoteLength counts the lines of the quote with which lines begin.
func quoteLength(lines []string) int {
	n := 0
	for n < len(lines) && quoted(lines[n]) {
		n++
	}
	return n
}

// attribution returns the number of lines of the attribution with which lines begin, or 0.
func attribution(lines []string) int {
	const mostLines, mostBytes = 3, 400
	text := ""
	for n, line := range lines[:min(len(lines), mostLines)] {
		line = bare(line)
		if n == 1 && !mayBeginAttribution(text) || n > 0 && attributionStart.MatchString(line) {
			return 0 // the first line was the writer's own
		}
		if text += " " + line; line == "" || len(text) > mostBytes {
			return 0
		}
		if strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：") {
			sure := mailAddress.MatchString(text) || attributionDate.MatchString(text) || quotesBot(lines[n+1:])
			if sure && attributionVerb.MatchString(text) || addressEnd.MatchString(text) {
				return n + 1
			}
			return 0
		}
	}
	return 0
}

// quotesBot reports whether lines begin with a quote of a reply of cg's, from its first line on.
func quotesBot(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return !blank(line) })
	return i >= 0 && quoted(lines[i]) && banner.MatchString(bare(lines[i])+"\n")
}

func mayBeginAttribution(line string) bool {
	line = strings.TrimSpace(line)
	return (attributionStart.MatchString(line) || mailAddress.MatchString(line)) && attributionDate.MatchString(line)
}

// oldMessageFollows reports whether all from here on is a mail program's.
func oldMessageFollows(lines []string) bool {
	const headerLines = 6
	first := strings.TrimSpace(lines[0])
	if headerFrom.MatchString(first) {
		return mailAddress.MatchString(first) || slices.ContainsFunc(lines[1:min(len(lines), headerLines)], headerMore.MatchString)
	}
	return separator.MatchString(first) || footer.MatchString(first)
}

func withoutLastRule(lines []string) []string {
	for len(lines) > 0 && rule.MatchString(strings.TrimSpace(lines[len(lines)-1])) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
