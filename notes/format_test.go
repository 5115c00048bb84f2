package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const sixFields = `{"w/def-a": [
  {"issue": 12, "by": "example", "page": "p.html", "rev": "2026-10-16", "date": "2026-10-20", "text": "a < b", "mine": {"n": 1.50}},
  {"issue": 12, "by": "reader", "page": "p.html", "rev": "2026-10-16", "date": "2026-10-20", "text": "twin"}
 ],
 "w/def-a": [{"issue": "13", "by": "author", "text": "under a repeated key"}]
}`

func parse(t testing.TB, text string) []notes.Note {
	t.Helper()
	list, err := notes.Parse("notes.json", []byte(text))
	cgtest.Must(t, err)
	return list
}

func TestAHandWrittenFileOpensWhole(t *testing.T) {
	list := parse(t, sixFields)
	if len(list) != 3 || list[0].ID == list[1].ID || list[2].Issue != 13 {
		t.Fatalf("got %#v", list)
	}
	if got := fmt.Sprint(list[0].ShownKind("Example"), list[1].ShownKind("Example"), list[2].ShownKind("Example")); got != "answerreaderanswer" {
		t.Errorf("kinds: %s", got)
	}
	written := string(notes.Marshal(list))
	cgtest.Contains(t, written, `"text": "a < b"`, `"n": 1.50`)
	for name, text := range map[string]string{"written": written, "Windows": "\ufeff" + strings.ReplaceAll(sixFields, "\n", "\r\n")} {
		if again := string(notes.Marshal(parse(t, text))); again != written {
			t.Errorf("the %s file gives\n%s\nwant\n%s", name, again, written)
		}
	}
}

func TestAnUnknownFieldIsTheSameHoweverItIsEscaped(t *testing.T) {
	with := func(value string) []notes.Note {
		return parse(t, `{"w/def-a": [{"id": "n", "text": "a", "mine": `+value+`}]}`)
	}
	typed := with("\"a < b\u2028\"")
	for name, other := range map[string][]notes.Note{"escaped": with(`"a \u003c b\u2028"`), "written": parse(t, string(notes.Marshal(typed)))} {
		if _, edited, _ := notes.Difference(typed, other); edited != nil {
			t.Errorf("the %s note counts as edited", name)
		}
	}
	if _, edited, _ := notes.Difference(typed, with(`"a > b\u2028"`)); len(edited) != 1 {
		t.Error("an edit of the field is not seen")
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "notes.json:1: the file is empty",
		`{"k": [{"text": null}]}`:              `"text" must be text`,
		"[]":                                   "notes.json:1: the file must be one object",
		"{\"k\": [\n{\"text\": \"a\"},\n\n]}":  "notes.json:2: a comma stands after the last entry",
		"{\n<<<<<<< HEAD\n}":                   "notes.json:2: git's conflict markers",
		"{\"k\":\n{\"text\": \"a\"}}":          `notes.json:2: "k" must hold a list`,
		"{\"k\": [\n\"a\"]}":                   "notes.json:2: each note",
		"{\"k\": [{\n\"text\": 1}]}":           `notes.json:2: "text" must be text`,
		"{\"k\": [\n{\"issue\": 1}]}":          `notes.json:2: the note has no "text"`,
		"{\"k\": [{\n\"text\": \"\\alpha\"}]}": "write each backslash twice",
		"{\"k\": [{\"text\": \"a\",\n\"text\": \"b\"}]}":                         `notes.json:2: the note has "text" twice`,
		"{\"k\": [{\"id\":\"a\",\"text\":\"\"},\n{\"id\":\"a\",\"text\":\"\"}]}": "notes.json:2: the note at line 1 has the id",
		"{\"k\": [{\"text\": \"\xe9\"}]}":                                        "notes.json:1: this is not UTF-8",
		`{"k": [{"text": "` + strings.Repeat("x", 65_537) + `"}]}`:               "the limit is 65536",
	} {
		_, err := notes.Parse("notes.json", []byte(text))
		cgtest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAFileThatIsCutOffAnywhereIsRefused(t *testing.T) {
	for _, whole := range []string{`{"k": [{"text": "\u00e9", "issue": 12, "mine": [-1.5e3, true]}]}`, "0.5", "-1", "1e3"} {
		for end := 1; end < len(whole); end++ {
			_, err := notes.Parse("notes.json", []byte(whole[:end]))
			cgtest.Contains(t, fmt.Sprint(err), "notes.json:1: ")
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sixFields)
	f.Add(`{"k": [{"text": "a", "rests_on": {}, "stale": 1, "because": 2, "Text": "b"}],}`)
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := notes.Parse("notes.json", []byte(text)); err == nil {
			if added, edited, removed := notes.Difference(list, parse(t, string(notes.Marshal(list)))); len(added)+len(edited)+len(removed) > 0 {
				t.Errorf("writing the file changed its notes: %v %v %v", added, edited, removed)
			}
		}
	})
}
