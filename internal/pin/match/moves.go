package match

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// So many blocks are sampled to tell where a page has gone: some of its own, and some of each page around it.
const (
	ownSamples   = 6
	otherSamples = 2
	sampledPages = 4 // on each side, in the order of the paths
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

// samplesOf returns the Samples for the blocks of a page. The result is not to be changed.
func (s *Site) samplesOf(page string) map[string][]string {
	return s.samples.Get(page, func() map[string][]string { return s.takeSamples(page) })
}

func (s *Site) takeSamples(page string) map[string][]string {
	pages := s.pages()
	at, _ := slices.BinarySearch(pages, page)
	samples := map[string][]string{}
	for _, other := range pages[max(at-sampledPages, 0):min(at+sampledPages+1, len(pages))] {
		most := otherSamples
		if other == page {
			most = ownSamples
		}
		// A section changes with each block in it, so it is taken only for lack of others.
		telling := filter(s.byPage(other), func(i int) bool { return !s.Block(i).Stock && len(s.byHash(s.Block(i).Hash)) == 1 })
		if stated := filter(telling, func(i int) bool { return s.Block(i).Role != Section }); len(stated) >= most {
			telling = stated
		}
		count := min(most, len(telling))
		for n := range count {
			samples[other] = append(samples[other], s.Block(telling[n*len(telling)/count]).Hash)
		}
	}
	return samples
}

// PageOf returns today's path of the page that a remembered block was on. Its own samples decide.
// If all of those were rewritten and the page is no more, it went as the pages around it did, or else kept the end of its path.
func (s *Site) PageOf(m *Memory) string {
	own := s.pagesWith(m.Samples[m.Page])
	if own[m.Page] > 0 {
		return m.Page
	}
	voted := mostVoted(own)
	if m.Samples[voted] != nil {
		voted = "" // That page was there before.
	}
	switch remains := len(s.byPage(m.Page)) > 0; {
	case voted != "" && 2*own[voted] > len(m.Samples[m.Page]):
		return voted
	case remains: // One block that went to another page does not show that the page did.
		return m.Page
	}
	return cmp.Or(s.movedWithOthers(m), s.endingIn(m.PathEnd), voted, m.Page)
}

// movedWithOthers returns where a page is if it went as those around it did, or "".
func (s *Site) movedWithOthers(m *Memory) string {
	votes := map[string]int{}
	for was, hashes := range m.Samples {
		if was == m.Page {
			continue
		}
		for is, count := range s.pagesWith(hashes) {
			if page := movedLike(m.Page, was, is); m.Samples[page] == nil && len(s.byPage(page)) > 0 {
				votes[page] += count
			}
		}
	}
	return mostVoted(votes)
}

// PathEnd returns the shortest end of a page's path that no other page's has, or "".
func (s *Site) PathEnd(page string) string {
	for _, end := range pathEnds(page) {
		if s.endingIn(end) != "" {
			return end
		}
	}
	return ""
}

// pathEnds returns those of a path, the shortest first. The name index.html alone tells nothing.
func pathEnds(page string) (ends []string) {
	parts := strings.Split(page, "/")
	for i := range slices.Backward(parts) {
		ends = append(ends, strings.Join(parts[i:], "/"))
	}
	if strings.HasPrefix(ends[0], "index.") {
		return ends[1:]
	}
	return ends
}

// endingIn returns the only page whose path has an end, or "".
func (s *Site) endingIn(end string) string { return s.byPathEnd()[end] }

func (s *Site) indexPathEnds() map[string]string {
	pages := map[string]string{}
	for _, page := range s.pages() {
		for _, end := range pathEnds(page) {
			if _, taken := pages[end]; taken {
				pages[end] = ""
			} else {
				pages[end] = page
			}
		}
	}
	return pages
}

// pagesWith counts, for each page, the samples that are found there and nowhere else.
func (s *Site) pagesWith(hashes []string) map[string]int {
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
