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

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed script
var sources embed.FS

// Settings is all that the script knows before it has fetched anything.
type Settings struct {
	SiteURL string // where the pages are published; ends in "/"
	RepoURL string // the comments repository, as in https://github.com/example/comments
}

// Bundle returns comments.js. The same settings give the same bytes.
func Bundle(s Settings) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints:       []string{"./main"},
		Plugins:           []api.Plugin{{Name: "embedded", Setup: serveEmbedded}},
		Define:            map[string]string{"SITE_URL": literal(s.SiteURL), "REPO_URL": literal(s.RepoURL)},
		AbsWorkingDir:     "/", // so that nothing depends on the folder that cg runs in
		Bundle:            true,
		Format:            api.FormatIIFE,
		Target:            api.ES2021,
		Charset:           api.CharsetASCII, // a script is decoded in its page's encoding
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LogLevel:          api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundling comments.js: %s", result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

// Digest changes whenever the embedded sources do, so a build can tell that its bundle is current.
func Digest() string {
	sum := sha256.New()
	entries, _ := fs.ReadDir(sources, "script") // embedded files can't fail to be read
	for _, entry := range entries {
		data, _ := sources.ReadFile("script/" + entry.Name())
		_, _ = fmt.Fprintf(sum, "%s %d\n%s", entry.Name(), len(data), data)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

func serveEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		name := path.Join("script", args.Path)
		if path.Ext(name) == "" {
			name += ".ts"
		}
		return api.OnResolveResult{Path: name, Namespace: "cg"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := sources.ReadFile(args.Path)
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
	result := api.Transform(css, api.TransformOptions{Loader: api.LoaderCSS, MinifyWhitespace: true, MinifySyntax: true})
	text := string(result.Code)
	return api.OnLoadResult{Contents: &text, Loader: api.LoaderText, Errors: result.Errors}, nil
}

func literal(s string) string {
	data, _ := json.Marshal(s) // a string always has a JSON form
	return string(data)
}
