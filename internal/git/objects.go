package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// An Entry is a file in a commit.
type Entry struct {
	Path   string // relative to the Repo's Dir
	Mode   string // "100644", "100755", "120000" for a link, "160000" for a submodule
	Object string
}

// Regular reports whether the entry is a plain file.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// Holds reports whether the entry's object has just this content, by the hash that names it.
func (e Entry) Holds(data []byte) bool {
	sum := sha256.New()
	if len(e.Object) == 2*sha1.Size {
		sum = sha1.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(data))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil)) == e.Object
}

// Tree lists the files of a commit that lie under the Repo's Dir.
func (r Repo) Tree(ctx context.Context, commit string) ([]Entry, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for record := range strings.SplitSeq(out, "\x00") {
		meta, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 {
			entries = append(entries, Entry{Path: path, Mode: fields[0], Object: fields[2]})
		}
	}
	return entries, nil
}

// Read returns the content of each entry, by path, from one git process.
func (r Repo) Read(ctx context.Context, entries []Entry) (map[string][]byte, error) {
	files := make(map[string][]byte, len(entries))
	if len(entries) == 0 {
		return files, nil
	}
	var request bytes.Buffer
	for _, e := range entries {
		request.WriteString(e.Object + "\n")
	}
	out, err := r.Pipe(ctx, &request, "cat-file", "--batch", "--buffer")
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git does not have the content of %s", e.Path)
		}
		files[e.Path] = rest[:size:size]
		out = rest[size+1:]
	}
	return files, nil
}

// Versions returns every content that a file has had in the history of a commit, the latest first.
func (r Repo) Versions(ctx context.Context, commit, path string) ([]Entry, error) {
	out, err := r.Run(ctx, "rev-list", "--objects", "--full-history", commit, "--", path)
	var entries []Entry
	for line := range strings.Lines(out) {
		if object, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); name == path {
			entries = append(entries, Entry{Path: path, Mode: "100644", Object: object})
		}
	}
	return entries, err
}

// EverHad returns the path of every file that was added in the history of a commit.
func (r Repo) EverHad(ctx context.Context, commit string) ([]string, error) {
	commits, err := r.Pipe(ctx, nil, "rev-list", commit)
	if err != nil {
		return nil, err
	}
	out, err := r.Pipe(ctx, bytes.NewReader(commits), "diff-tree", "--stdin", "--root", "-m", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=A")
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// A Change is a commit to be made.
type Change struct {
	Parent  string // "" for the first commit
	Author  string // "Name <address>"
	Message string
	Write   map[string][]byte
	Remove  []string
}

// Commit makes a commit without a work tree or an index, and returns its name. No branch moves.
func (r Repo) Commit(ctx context.Context, c Change) (string, error) {
	const ref = "refs/cg/commit"
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit %s\ncommitter %s now\ndata %d\n%s\n", ref, c.Author, len(c.Message), c.Message)
	if c.Parent != "" {
		fmt.Fprintf(&stream, "from %s\n", c.Parent)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, path := range c.Remove {
		fmt.Fprintf(&stream, "D \"%s\"\n", quote(path))
	}
	for path, data := range c.Write {
		fmt.Fprintf(&stream, "M 100644 inline \"%s\"\ndata %d\n%s\n", quote(path), len(data), data)
	}
	// On a Mac git would take ch/ for the Ch/ that is there, and a web server does not.
	if _, err := r.Pipe(ctx, &stream, "-c", "core.ignorecase=false", "fast-import", "--quiet", "--force", "--date-format=now"); err != nil {
		return "", err
	}
	return r.Run(ctx, "rev-parse", ref)
}
