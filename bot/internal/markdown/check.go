package markdown

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	noteWords    = 80
	summaryWords = 120
	longestReply = 60_000 // GitHub takes 65,536 characters, cg's heading and marker included.
)

// Each check returns the model's text ready for use, or why it is refused. Nothing is ever
// cut. An error quotes no secret, so it may be logged, and shown to the model.

// CheckReply checks a comment for GitHub, whose formulas may use the macros.
func CheckReply(text string, macros tex.Macros) (string, error) {
	text = allForGitHub(disarm(normal(text)), macros)
	if n := utf8.RuneCountInString(text); n > longestReply {
		return "", fmt.Errorf("it is too long: %d characters, and the limit is %d", n, longestReply)
	}
	return passed(text, checkForm(text), checkRendered(text), checkHTMLStays(text))
}

// checkHTMLStays refuses a reply that ForGitHub would take apart further when it is posted. What
// was plain text in HTML would then be Markdown that nothing has checked.
func checkHTMLStays(text string) error {
	if withFormulasOutsideHTML(text) != text {
		return errors.New("it has a formula inside HTML, where GitHub does not show it")
	}
	return nil
}

var summaryHeading = regexp.MustCompile(`^# .*\n+`)

// CheckSummary checks a reader's summary, which /summary posts on GitHub.
func CheckSummary(text string) (string, error) {
	text = disarm(summaryHeading.ReplaceAllString(normal(text), "")) // cg writes that line itself.
	return passed(text, checkWords(text, summaryWords), checkForm(text), checkRendered(ForGitHub(text, nil, 0)))
}

// CheckNote checks a reader's note for the site at siteURL.
func CheckNote(text, siteURL string) (string, error) {
	written := normal(text)
	text = disarmNote(written)
	return passed(text, checkWords(text, noteWords), checkForm(text), checkFormulasStay(written, text), notes.CheckReader(text, siteURL))
}

// checkFormulasStay refuses a text in which a stray mark has paired with one that disarm added.
func checkFormulasStay(written, disarmed string) error {
	if !slices.Equal(formulas(written), formulas(disarmed)) {
		return errors.New("it has a backtick or dollar sign without a partner, which would change its formulas")
	}
	return nil
}

func passed(text string, faults ...error) (string, error) {
	for _, err := range faults {
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// banner is cg's own first line, which a model may copy from an earlier reply.
var banner = regexp.MustCompile(`^[*_]*AI · unverified[*_]*\s*\n\s*`)

func normal(text string) string {
	return banner.ReplaceAllString(strings.TrimSpace(withoutInvisible(plainLines(text))), "")
}

func checkWords(text string, most int) error {
	if n := Words(text); n > most {
		return fmt.Errorf("it is too long: %d words, and the limit is %d", n, most)
	}
	return nil
}

func checkForm(text string) error {
	switch {
	case text == "":
		return errors.New("it is empty")
	case strings.Contains(text, "<!--"): // It is refused in code too, since a reader's quote may lose the backticks.
		return errors.New("it contains an HTML comment, which could pass for a marker of cg's")
	case credential.MatchString(unescaped(text)):
		return errors.New("it contains what looks like a credential")
	}
	return nil
}

var (
	gitHubMarkdown = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(mdhtml.WithUnsafe()))
	mention        = regexp.MustCompile(`(?:^|[^a-zA-Z0-9_])@[a-zA-Z0-9]`)
)

// checkRendered looks at the comment as GitHub does, as HTML. It is what makes disarm safe
// to trust: whatever spelling that one misses is refused here.
func checkRendered(markdown string) error {
	page, err := rendered(markdown)
	if err != nil {
		return err
	}
	for n := range page.Get(0).Descendants() {
		switch {
		case n.Type == html.CommentNode:
			return errors.New("it contains hidden text")
		case n.Type == html.TextNode && mention.MatchString(n.Data) && !inCode(n):
			return errors.New("it contains an @-mention")
		case n.Type == html.ElementNode && media.MatchString(n.Data):
			return fmt.Errorf("it contains an image or other embedded content (%s)", n.Data)
		}
	}
	return nil
}

// media are the elements that load something, and those whose content this parser would
// not read although GitHub does.
var media = regexp.MustCompile(`^(img|image|picture|source|video|audio|svg|object|embed|iframe|script|style|textarea|title|xmp|plaintext|no(embed|frames|script))$`)

// inCode also counts links, inside which GitHub finds no mention.
func inCode(n *html.Node) bool {
	for parent := range n.Ancestors() {
		if parent.Data == "code" || parent.Data == "pre" || parent.Data == "a" {
			return true
		}
	}
	return false
}
