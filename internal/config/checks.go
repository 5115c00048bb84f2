package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

const defaultCheckTimeout = 2 * time.Minute

// A Check is a program of the author's that tests what a block says.
type Check struct {
	By      string   `toml:"by"`    // shown to readers
	Run     []string `toml:"run"`   // the program and its arguments; it starts in the project folder
	Files   []string `toml:"files"` // absolute
	Timeout Duration `toml:"timeout"`
}

func (k *checker) checks() {
	for _, name := range slices.Sorted(maps.Keys(k.Checks)) {
		c := k.Checks[name]
		table := "checks." + name + "."
		if !workspaceName.MatchString(name) {
			k.fail("checks."+name, fmt.Sprintf("%q cannot name a check", name), `use letters, digits and "-"`)
		}
		if len(c.Run) == 0 || c.Run[0] == "" {
			k.fail(table+"run", table+"run is missing", `name the program and its arguments: run = ["python3", "checks/`+name+`.py"]`)
		}
		for i, file := range c.Files {
			c.Files[i] = k.absolute(file)
		}
		c.By = cmp.Or(c.By, "a program")
		c.Timeout.Duration = cmp.Or(c.Timeout.Duration, defaultCheckTimeout)
		k.Checks[name] = c
	}
}
