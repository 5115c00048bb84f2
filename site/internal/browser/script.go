package browser

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed script/*.ts
var sources embed.FS

// Version changes with the script that runs in each page, and so with what a page may draw.
var Version = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(sources, "script/*") // Embedded files can't fail to be read.
	for _, name := range names {
		data, _ := sources.ReadFile(name)
		sum.Write(data)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
})

// workerParameter marks the request for a worker's script.
const workerParameter = "cg-worker"

// scripts are those that run before a page's own, and before a worker's own.
type scripts struct{ page, worker string }

func bundleScripts() (s scripts, err error) {
	s.worker, err = bundle("./worker", nil)
	if err != nil {
		return s, err
	}
	quoted, _ := json.Marshal(s.worker) // Any string has an encoding.
	s.page, err = bundle("./main", map[string]string{"WORKER_SCRIPT": string(quoted), "WORKER_PARAMETER": strconv.Quote(workerParameter)})
	return s, err
}

// forPage returns the script with the settings of one drawing.
func (s scripts) forPage(p Page) string {
	return fmt.Sprintf("((SECOND, PATIENT, NOW) => {%s})(%t, %t, %d)", s.page, p.Second, p.Patient, p.Now.UnixMilli())
}

func bundle(entry string, constants map[string]string) (string, error) {
	embedded := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join("script", args.Path+".ts"), Namespace: "cg"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			data, err := sources.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderTS}, err
		})
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Plugins: []api.Plugin{{Name: "embedded", Setup: embedded}}, AbsWorkingDir: "/",
		Define: constants, Bundle: true, Format: api.FormatIIFE, Target: api.ES2022, MinifyWhitespace: true,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("bundling the drawing script: %s", result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents), nil
}
