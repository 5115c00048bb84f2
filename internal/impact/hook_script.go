package impact

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/self"
)

// The scripts that cg writes where it has none to add to. Uninstalling knows them by their text.
const (
	asideSuffix  = ".before-cg"
	bareHook     = "#!/bin/sh\n# Written by `cg site hook install`. You may add lines below.\n"
	chainingHook = "#!/bin/sh\n# Written by `cg site hook install`, to run the hook that was here before.\n" +
		`if [ -x "$0` + asideSuffix + `" ]; then exec "$0` + asideSuffix + `" "$@"; fi` + "\n"
)

var shellShebang = regexp.MustCompile(`\A#! ?(?:\S*/|\S*/env +)(?:sh|bash|dash|ksh|zsh)(?: [^\r\n]*)?\n`)

// A stanza is cg's lines for one project. Several projects may share a site.
var stanza = regexp.MustCompile(`(?m)^# cg begin (".*")\n(?:.*\n){0,6}?# cg end\n`)

const stanzaFormat = `# cg begin %[1]q
if [ -z "${CG_SKIP_HOOK-}" ] && [ -f %[2]s ]; then
	(cg=%[3]s; [ -x "$cg" ] || cg=cg; exec "$cg" --config %[2]s site hook run) </dev/null || :
fi
# cg end
`

// withStanza puts the project's stanza right under the first line, where no exit or exec of
// the script's own can come before it.
func withStanza(script, program, settings string) string {
	shebang, rest, _ := strings.Cut(withoutStanza(script, settings), "\n")
	return shebang + "\n" + fmt.Sprintf(stanzaFormat, settings, git.ShellQuote(settings), git.ShellQuote(program)) + rest
}

// withoutStanza removes the project's stanza, and those of projects that are gone, as this
// one's is after its folder was moved.
func withoutStanza(script, settings string) string {
	return stanza.ReplaceAllStringFunc(script, func(lines string) string {
		owner, _ := strconv.Unquote(stanza.FindStringSubmatch(lines)[1])
		if _, err := os.Stat(owner); errors.Is(err, fs.ErrNotExist) || self.SameFile(owner, settings) {
			return ""
		}
		return lines
	})
}
