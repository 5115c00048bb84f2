package git

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// newRepo returns an empty repository that sees none of the caller's settings or tokens.
func newRepo(t *testing.T, initFlags ...string) (Repo, *cgtest.Folder) {
	f := cgtest.NewFolder(t)
	for _, entry := range append(f.Env, "GH_TOKEN=", "GITHUB_TOKEN=", "XDG_CONFIG_HOME=") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	f.Git(append([]string{"init", "--quiet"}, initFlags...)...)
	return Repo{Dir: f.Dir}, f
}

func commit(t *testing.T, r Repo, c Change) string {
	c.Author, c.Message = "Ann <ann@example.org>", "Change"
	name, err := r.Commit(t.Context(), c)
	cgtest.Must(t, err)
	return name
}

func filesOf(t *testing.T, r Repo, commit string) map[string][]byte {
	entries, err := r.Tree(t.Context(), commit)
	cgtest.Must(t, err)
	files, err := r.Read(t.Context(), entries)
	cgtest.Must(t, err)
	return files
}

func TestFilesComeBackAsTheyWereCommitted(t *testing.T) {
	r, _ := newRepo(t)
	want := map[string][]byte{"empty": {}, "a b/é\t\"c\\\n.html": []byte("x\r\n\x00\ndata 3\n"), "-z": []byte("no line end")}
	if diff := cmp.Diff(want, filesOf(t, r, commit(t, r, Change{Write: want}))); diff != "" {
		t.Error(diff)
	}
}

func TestARenameByCaseAloneLandsOnAMac(t *testing.T) {
	r, f := newRepo(t)
	f.Git("config", "core.ignorecase", "true")
	first := commit(t, r, Change{Write: map[string][]byte{"Ch/a": []byte("a"), "Ch/b": []byte("b")}})
	second := commit(t, r, Change{Parent: first, Remove: []string{"Ch/a"}, Write: map[string][]byte{"ch/a": []byte("a")}})
	if files := filesOf(t, r, second); files["ch/a"] == nil || files["Ch/a"] != nil {
		t.Errorf("got %q", files)
	}
}

func TestHistoryKeepsWhatWasRemoved(t *testing.T) {
	r, _ := newRepo(t)
	head := commit(t, r, Change{Write: map[string][]byte{"notes": []byte("one"), "page": []byte("text")}})
	head = commit(t, r, Change{Parent: head, Write: map[string][]byte{"notes": []byte("two")}})
	head = commit(t, r, Change{Parent: head, Remove: []string{"notes"}})

	paths, err := r.EverHad(t.Context(), head)
	if err != nil || !slices.Equal(paths, []string{"notes", "page"}) {
		t.Errorf("got %q, %v", paths, err)
	}
	versions, err := r.Versions(t.Context(), head, "notes")
	if err != nil || len(versions) != 2 {
		t.Fatalf("got %v, %v", versions, err)
	}
	if latest, err := r.Read(t.Context(), versions[:1]); string(latest["notes"]) != "two" {
		t.Errorf("got %q, %v", latest, err)
	}
	if _, err := r.Read(t.Context(), []Entry{{Path: "lost", Object: strings.Repeat("1", 40)}}); err == nil {
		t.Error("an object that is not there was read")
	}
}

func TestAHooksRepositoryIsNotUsed(t *testing.T) {
	r, _ := newRepo(t)
	t.Setenv("GIT_DIR", t.TempDir())
	if dir, err := r.Run(t.Context(), "rev-parse", "--git-dir"); dir != ".git" {
		t.Errorf("got %q, %v", dir, err)
	}
	if _, err := (Repo{Dir: t.TempDir()}).Run(t.Context(), "status"); !IsNoRepository(err) {
		t.Errorf("got %v", err)
	}
}

func TestAScratchRepositoryTakesTheRemotesHash(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		remote, f := newRepo(t, "--object-format="+hash)
		f.Git("commit", "--quiet", "--allow-empty", "--message=First")
		scratch := Repo{Dir: t.TempDir(), Env: []string{"GIT_DEFAULT_HASH=sha256"}}
		cgtest.Must(t, scratch.Afresh(t.Context(), remote.Dir, func() error {
			_, err := scratch.Remote(t.Context(), remote.Dir, "fetch", "origin", "main")
			return err
		}))
	}
}

func TestAFailureOfTheRemoteSaysWhatToDo(t *testing.T) {
	r, _ := newRepo(t)
	for status, want := range map[int]string{401: "has no login", 403: "has no login", 404: "no git repository", 503: "cannot reach"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		_, err := r.Heads(t.Context(), strings.Replace(server.URL, "//", "//ann:SECRET@", 1)+"/notes.git")
		server.Close()
		if err == nil || errors.As(err, new(*Error)) || diag.IsTryLater(err) != (status == 503) {
			t.Fatalf("%d: got %v", status, err)
		}
		cgtest.Contains(t, err.Error(), want)
		cgtest.Lacks(t, err.Error(), "SECRET")
	}
}

func TestTheTokenIsOfferedToGitHubAlone(t *testing.T) {
	r, _ := newRepo(t)
	t.Setenv("GH_TOKEN", "of-the-environment")
	for _, url := range []string{"https://github.com.example.org/o/r", "http://github.com/o/r", "git@github.com:o/r", "../public.git"} {
		if ways := logins(url); len(ways) != 1 || len(ways[0]) > 0 {
			t.Errorf("%s: got %q", url, ways)
		}
	}
	// `git credential fill` asks the helper, and makes no connection.
	options := logins("https://github.com/o/r")[0]
	out, err := r.Pipe(t.Context(), strings.NewReader("url=https://github.com/o/r\n"), append(options, "credential", "fill")...)
	cgtest.Must(t, err)
	cgtest.Contains(t, string(out), "password=of-the-environment\n")
	cgtest.Lacks(t, strings.Join(options, " "), "of-the-environment")
}
