package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var (
	// Chrome comes first. Where there are both, as on GitHub's runners, Ubuntu may deny Chromium its sandbox.
	commands = []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "microsoft-edge", "microsoft-edge-stable"}
	macApps  = []string{"Google Chrome", "Chromium", "Microsoft Edge"}
)

// Find returns the browser that the setting names, or with no setting the first that is installed.
func Find(setting string) (string, error) {
	if setting != "" {
		program, err := exec.LookPath(programOf(setting))
		if err != nil {
			return "", diag.Errorf("site.browser names %s, which is no program", setting).
				Fixf("correct it in cg.toml, or remove it to let cg look for Chrome, Chromium or Edge")
		}
		return program, nil
	}
	for _, name := range candidates(runtime.GOOS) {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", diag.Errorf("no browser was found").
		Fixf("install Google Chrome, Chromium or Microsoft Edge, or name yours with browser = \"PATH\" under [site] in cg.toml")
}

func candidates(system string) (names []string) {
	if system == "darwin" {
		home, _ := os.UserHomeDir()
		for _, app := range macApps {
			for _, top := range []string{"/", home} {
				names = append(names, programOf(filepath.Join(top, "Applications", app+".app")))
			}
		}
	}
	return append(names, commands...)
}

// programOf returns the program within a Mac's application, and any other name as it is.
func programOf(name string) string {
	if app, ok := strings.CutSuffix(filepath.Base(name), ".app"); ok {
		return filepath.Join(name, "Contents", "MacOS", app)
	}
	return name
}
