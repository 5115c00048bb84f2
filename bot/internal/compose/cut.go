package compose

import "unicode/utf8"

// gap stands where some of a text is left out.
const gap = "[…]"

// clip keeps the start and the end of a text, since a question often comes last.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	most -= len(gap)
	return text[:runeStart(text, most*3/4)] + gap + text[runeStart(text, len(text)-most/4+utf8.UTFMax):]
}

// window keeps the stretch of a text around an offset.
func window(text string, at, most int) string {
	if len(text) <= most {
		return text
	}
	start, end := around(text, at, most-2*len(gap))
	stretch := text[start:end]
	if start > 0 {
		stretch = gap + stretch
	}
	if end < len(text) {
		stretch += gap
	}
	return stretch
}

// around returns the bounds of at most so many bytes of a text, with an offset as near their middle as can be.
func around(text string, at, most int) (start, end int) {
	if len(text) <= most {
		return 0, len(text)
	}
	most = max(0, most-utf8.UTFMax)
	start = max(0, min(at-most/2, len(text)-most))
	return runeStart(text, start), runeStart(text, start+most)
}

func runeStart(text string, at int) int {
	at = min(at, len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
