package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// manual returns the README, the list of changes and the pages under docs/, by their path from the top of the tree.
func manual(t *testing.T) map[string]string {
	top := &cgtest.Folder{T: t, Dir: cgtest.Root()}
	pages := map[string]string{"README.md": top.Read("README.md"), "CHANGELOG.md": top.Read("CHANGELOG.md")}
	for name, content := range top.In("docs").Files() {
		if path.Ext(name) == ".md" {
			pages["docs/"+name] = content
		}
	}
	return pages
}

func commands(cmd *cobra.Command) []*cobra.Command {
	list := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		list = append(list, commands(sub)...)
	}
	return list
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range commands(rootCommand(new(app))) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
	}
}

func TestEveryCommandThatTheManualNamesExists(t *testing.T) {
	mention := regexp.MustCompile("(?m)(?:^ *|^\\$ |`|&& )cg ((?:[a-z]+|--[a-z-]+)(?: [^`#&|>\\\\\n]*)?)")
	for name, page := range manual(t) {
		for _, m := range mention.FindAllStringSubmatch(page, -1) {
			root := rootCommand(new(app))
			root.InitDefaultVersionFlag()
			cmd, rest, _ := root.Find(strings.Fields(m[1]))
			for i, word := range rest {
				flag, isFlag := strings.CutPrefix(word, "--")
				if isFlag && flag != "help" && cmd.Flag(flag) == nil || i == 0 && !isFlag && cmd.HasSubCommands() && word == strings.ToLower(word) {
					t.Errorf("%s names `cg %s`", name, m[1])
				}
			}
		}
	}
}

func TestEverySettingHasOneRowInTheManual(t *testing.T) {
	page := manual(t)["docs/reference/settings.md"]
	for _, name := range config.Settings() {
		if rows := strings.Count(page, "\n| `"+name+"` |"); strings.Contains(name, ".") && rows != 1 {
			t.Errorf("%s has %d rows in docs/reference/settings.md", name, rows)
		}
	}
}

func TestTheManualsLinksAndPicturesLeadSomewhere(t *testing.T) {
	pages := manual(t)
	anchors, links := map[string][]string{}, map[string][]string{}
	for name, page := range pages {
		anchors[name], links[name] = anchorsAndLinks([]byte(page))
	}
	for name := range pages {
		for _, link := range links[name] {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			_, err := os.Stat(filepath.Join(cgtest.Root(), target))
			if err != nil || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s links to %s", name, link)
			}
		}
		if name != "README.md" && !slices.Contains(links["README.md"], name) {
			t.Errorf("the README does not lead to %s", name)
		}
	}
}

// anchorsAndLinks returns the anchors that GitHub gives a page's headings, and where its links and pictures lead.
func anchorsAndLinks(page []byte) (anchors, links []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(page))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // This returns no error.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			words := punctuation.ReplaceAllString(strings.ToLower(string(node.Lines().Value(page))), "")
			anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		}
		return ast.WalkContinue, nil
	})
	return anchors, links
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	pages, mention := manual(t), regexp.MustCompile(`docs/[a-z/-]+\.md`)
	top := &cgtest.Folder{T: t, Dir: cgtest.Root()}
	for _, folder := range []string{"assets", "blocks", "bot", "cmd", "internal", "notes", "site"} {
		for name, content := range top.In(folder).Files() {
			for _, page := range mention.FindAllString(content, -1) {
				if pages[page] == "" {
					t.Errorf("%s/%s names %s", folder, name, page)
				}
			}
		}
	}
}

func TestTheWorkflowsPassActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		cgtest.Missing(t, "workflow", "actionlint on the PATH")
	}
	f, count := cgtest.NewFolder(t), 0
	for name, page := range manual(t) {
		for _, m := range regexp.MustCompile("(?s)```yaml\n(name:.*?)```").FindAllStringSubmatch(page, -1) {
			count++
			f.Write(fmt.Sprint(count, ".yml"), m[1])
			if out, err := exec.Command(actionlint, f.Path(fmt.Sprint(count, ".yml"))).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
		}
	}
	own := exec.Command(actionlint, ".github/workflows/test.yml")
	own.Dir = cgtest.Root()
	if out, err := own.CombinedOutput(); err != nil {
		t.Errorf("the repository's own workflow: %v\n%s", err, out)
	}
	if count < 2 {
		t.Errorf("found %d workflows, and there are one for the check and one for the bot", count)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/cwlin4916/collaborative-generation/"
	// A package belongs to the first layer that its path starts with.
	layers := []string{
		"cmd", "internal/desk", "internal/setup", "internal/doctor", "internal/impact", "internal/status",
		"internal/guess", "bot", "site", "assets", "internal/migrate", "notes", "internal/pin",
		"internal/depend", "blocks", "internal",
	}
	layer := func(pkg string) int {
		return slices.IndexFunc(layers, func(top string) bool { return strings.HasPrefix(pkg+"/", module+top+"/") })
	}
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	cgtest.Must(t, err)
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		if !strings.HasPrefix(packages[0], module) {
			continue
		}
		if strings.HasPrefix(packages[0], module+"internal/dev/") {
			t.Errorf("%s is in the binary", packages[0])
		}
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, module) && layer(imported) < layer(packages[0]) {
				t.Errorf("%s imports %s", packages[0], imported)
			}
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	f := cgtest.NewFolder(t)
	cgtest.Contains(t, f.CG("--version").Stdout, "cg version ")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		cgtest.Contains(t, f.CG("completion", shell).Stdout, "__complete")
	}
	cgtest.Contains(t, f.CG("__complete", "site", "de").Stdout, "deploy")
}
