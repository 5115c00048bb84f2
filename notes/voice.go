package notes

import "strconv"

// Voice says who vouches for a note, in the words that stand above it.
func (n Note) Voice(maintainer string) string {
	switch {
	case n.ShownKind(maintainer) == Reader:
		return "reader note · not checked by the author"
	case n.Kind == Erratum:
		return "erratum from the author"
	case n.Issue == 0:
		return "note from the author"
	}
	return "answer from the author"
}

// OpenErratum reports whether the note tells of an error that has not been corrected yet.
func (n Note) OpenErratum() bool { return n.Kind == Erratum && n.Fixed == "" }

// Name is what a command calls the note: the number of its issue or, without one, its id.
func (n Note) Name() string {
	if n.Issue == 0 {
		return n.ID
	}
	return strconv.Itoa(n.Issue)
}
