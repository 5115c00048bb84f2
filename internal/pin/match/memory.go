package match

import (
	"cmp"
	"slices"
)

// A Trace is a block as it was: what it said, and where it stood.
type Trace struct {
	Key    string   `json:"key,omitempty"`
	Page   string   `json:"page,omitempty"`
	Title  string   `json:"title,omitempty"`
	Label  string   `json:"label,omitempty"`
	Hash   string   `json:"hash"`
	Text   string   `json:"text,omitempty"`
	Cites  []string `json:"cites,omitempty"`
	Before []string `json:"before,omitempty"` // the landmarks of its neighbours, the nearest first
	After  []string `json:"after,omitempty"`

	Labelled bool `json:"labelled,omitzero"` // its key was the author's choice
}

// A Memory is all that is needed to find a block again. One with just a key and a hash is
// followed too, more cautiously. Pins store it, so its JSON is a stored format.
type Memory struct {
	Trace
	Role Role `json:"role"`

	Shared    bool `json:"shared,omitzero"`    // another block had the same text
	Namesakes bool `json:"namesakes,omitzero"` // another had the same name or label
	Copied    bool `json:"copied,omitzero"`    // it was printed elsewhere too
	Alone     bool `json:"alone,omitzero"`     // no other block of its page had its role

	// It was number Rank, from 0, of so many Peers: its statement's proofs or steps, or else its twins on its page.
	Rank  int `json:"rank"`
	Peers int `json:"peers"`

	Rivals    []Trace  `json:"rivals,omitempty"` // the blocks most easily mistaken for it
	Others    []string `json:"others,omitempty"` // the hashes of those, and of the lesser ones
	Statement *Memory  `json:"statement,omitempty"`

	// Samples has the hashes of a few blocks on its page and on those around it, by page. They show where the page has gone.
	Samples map[string][]string `json:"samples,omitempty"`
	PathEnd string              `json:"path_end,omitempty"` // as much of its page's path as no other had

	// OtherReading says that its hash is not of today's reading, and so matches none even if the text is the same.
	OtherReading bool `json:"-"`

	read func() // fills in what takes texts to know; nil once that is done
}

// bare reports whether a memory is no more than a key and a hash.
func (m *Memory) bare() bool { return m.Role == "" }

// ranked returns the one of today's peers that has the remembered rank, if they are as many as they were.
func (m *Memory) ranked(peers []int) int {
	if len(peers) != m.Peers || m.Rank < 0 || m.Rank >= len(peers) {
		return None
	}
	return peers[m.Rank]
}

const (
	neighbours  = 3  // on each side
	nearby      = 60 // blocks on each side, among which an edited one is looked for
	mostRivals  = 4
	worthNoting = 0.25 // the least likeness at which another block could be mistaken for this one
)

// Recall makes the memory of block i.
func (s *Site) Recall(i int) *Memory {
	m := s.recallLazily(i)
	for part := m; part != nil; part = part.Statement {
		part.complete()
	}
	return m
}

// recallLazily is Recall with the reading of texts put off, since most blocks are found without them.
func (s *Site) recallLazily(i int) *Memory {
	b := s.Block(i)
	peers := s.peers(i)
	rank, _ := slices.BinarySearch(peers, i)
	m := &Memory{Trace: s.place(i), Role: b.Role, Shared: s.Shared(i), Copied: b.Copied, Rank: rank, Peers: len(peers)}
	m.Samples = s.samplesOf(b.Page)
	m.PathEnd = s.PathEnd(b.Page)
	m.Alone = s.isAlone(i)
	for _, twin := range s.nearestTwins(i) {
		m.Rivals = append(m.Rivals, s.place(twin))
	}
	if statement := s.statementOf(i); statement != None {
		m.Statement = s.recallLazily(statement)
	}
	m.read = func() {
		m.Text = s.Text(i)
		for n, other := range s.lookalikes(i) {
			m.Others = append(m.Others, s.Block(other).Hash)
			if n < mostRivals {
				rival := s.place(other)
				rival.Text = s.Text(other)
				m.Rivals = append(m.Rivals, rival)
			}
		}
		if m.Statement != nil {
			return
		}
		// A search may come upon these too, and must know that they are not new.
		namesakes := filter(s.namesakes(b.workspace(), s.names(i)), func(other int) bool { return other != i })
		for _, other := range slices.Concat(namesakes, s.closeTo(i), s.resembling(s.Text(i), 2*fewResembling), s.around(i, 1)) {
			if hash := s.Block(other).Hash; hash != b.Hash && !slices.Contains(m.Others, hash) {
				m.Others = append(m.Others, hash)
			}
		}
		m.Namesakes = len(namesakes) > 0
	}
	return m
}

func (m *Memory) complete() {
	if m.read != nil {
		m.read()
		m.read = nil
	}
}

func (s *Site) statementOf(i int) int {
	if at := s.Position(s.Block(i).Statement); at != None && s.Block(at).Statement == "" {
		return at
	}
	return None
}

func (s *Site) peers(i int) []int {
	b := s.Block(i)
	if b.Statement != "" {
		return s.parts(b.Statement, b.Role)
	}
	return s.onPage(s.twins(b.workspace(), b.Hash), b.Page)
}

// place returns the trace of block i without its text.
func (s *Site) place(i int) Trace {
	b := s.Block(i)
	return Trace{
		Key: b.Key, Page: b.Page, Title: b.Title, Label: b.Label, Hash: b.Hash, Labelled: !s.Counted(i),
		Cites: s.Cites(i), Before: s.landmarks(i, -1), After: s.landmarks(i, +1),
	}
}

// landmarks walks from block i in one direction. Its twins and stock texts mark no place.
func (s *Site) landmarks(i, direction int) (list []string) {
	b := s.Block(i)
	reach := s.around(i, nearby)
	for at := i + direction; reach[0] <= at && at <= reach[len(reach)-1] && len(list) < neighbours; at += direction {
		if other := s.Block(at); other.Hash != b.Hash && (other.Role == Section || !other.Stock) {
			list = append(list, other.Landmark)
		}
	}
	return list
}

func (s *Site) nearestTwins(i int) []int {
	twins := s.twins(s.Block(i).workspace(), s.Block(i).Hash)
	at, _ := slices.BinarySearch(twins, i)
	return slices.DeleteFunc(slices.Clone(window(twins, at, mostRivals/2)), func(twin int) bool { return twin == i })
}

// lookalikes returns the blocks with another text that could be mistaken for block i, the likeliest
// first. Its nearest neighbours and its fellow proofs or steps always could: they may take its key.
func (s *Site) lookalikes(i int) []int {
	b := s.Block(i)
	confusable := func(other int) bool {
		o := s.Block(other)
		return o.Hash != b.Hash && o.Role == b.Role && o.workspace() == b.workspace()
	}
	var candidates, always []int
	if b.Statement != "" {
		peers := s.peers(i)
		rank, _ := slices.BinarySearch(peers, i)
		always = window(peers, rank, nearby)
	} else {
		always = s.around(i, 2*neighbours)
		candidates = slices.Concat(s.around(i, nearby), s.resembling(s.Text(i), mostRivals+2))
	}
	likeness := map[int]float64{}
	seen := map[string]bool{}
	var list []int
	for n, other := range slices.Concat(always, candidates) {
		if !confusable(other) || seen[s.Block(other).Hash] {
			continue
		}
		seen[s.Block(other).Hash] = true
		likeness[other] = s.bag(i).likeness(s.bag(other))
		if n < len(always) || likeness[other] >= worthNoting {
			list = append(list, other)
		}
	}
	slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	return list
}

// Traces returns those of the block, of its rivals and of its statement, which the caller may change.
func (m *Memory) Traces() (list []*Trace) {
	for part := m; part != nil; part = part.Statement {
		list = append(list, &part.Trace)
		for i := range part.Rivals {
			list = append(list, &part.Rivals[i])
		}
	}
	return list
}

// Clone returns a copy whose Traces may be changed.
func (m *Memory) Clone() *Memory {
	if m == nil {
		return nil
	}
	clone := *m
	clone.Rivals = slices.Clone(m.Rivals)
	clone.Statement = m.Statement.Clone()
	return &clone
}

// Anonymous returns the memory with no more of its rivals than their hashes and their places.
func (m *Memory) Anonymous() *Memory {
	m = m.Clone()
	for part := m; part != nil; part = part.Statement {
		for i := range part.Rivals {
			rival := &part.Rivals[i]
			rival.Key = ""
			rival.Title = ""
			rival.Label = ""
			rival.Text = ""
			if rival.Page != part.Page {
				rival.Page = ""
			}
		}
	}
	return m
}
