package githubtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// Description is the path of GitHub's OpenAPI description under node_modules.
const Description = "@octokit/openapi/generated/api.github.com.json"

var (
	usedPath = regexp.MustCompile(`^/user(|/repos|s/\{username\})$|^/orgs/\{org\}/repos$|^/repos/\{owner\}/\{repo\}(|/pages(|/builds|/builds/latest)|` +
		`/branches|/contents/\{path\}|/actions/permissions|` +
		`/collaborators(|/\{username\})|/invitations(|/\{invitation_id\})|/subscri(ption|bers)|/labels(|/\{name\})|/issues(|/comments|/comments/\{comment_id\}|/\{issue_number\}(|/comments|/labels|/labels/\{name\})))$`)
	refersTo = regexp.MustCompile(`"#/components/([\w-]+)/([^"]+)"`)
)

// description is cut down to the paths in use before it is loaded: whole, it takes
// seconds and half a gigabyte.
var description = sync.OnceValues(func() (routers.Router, error) {
	data, err := os.ReadFile(filepath.Join(cgtest.Root(), "node_modules", Description))
	if err != nil {
		return nil, err
	}
	type table = map[string]json.RawMessage
	var whole, part struct {
		OpenAPI    string           `json:"openapi"`
		Info       json.RawMessage  `json:"info"`
		Paths      table            `json:"paths"`
		Components map[string]table `json:"components"`
	}
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, err
	}
	part.OpenAPI = whole.OpenAPI
	part.Info = whole.Info
	part.Paths = table{}
	part.Components = map[string]table{}
	var keep func(json.RawMessage)
	keep = func(item json.RawMessage) {
		for _, ref := range refersTo.FindAllSubmatch(item, -1) {
			kind := string(ref[1])
			name := string(ref[2])
			if part.Components[kind] == nil {
				part.Components[kind] = table{}
			}
			if part.Components[kind][name] == nil {
				part.Components[kind][name] = whole.Components[kind][name]
				keep(whole.Components[kind][name])
			}
		}
	}
	for path, item := range whole.Paths {
		if usedPath.MatchString(path) {
			part.Paths[path] = item
			keep(item)
		}
	}
	data, err = json.Marshal(part)
	if err != nil {
		return nil, err
	}
	doc, err := openapi3.NewLoader().LoadFromData(data)
	if err != nil {
		return nil, err
	}
	return gorillamux.NewRouter(doc)
})

// Validate checks a request and its answer against GitHub's description, if that is installed.
func Validate(r *http.Request, body []byte, answer *httptest.ResponseRecorder) error {
	router, err := description()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	if rest, ok := strings.CutPrefix(r.URL.Path, byID); ok { // GitHub links to this form, but does not describe it
		r.URL.Path = "/repos/" + Repo + rest
	}
	if repo, file, ok := strings.Cut(r.URL.Path, "/contents/"); ok { // this parameter alone may hold slashes
		r.URL.RawPath = repo + "/contents/" + url.PathEscape(file)
	}
	route, params, err := router.FindRoute(r)
	if err != nil {
		return err
	}
	request := &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route}
	if err := openapi3filter.ValidateRequest(r.Context(), request); err != nil {
		return err
	}
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request, Status: answer.Code, Header: answer.Header(), Body: io.NopCloser(bytes.NewReader(answer.Body.Bytes())),
	})
}
