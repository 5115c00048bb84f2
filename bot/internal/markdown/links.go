package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Links returns the addresses that a comment links to, as GitHub reads it.
func Links(markdown string) []string { return attributes(markdown, "a", "href") }

// Images returns the addresses of the images that a comment shows.
func Images(body string) []string {
	if !strings.Contains(body, "![") && !strings.Contains(strings.ToLower(body), "<img") {
		return nil
	}
	// To GitHub n![z](x) is an image too, but nobody means it as one.
	return slices.DeleteFunc(attributes(plainLines(body), "img", "src"), func(address string) bool { return !strings.Contains(address, "//") })
}

func attributes(markdown, tag, name string) (values []string) {
	page, err := rendered(markdown)
	if err != nil {
		return nil
	}
	for _, element := range page.Find(tag + "[" + name + "]").EachIter() {
		if value := element.AttrOr(name, ""); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// rendered returns a comment as GitHub has it before it looks for formulas and mentions.
func rendered(markdown string) (*goquery.Document, error) {
	var page bytes.Buffer
	if err := gitHubMarkdown.Convert([]byte(markdown), &page); err != nil {
		return nil, err
	}
	return goquery.NewDocumentFromReader(&page)
}
