// Package editor opens a file in the user's own editor, as git does.
package editor

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"

	"golang.org/x/term"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// Chosen returns the editor that the user has set, or "".
func Chosen() string { return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")) }

// Open returns when the user has closed the editor. It takes no context: Ctrl-C in an
// editor is meant for the editor, and killing that would lose the text.
func Open(path string) error {
	command := Chosen()
	if command == "" {
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			return diag.Errorf("there is no editor to open").Fixf("set VISUAL or EDITOR, or give the text with --text or --file")
		}
		command = "vi"
	}
	// The variable may hold arguments, as in "code --wait", or one path with spaces.
	cmd := exec.Command("/bin/sh", "-c", command+` "$@"`, command, path)
	if _, err := exec.LookPath(command); err == nil {
		cmd = exec.Command(command, path)
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %q failed: %w", command, err)
	}
	return nil
}
