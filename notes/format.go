package notes

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1" // as encoding/json, in a third of the time

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// Parse reads a notes.json, and gives an id to each entry that lacks one. An error is a
// diagnostic in the named file. It walks the tokens because Unmarshal would silently
// keep only the last of two equal keys, and so lose notes.
func Parse(file string, data []byte) ([]Note, error) {
	data, err := textfile.Decode(file, data)
	if err != nil {
		return nil, err
	}
	p := parser{file: file, data: data, Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), json.DefaultOptionsV1()), lines: map[string]int{}}
	if !json.Valid(data) {
		return nil, p.syntaxError()
	}
	if err := p.expect('{', `the file must be one object: {"key": [notes]}`); err != nil {
		return nil, err
	}
	var list []Note
	for p.PeekKind() != '}' {
		key := p.name()
		if err := p.expect('[', fmt.Sprintf("%q must hold a list of notes in [ ]", key)); err != nil {
			return nil, err
		}
		for p.PeekKind() != ']' {
			n, err := p.note(key)
			if err != nil {
				return nil, err
			}
			list = append(list, n)
		}
		_, _ = p.ReadToken()
	}
	for i := range list {
		for twin := 0; list[i].ID == ""; twin++ {
			if id := derivedID(list[i], twin); p.lines[id] == 0 {
				list[i].ID, p.lines[id] = id, -1
			}
		}
	}
	return list, nil
}

// parser reads JSON that is known to be valid, so only its shape can be wrong.
type parser struct {
	*jsontext.Decoder
	file          string
	data          []byte
	lines         map[string]int // of each id
	counted, line int
}

func (p *parser) fail(line int, message, fix string) error {
	return diag.Errorf("%s", message).At(p.file, line).Fixf("%s", fix)
}

func (p *parser) lineAt(offset int64) int {
	end := min(int(offset), len(p.data))
	p.line += bytes.Count(p.data[p.counted:end], []byte("\n"))
	p.counted = end
	return p.line + 1
}

func (p *parser) syntaxError() error {
	var syntax *json.SyntaxError
	if err := json.Unmarshal(p.data, new(any)); !errors.As(err, &syntax) {
		return p.fail(1, fmt.Sprint(err), "correct the file")
	}
	at := max(syntax.Offset-1, 0) // the offset is just past the fault, or at the start of a number that is cut off
	before := bytes.TrimSpace(p.data[:at])
	switch message := syntax.Error(); {
	case len(bytes.TrimSpace(p.data)) == 0:
		return p.fail(1, "the file is empty", "restore it, or delete it to start again from the published notes")
	case bytes.HasSuffix(before, []byte(",")) && bytes.ContainsAny(p.data[at:at+1], "]}"):
		return p.fail(p.lineAt(int64(bytes.LastIndexByte(p.data[:at], ','))), "a comma stands after the last entry", "delete the comma")
	case strings.Contains(message, "escape"):
		return p.fail(p.lineAt(at), "this is not JSON: "+message, `write each backslash twice, as in \\alpha`)
	default:
		return p.fail(p.lineAt(at), "this is not JSON: "+message, "look for a missing comma, quote or bracket")
	}
}

func (p *parser) expect(delim jsontext.Kind, message string) error {
	if token, _ := p.ReadToken(); token.Kind() != delim {
		return p.fail(p.lineAt(p.InputOffset()), message, "docs/reference/files.md shows the format")
	}
	return nil
}

func (p *parser) name() string {
	token, _ := p.ReadToken()
	return token.String()
}

func (p *parser) note(key string) (Note, error) {
	n := Note{Pin: pin.Pin{Key: key}}
	if err := p.expect('{', fmt.Sprintf("each note of %q must be an object in { }", key)); err != nil {
		return n, err
	}
	start := p.lineAt(p.InputOffset())
	seen := make([]string, 0, 32)
	for p.PeekKind() != '}' {
		name := p.name()
		line := p.lineAt(p.InputOffset())
		value, _ := p.ReadValue()
		if slices.Contains(seen, name) {
			return n, p.fail(line, fmt.Sprintf("the note has %q twice", name), "delete one")
		}
		seen = append(seen, name)
		if want := n.set(name, value); want != "" {
			return n, p.fail(line, fmt.Sprintf("%q must be %s", name, want), "docs/reference/files.md shows the format")
		}
	}
	_, _ = p.ReadToken()
	switch {
	case !slices.Contains(seen, "text"):
		return n, p.fail(start, `the note has no "text"`, "add it, or delete the whole entry")
	case len(n.Text) > maxText:
		return n, p.fail(start, fmt.Sprintf("the note's text has %d bytes, and the limit is %d", len(n.Text), maxText), "shorten it")
	case n.ID != "" && p.lines[n.ID] != 0:
		return n, p.fail(start, fmt.Sprintf("the note at line %d has the id %q too", p.lines[n.ID], n.ID), `delete the copy, or its "id" to make it a new note`)
	}
	p.lines[n.ID] = start
	return n, nil
}

// field returns where a field is stored, and the type that it must have. One that a build works
// out asks for no type: with the wrong one it is as good as none.
func (n *Note) field(name string) (field any, want string) {
	const text = "text in quotes"
	switch name {
	case "by":
		return &n.By, text
	case "page":
		return &n.Page, text
	case "rev":
		return &n.Rev, text
	case "date":
		return &n.Date, text
	case "text":
		return &n.Text, text
	case "id":
		return &n.ID, text
	case "kind":
		return &n.Kind, text
	case "hash":
		return &n.Hash, text
	case "question":
		return &n.Question, text
	case "fixed":
		return &n.Fixed, text
	case "rests_on":
		return &n.RestsOn, "an object of keys and digests"
	case "part":
		return &n.Part, text
	case "repeated":
		return &n.Repeated, "true or false"
	case "quoted":
		return &n.Quoted, "true or false"
	case "accepts":
		return &n.Accepts, "a list of hashes"
	case "shared":
		return &n.Shared, "true or false"
	case "stale":
		return &n.Stale, ""
	case "under":
		return &n.Under, ""
	case "because":
		return &n.Because, ""
	case "block_title":
		return &n.BlockTitle, ""
	case "passage":
		return &n.Passage, ""
	case "memory":
		return &n.Memory, ""
	case "statement":
		return &n.Statement, ""
	case "changes":
		return &n.ChangesFile, ""
	}
	return nil, ""
}

// set stores one field. If the value has the wrong type, it returns the right one.
func (n *Note) set(name string, value json.RawMessage) (want string) {
	if name == "text" && string(value) == "null" {
		return "text in quotes"
	}
	if field, want := n.field(name); field != nil {
		if json.Unmarshal(value, field) != nil {
			return want
		}
		return ""
	}
	switch name {
	case "issue":
		// A shell script may have written the number in quotes.
		number, err := strconv.Atoi(strings.TrimSuffix(strings.Trim(string(value), `"#`), ".0"))
		if (err != nil || number < 0) && string(value) != "null" {
			return "the number of an issue"
		}
		n.Issue = number
	case "html", "html_for":
	default:
		if n.unknown == nil {
			n.unknown = map[string]json.RawMessage{}
		}
		var compact bytes.Buffer
		_ = json.Compact(&compact, value)
		n.unknown[name] = compact.Bytes()
	}
	return ""
}

// Marshal returns the notes as a notes.json: keys in order, one field to a line.
func Marshal(list []Note) []byte {
	type entry struct {
		*Note
		Unknown map[string]json.RawMessage `json:",embed"`
	}
	byKey := map[string][]entry{}
	for i, n := range list {
		byKey[n.Key] = append(byKey[n.Key], entry{&list[i], n.unknown})
	}
	return encode(byKey)
}

// encode writes one field to a line.
func encode(v any) []byte { return append(encodeLine(v, jsontext.WithIndent("  ")), '\n') }

// encodeLine leaves "<" and "&" as they are, since people read and edit the files.
func encodeLine(v any, options ...jsonv2.Options) []byte {
	data, err := jsonv2.Marshal(v, json.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsonv2.JoinOptions(options...))
	if err != nil {
		panic(err) // Only strings, numbers and JSON that was parsed get here.
	}
	return data
}
