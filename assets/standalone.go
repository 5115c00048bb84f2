package assets

import (
	"fmt"

	"github.com/evanw/esbuild/pkg/api"
)

// Standalone returns one of the scripts that import nothing and are not part of
// comments.js: "list" for the page of all notes, and "reload" for the preview.
func Standalone(name string) ([]byte, error) {
	source, err := sources.ReadFile("script/standalone-" + name + ".ts")
	if err != nil {
		return nil, err
	}
	result := api.Transform(string(source), api.TransformOptions{
		Loader: api.LoaderTS, Format: api.FormatIIFE, Target: api.ES2021, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("compiling the %s script: %s", name, result.Errors[0].Text)
	}
	return result.Code, nil
}
