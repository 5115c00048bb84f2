package match

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// So many blocks bear witness for a page: some of its own, and some of each page around it.
const (
	ownWitnesses   = 6
	otherWitnesses = 2
	witnessPages   = 4 // on each side, in the order of the paths
)

// listPages returns the paths of the pages that have blocks, in order.
func (s *Site) listPages() (pages []string) {
	for i := range len(s.byKey) {
		if page := s.Block(i).Page; i == 0 || page != pages[len(pages)-1] {
			pages = append(pages, page)
		}
	}
	return pages
}

// witnessesOf returns the Witnesses for the blocks of a page. The result is not to be changed.
func (s *Site) witnessesOf(page string) map[string][]string {
	if known, ok := s.witnesses.Load(page); ok {
		return known.(map[string][]string)
	}
	pages := s.pages()
	at, _ := slices.BinarySearch(pages, page)
	witnesses := map[string][]string{}
	for _, other := range pages[max(at-witnessPages, 0):min(at+witnessPages+1, len(pages))] {
		most := otherWitnesses
		if other == page {
			most = ownWitnesses
		}
		// A section changes with each block in it, so it bears witness only for lack of others.
		telling := filter(s.byPage(other), func(i int) bool { return !s.Block(i).Stock && len(s.byHash(s.Block(i).Hash)) == 1 })
		if stated := filter(telling, func(i int) bool { return s.Block(i).Role != Section }); len(stated) >= most {
			telling = stated
		}
		count := min(most, len(telling))
		for n := range count {
			witnesses[other] = append(witnesses[other], s.Block(telling[n*len(telling)/count]).Hash)
		}
	}
	s.witnesses.Store(page, witnesses)
	return witnesses
}

// PageOf returns today's path of the page that a remembered block was on. Its own witnesses
// decide. If all of those were rewritten and the page is no more, it went as the pages around it did.
func (s *Site) PageOf(m *Memory) string {
	own := s.sightings(m.Witnesses[m.Page])
	if own[m.Page] > 0 {
		return m.Page
	}
	// One block that went to another page does not show that the page did.
	remains := len(s.byPage(m.Page)) > 0
	if page := mostVoted(own); page != "" && (!remains || 2*own[page] > len(m.Witnesses[m.Page])) && m.Witnesses[page] == nil {
		return page
	}
	if remains {
		return m.Page
	}
	votes := map[string]int{}
	for was, hashes := range m.Witnesses {
		for is, count := range s.sightings(hashes) {
			if page := movedLike(m.Page, was, is); m.Witnesses[page] == nil && len(s.byPage(page)) > 0 {
				votes[page] += count
			}
		}
	}
	if page := mostVoted(votes); page != "" {
		return page
	}
	return m.Page
}

// sightings counts, for each page, the witnesses that are found there and nowhere else.
func (s *Site) sightings(hashes []string) map[string]int {
	counts := map[string]int{}
	for _, hash := range hashes {
		if found := s.byHash(hash); len(found) == 1 {
			counts[s.Block(found[0]).Page]++
		}
	}
	return counts
}

// mostVoted returns the page with more than half of the votes, or "".
func mostVoted(votes map[string]int) string {
	total := 0
	for count := range maps.Values(votes) {
		total += count
	}
	for page, count := range votes {
		if 2*count > total {
			return page
		}
	}
	return ""
}

// movedLike returns where a page is if it went the way that another did, from was to is: with
// its folder, and under the other's new name if it had the other's old one.
func movedLike(page, was, is string) string {
	folder, name := path.Split(page)
	from, oldName := path.Split(was)
	to, newName := path.Split(is)
	if name == oldName {
		name = newName
	}
	for from != "" && to != "" && path.Base(from) == path.Base(to) {
		from, _ = path.Split(strings.TrimSuffix(from, "/"))
		to, _ = path.Split(strings.TrimSuffix(to, "/"))
	}
	if rest, ok := strings.CutPrefix(folder, from); ok {
		folder = to + rest
	}
	return folder + name
}

// movedTo returns the memory as it would be had the block's page always had another path.
func (s *Site) movedTo(m *Memory, page string) *Memory {
	keys := map[string]string{}
	for _, i := range s.byPage(page) {
		keys[path.Base(s.Block(i).Key)] = s.Block(i).Key
	}
	moved := m.Clone()
	traces := []*Trace{&moved.Trace}
	for i := range moved.Rivals {
		traces = append(traces, &moved.Rivals[i])
	}
	for _, t := range traces {
		if t.Page != m.Page {
			continue
		}
		t.Page = page
		if key, ok := keys[path.Base(t.Key)]; ok {
			t.Key = key
		}
	}
	return moved
}
