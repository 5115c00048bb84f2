package model

import (
	"fmt"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func TestOnlyWhatTheAPITakesIsAnImage(t *testing.T) {
	for want, data := range map[string][]byte{
		"<nil>":         claudetest.PNG(longestSide, 1),
		"pixels across": claudetest.PNG(1, longestSide+1),
		"larger than":   append(claudetest.PNG(1, 1), make([]byte, MaxImageBytes)...),
		"no PNG":        []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
	} {
		_, err := NewImage("Image 1", data)
		cgtest.Contains(t, fmt.Sprint(err), want)
	}
}
