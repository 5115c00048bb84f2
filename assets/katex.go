package assets

import (
	"cmp"
	"net/url"
)

// KaTeX is the address of a copy of KaTeX's folder dist/, as the setting public.katex has it:
// "" is the usual one, and "off" is none. The author's own pages never load it.
type KaTeX string

// The one version that is loaded. A browser refuses any other bytes, whoever serves them.
const (
	usualKaTeX      = "https://cdn.jsdelivr.net/npm/katex@0.16.47/dist/"
	katexScriptHash = "sha384-CwjPRVHTvLiMBFjEoij+QZViMV5rhTOIp7CJzl24JEqpRDA1sJFHVXXLURktbYYp"
	katexStyleHash  = "sha384-nH0MfJ44wi1dd7w6jinlyBgljjS8EJAh2JBoRad8a3VDw2K69vfaaqm4WnR+gXtA"
)

// Address returns the folder's address, or "" if there is none.
func (k KaTeX) Address() string {
	if k == "off" {
		return ""
	}
	return cmp.Or(string(k), usualKaTeX)
}

// Origin returns what a Content-Security-Policy has to allow for scripts, styles and fonts, or "".
func (k KaTeX) Origin() string {
	address, err := url.Parse(k.Address())
	if err != nil || address.Host == "" {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

// Script returns a script that typesets each formula of its page, as notes.Render marks them,
// whenever one appears. The attribute data-macros of its tag may name a macros.json; a formula
// then has the macros of the page that the nearest data-page around it names.
func (k KaTeX) Script() ([]byte, error) {
	return bundle(sources, "standalone-typeset", map[string]string{
		"KATEX_URL": literal(k.Address()), "KATEX_SCRIPT_HASH": literal(katexScriptHash), "KATEX_STYLE_HASH": literal(katexStyleHash),
	})
}
