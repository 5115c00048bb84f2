// Package notify raises a desktop notification where the system has a way to. The text
// may be a stranger's, so it is only ever an argument: never script, option or markup.
package notify

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"time"
	"unicode"
)

const (
	deadline = 5 * time.Second
	longest  = 200 // A banner shows fewer characters than this.
)

// Send shows a notification. It reports no failure, since a machine may have no desktop
// and `cg status` tells the same news.
func Send(ctx context.Context, title, text string) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	args := command(runtime.GOOS, oneLine(title), oneLine(text))
	_ = exec.CommandContext(ctx, args[0], args[1:]...).Run()
}

// notify-send reads backslash escapes in the text, and the desktop then reads markup.
var markup = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;")

func command(system, title, text string) []string {
	if system == "darwin" {
		return []string{
			"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", title, text,
		}
	}
	return []string{"notify-send", "--app-name=cg", "--", title, markup.Replace(text)}
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
