package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// Quoted mail is what repeats earlier comments, GitHub's footer, and the header above them.
// Nothing here knows the words of any language but those of GitHub's own lines.

// origin is where a line of a comment comes from.
type origin int

const (
	own      origin = iota // its writer wrote it
	doubtful               // it goes to the model, and stays out of a note
	mailed                 // a mail program put it there
)

// A reading is a comment's lines, each with its origin.
type reading struct {
	lines   []string
	origins []origin
	earlier earlier
	isMail  bool
}

var (
	gitHubFooter   = regexp.MustCompile(`^(— ?)?(Reply to this email directly|You are receiving this because you (are|were|commented|authored|modified)|Message ID: <?\S+@)`)
	gitHubPreamble = regexp.MustCompile(`^\S+ (left a comment|created an issue) \(\S+#\d+\)`)
	footerWords    = strings.Fields(`reply to this email directly view it on github or unsubscribe you are receiving because
		were commented authored modified mentioned assigned subscribed the thread open close state message id`)
)

func read(lines []string, before earlier) *reading {
	r := &reading{lines: lines, origins: make([]origin, len(lines)), earlier: before}
	lastFooter := -1
	for i, line := range lines {
		if gitHubFooter.MatchString(bare(line)) {
			lastFooter = i
		}
	}
	start := r.mailStart(lastFooter)
	r.isMail = start < len(lines)
	r.readAbove(start)
	if r.isMail {
		r.readMail(start, lastFooter)
	}
	return r
}

// upTo returns the lines whose origin is at most the given one.
func (r *reading) upTo(most origin) []string {
	var lines []string
	for i, line := range r.lines {
		if r.origins[i] <= most {
			lines = append(lines, line)
		}
	}
	return lines
}

// mailStart returns the line at which quoted mail begins, or the number of lines.
func (r *reading) mailStart(lastFooter int) int {
	for i, line := range r.lines {
		if n := r.header(i, i < lastFooter); n > 0 {
			return r.backOverRules(i)
		}
		if gitHubFooter.MatchString(bare(line)) {
			return r.headlessStart(i)
		}
	}
	return len(r.lines)
}

func (r *reading) backOverRules(i int) int {
	for i > 0 && isRule(r.lines[i-1]) {
		i--
	}
	return i
}

// headlessStart finds the start of a mail whose header has no shape that is known here. The
// lines above the old message may be that header, unless they are sentences or all that was written.
func (r *reading) headlessStart(footer int) int {
	start := footer
	for start > 0 && r.partOfOldMessage(start-1, quoted(r.lines[footer])) {
		start--
	}
	above := start
	for above > 0 && !blank(r.lines[above-1]) && !sentenceEnd.MatchString(r.lines[above-1]) {
		above--
	}
	if above > 0 && slices.ContainsFunc(r.lines[start:footer], r.repeats) {
		r.mark(above, start, doubtful)
	}
	return start
}

func (r *reading) partOfOldMessage(i int, marked bool) bool {
	line := r.lines[i]
	if marked {
		return quoted(line) || blank(line)
	}
	return isRule(line) || r.repeats(line)
}

// readAbove doubts what the writer's own part repeats of other comments: a quote that they
// chose tells the model what is meant, but its words are not theirs to publish.
func (r *reading) readAbove(end int) {
	for i := 0; i < end; i++ {
		n := quoteLength(r.lines[i:end])
		if slices.ContainsFunc(r.lines[i:i+n], r.copies) {
			r.mark(r.introduction(i), i+n, doubtful)
		}
		if n == 0 && endsInColon(r.lines[i]) {
			if copied := r.wholeCopy(i+1, end); copied > 0 {
				r.mark(i, i+1+copied, doubtful)
			}
		}
		i += max(n-1, 0)
	}
}

// wholeCopy counts the lines from start on that repeat all of an earlier comment, with no marks.
// A few words may be the same by chance.
func (r *reading) wholeCopy(start, end int) int {
	const fewestWords = 4
	var run strings.Builder
	count := 0
	for i := start; i < end; i++ {
		more := words(r.lines[i])
		if len(more) > 0 && !r.copies(r.lines[i]) {
			break
		}
		for _, word := range more {
			run.WriteString(" " + word)
		}
		count += len(more)
		if count >= fewestWords && r.earlier.holdWhole(run.String()[1:]) {
			return i + 1 - start
		}
	}
	return 0
}

// introduction returns the line that brings in a quote, as "Ann wrote:" does, or else the quote's first.
func (r *reading) introduction(quote int) int {
	for i, line := range slices.Backward(r.lines[:quote]) {
		if endsInColon(line) {
			return i
		} else if !blank(line) {
			break
		}
	}
	return quote
}

// readMail reads from the header on. Where the old message has ">" marks, a line without one
// is the writer's. Where it has none, only its words tell.
func (r *reading) readMail(start, lastFooter int) {
	marked := r.hasMarks(start)
	inFooter := false
	last := mailed
	wroteAbove := slices.ContainsFunc(r.lines[:start], func(line string) bool { return !blank(line) })
	for i := start; i < len(r.lines); i++ {
		line := r.lines[i]
		if n := r.header(i, i < lastFooter); n > 0 {
			r.mark(i, i+n, mailed)
			i, last = i+n-1, mailed
			continue
		}
		inFooter = gitHubFooter.MatchString(bare(line)) || inFooter && !blank(line)
		belowFooter := lastFooter >= 0 && i > lastFooter
		switch {
		case inFooter && onlyFooterWords(line), last == mailed && isRule(line) && !blank(line):
			last = mailed
		case marked && !quoted(line) && !r.wrapped(i):
			last = own
		case len(words(line)) == 0: // A line without words goes with the line before.
		case belowFooter && !quoted(line) && !wroteAbove:
			last = own
		case belowFooter && !quoted(line), !r.repeats(line):
			last = doubtful
		default:
			last = mailed
		}
		r.origins[i] = last
	}
}

// hasMarks reports whether the old message that starts here is quoted with ">".
func (r *reading) hasMarks(start int) bool {
	for i := start; i < len(r.lines); i++ {
		if quoted(r.lines[i]) {
			return true
		} else if n := r.header(i, true); n > 0 {
			i += n - 1
		} else if !isRule(r.lines[i]) {
			break
		}
	}
	return false
}

// wrapped reports whether a mail program may have broken this line off the quoted one above.
func (r *reading) wrapped(i int) bool {
	if i == 0 || blank(r.lines[i]) || !quoted(r.lines[i-1]) {
		return false
	}
	return i+1 < len(r.lines) && quoted(r.lines[i+1]) || r.repeats(r.lines[i-1]+" "+r.lines[i])
}

func (r *reading) mark(from, to int, o origin) {
	for i := from; i < to; i++ {
		r.origins[i] = o
	}
}

// repeats reports whether a line is a piece of an earlier comment, or what GitHub and cg put above one.
func (r *reading) repeats(line string) bool {
	text := bare(line)
	return banner.MatchString(text+"\n") || gitHubPreamble.MatchString(text) || r.copies(line)
}

func (r *reading) copies(line string) bool { return r.earlier.hold(words(bare(line))) }

func onlyFooterWords(line string) bool {
	return !slices.ContainsFunc(words(line), func(word string) bool { return !slices.Contains(footerWords, word) })
}

// mangled is what mail programs add to a text, drop from it, or spell in their own way.
var mangled = regexp.MustCompile(`https?://[^\s<>]+|\S+@\S+|&#?\w+;|\[image[^\]]*\]`)

func words(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, "/@&[") { // Most lines have none of these signs, and the pattern is slow.
			line = mangled.ReplaceAllString(strings.TrimLeft(line, "> "), " ")
		}
		found, _ := tokens(line)
		all = append(all, found...)
	}
	return all
}

// bare returns a line without its quote marks, and without the spaces that QQ spells out.
func bare(line string) string {
	return strings.TrimSpace(strings.TrimLeft(strings.ReplaceAll(line, "&nbsp;", " "), "> \t\ufeff"))
}

// quoteLength counts the lines of the quote with which lines begin.
func quoteLength(lines []string) int {
	n := 0
	for n < len(lines) && quoted(lines[n]) {
		n++
	}
	return n
}

// isRule also holds for a blank line.
func isRule(line string) bool { return strings.Trim(bare(line), "—-_| ") == "" }
