package compose

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// needsMaintainer is the only label that the model may ask for. Any other is ignored.
const needsMaintainer = "needs-maintainer"

const (
	labelsField = "labels"
	needField   = "need"
)

// schema has the field `need` only while it would be heeded. It is never required.
func schema(mayWant bool) string {
	need := ""
	if mayWant {
		need = `,"` + needField + `":{"type":["array","null"],"items":{"type":"string"}}`
	}
	return `{"type":"object","additionalProperties":false,"required":["reply","labels","note","summary"],"properties":{` +
		`"reply":{"type":["string","null"]},"labels":{"type":"array","items":{"enum":["` + needsMaintainer + `"]}},` +
		`"note":{"type":["string","null"]},"summary":{"type":["string","null"]}` + need + `}}`
}

// An answer is what the model returned for a task.
type answer struct {
	text    string
	flagged bool
	wanted  []string
}

// readAnswer takes a null to say that there is nothing to write. A field that is missing says nothing.
func readAnswer(fields map[string]json.RawMessage, t task) (answer, error) {
	var a answer
	var labels []string
	into := map[string]any{t.field: &a.text}
	into[labelsField] = &labels
	if t.looksUp {
		into[needField] = &a.wanted
	}
	for name, value := range into {
		if fields[name] == nil {
			continue
		}
		if err := json.Unmarshal(fields[name], value); err != nil {
			return answer{}, fmt.Errorf("the model's answer has the wrong shape: %w", err)
		}
	}
	a.text = strings.TrimSpace(a.text)
	a.flagged = slices.Contains(labels, needsMaintainer)
	a.wanted = slices.DeleteFunc(a.wanted, func(w string) bool { return strings.TrimSpace(w) == "" })
	if fields[t.field] == nil && len(a.wanted) == 0 {
		return answer{}, fmt.Errorf("the model's answer lacks the field %q", t.field)
	}
	return a, nil
}
