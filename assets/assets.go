// Package assets holds the browser script and its style sheet, and bundles them into
// comments.js. It reads no file of the user's and needs no Node.js.
package assets

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

//go:embed script
var sources embed.FS

// Settings is all that the script knows before it has fetched anything.
type Settings struct {
	SiteURL string // where the pages are published; ends in "/"
	RepoURL string // the comments repository, as in https://github.com/example/comments
}

// oldestBrowsers are those that docs/reference/page.md names. Newer syntax, such as nested CSS, is rewritten for them.
var oldestBrowsers = []api.Engine{
	{Name: api.EngineSafari, Version: "16"}, {Name: api.EngineFirefox, Version: "115"}, {Name: api.EngineChrome, Version: "110"},
}

// Bundle returns comments.js. The same settings give the same bytes.
func Bundle(s Settings) ([]byte, error) {
	return bundleOnce("main", map[string]string{
		"SITE_URL": literal(s.SiteURL), "REPO_URL": literal(s.RepoURL), "UNSAFE_TEX": literal(tex.UnsafePattern),
	})
}

// Standalone returns one of the scripts that are not part of comments.js: "list" for the page
// of all notes, and "reload" for the preview.
func Standalone(name string) ([]byte, error) { return bundleOnce("standalone-"+name, nil) }

// Program bundles another package's script, from script/NAME.ts of its files.
func Program(files fs.FS, name string) ([]byte, error) { return bundle(files, name, nil) }

// bundles has a function for each script that this process has asked for, by its name and settings.
var bundles sync.Map

// bundleOnce spares a preview's rebuild, and a deploy that starts over, most of their time.
func bundleOnce(name string, settings map[string]string) ([]byte, error) {
	get, _ := bundles.LoadOrStore(fmt.Sprint(name, settings), sync.OnceValues(func() ([]byte, error) { return bundle(sources, name, settings) }))
	script, err := get.(func() ([]byte, error))()
	return slices.Clone(script), err
}

// bundle gives the script its settings as constants.
func bundle(files fs.FS, name string, settings map[string]string) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints:       []string{"./" + name},
		Plugins:           []api.Plugin{{Name: "embedded", Setup: func(build api.PluginBuild) { serve(files, build) }}},
		Define:            settings,
		AbsWorkingDir:     "/", // Nothing may depend on the folder that cg runs in.
		Bundle:            true,
		Format:            api.FormatIIFE,
		Engines:           oldestBrowsers,
		Charset:           api.CharsetASCII, // A script is decoded in its page's encoding.
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LogLevel:          api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundling the %s script: %s", name, result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

// Digest changes whenever the embedded sources do, so a build can tell that its bundle is current.
func Digest() string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, tex.UnsafePattern, oldestBrowsers)
	entries, _ := fs.ReadDir(sources, "script") // embedded files can't fail to be read
	for _, entry := range entries {
		data, _ := sources.ReadFile("script/" + entry.Name())
		_, _ = fmt.Fprintf(sum, "%s %d\n%s", entry.Name(), len(data), data)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// serve lets esbuild read the folder script/ of files, and nothing else.
func serve(files fs.FS, build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := path.Join("script", args.Path)
		if path.Ext(name) == "" {
			name += ".ts"
		}
		return api.OnResolveResult{Path: name, Namespace: "cg"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := fs.ReadFile(files, args.Path)
		if err != nil {
			return api.OnLoadResult{}, err
		}
		text := string(data)
		if path.Ext(args.Path) == ".css" {
			return styleAsText(text)
		}
		return api.OnLoadResult{Contents: &text, Loader: api.LoaderTS}, nil
	})
}

// styleAsText makes a style sheet importable as a string, so that one request brings everything.
func styleAsText(css string) (api.OnLoadResult, error) {
	result := api.Transform(css, api.TransformOptions{Loader: api.LoaderCSS, Engines: oldestBrowsers, MinifyWhitespace: true, MinifySyntax: true})
	text := strings.TrimSpace(string(result.Code))
	return api.OnLoadResult{Contents: &text, Loader: api.LoaderText, Errors: result.Errors}, nil
}

// DiffCSS returns the style sheet for what worddiff.HTML writes.
func DiffCSS() string {
	css, _ := sources.ReadFile("script/diff.css") // An embedded file can't fail to be read.
	sheet, _ := styleAsText(string(css))
	return *sheet.Contents
}

func literal(s string) string {
	data, _ := json.Marshal(s) // a string always has a JSON form
	return string(data)
}
