package notes

import "strings"

// keptChanges is the content of the file that KeptChanges names, which the page's script loads.
type keptChanges struct {
	Version int      `json:"v"`
	Changes []Change `json:"changes"`
}

// Changes returns what has changed under a placed note. It returns nil for a current note, for
// one whose earlier text is lost, and for an edit that words cannot show, such as one of emphasis.
func (n Note) Changes() []Change {
	var file keptChanges
	if !n.shelf.Get(n.KeptChanges, &file) || file.Version != keptVersion {
		return nil
	}
	return file.Changes
}

// Diff returns all the Changes on one line, each after its title if there are several causes.
func (n Note) Diff() string {
	var parts []string
	for _, c := range n.Changes() {
		if len(n.Because) > 1 {
			parts = append(parts, c.Title+": "+c.Diff())
		} else {
			parts = append(parts, c.Diff())
		}
	}
	return strings.Join(parts, " | ")
}

// show stores the changes in which there is something to see.
func (n *Note) show(changes ...Change) {
	file := keptChanges{Version: keptVersion}
	for _, c := range changes {
		if c.HTML() != "" {
			file.Changes = append(file.Changes, c)
		}
	}
	if n.KeptChanges = ""; file.Changes != nil {
		n.KeptChanges = n.shelf.Put(file)
	}
}
