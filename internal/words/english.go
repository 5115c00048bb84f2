package words

import "strings"

// plurals are the endings of English plurals and of their singulars. The first that fits counts.
// A stemmer would not do: it knows no vertices, and takes "general" for "generator".
var plurals = [...][2]string{
	{"eaves", "eaf"}, {"alves", "alf"}, {"rices", "rix"}, {"vertices", "vertex"}, {"plices", "plex"}, {"indices", "index"},
	{"bases", "basis"}, {"theses", "thesis"}, {"series", "series"}, {"children", "child"}, {"mata", "ma"},
	{"hedra", "hedron"}, {"criteria", "criterion"}, {"ima", "imum"}, {"rema", "remum"}, {"spectra", "spectrum"}, {"strata", "stratum"},
	{"radii", "radius"}, {"tori", "torus"}, {"oci", "ocus"}, {"uli", "ulus"}, {"ulae", "ula"},
	{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"oes", "o"},
	{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
}

var irregular = map[string]string{"axes": "axis", "automata": "automaton", "atlases": "atlas", "atlas": "atlas"}

func singular(word string) string {
	const shortest = 4
	if len(word) < shortest || !strings.ContainsRune("saien", rune(word[len(word)-1])) {
		return word
	}
	if one, ok := irregular[word]; ok {
		return one
	}
	for _, ending := range plurals {
		if root, ok := strings.CutSuffix(word, ending[0]); ok {
			return root + ending[1]
		}
	}
	return word
}
