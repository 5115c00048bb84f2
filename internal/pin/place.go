package pin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// mostCauses keeps a pin small, and its mark short. Judge finds all.
const mostCauses = 12

// Place returns a pin under today's key, with its state worked out. One that waits for a page stays as it is.
// The pages must have their revs.
func (s *Site) Place(p Pin) Pin {
	j := s.judge(p, mostCauses)
	// The passages beside a pin's own tell what becomes of it, so it keeps up with its page while it holds.
	if j.HoldsAsItIs() && j.passage != nil && (p.Hash != j.Block.Hash || p.Memory != s.memoryName(j.Block)) {
		next := s.pinPassage(j.Block, j.passage)
		next.Rev = p.Rev
		next.Accepts = p.Accepts
		return next
	}
	p = s.placed(p, j)
	added := slices.DeleteFunc(j.added, func(t *depend.Thing) bool { return p.RestsOn[EntryName(t)] != "" })
	if j.WaitsFor == "" && len(added) > 0 {
		digests := s.digestsOf(added)
		maps.Copy(digests, p.RestsOn)
		p.RestsOn = digests
		p.records = s.records().With(p.records)
	}
	// A current pin takes in what has come to light under its block, and makes again the records that it has lost.
	if j.HoldsAsItIs() && p.Hash == j.Block.Hash {
		digests := s.digestsOf(j.things)
		if p.RestsOn == nil || !maps.Equal(digests, p.RestsOn) || p.lacksNode() {
			p.RestsOn = digests
			p.records = s.records().With(p.records)
		}
		switch {
		case j.passage != nil && !p.records.has(versionID+p.Part):
			s.offerPassage(j.passage)
			p.records = s.records().With(p.records)
		case j.Block.IsSection() && !p.Quoted:
			p.Part = j.Block.OwnHash
		}
	}
	return p
}

func (j Judgement) holds() bool { return j.State == Current && j.WaitsFor == "" }

func (p Pin) lacksNode() bool {
	return slices.ContainsFunc(p.digests(), func(digest string) bool { return !p.records.has(nodeID + digest) })
}

// placed returns a pin with all that follows from its judgement.
func (s *Site) placed(p Pin, j Judgement) Pin {
	if j.WaitsFor != "" {
		return p
	}
	p.Stale = j.State
	p.Because = nil
	p.Passage = ""
	p.edits = nil
	if j.Block == nil {
		was, _ := p.records.Version(p.Hash)
		p.Page = s.pageOf(p)
		p.BlockTitle = cmp.Or(p.BlockTitle, was.Name)
		p.edits = []Edit{{Key: p.Key, Name: p.BlockTitle, Kind: depend.Statement, Before: was.Text, Own: true, Gone: true, was: was}}
		return p
	}
	p = s.under(p, j.Block)
	if j.passage != nil {
		p.Passage = j.passage.opening
	}
	for _, e := range j.Edits {
		// A definition may be cited, and give a term too.
		if slices.ContainsFunc(p.edits, func(other Edit) bool { return other.Key == e.Key }) {
			continue
		}
		p.edits = append(p.edits, e)
		if !e.Own {
			p.Because = append(p.Because, e.cause())
		}
	}
	return p
}

// Confirm returns a pin made anew for the block that it stands under. The pin goes on holding for
// the versions that it was right for, since readers see those until the edits are published.
func (s *Site) Confirm(p Pin, j Judgement) Pin {
	if p.Quoted && j.passage == nil { // Readers may have the passage still, so the pin keeps it until a deploy finds it gone.
		return s.withAccepted(p, j.Edits)
	}
	next := s.renewed(j).accepting(p.Accepts, j.allEdits())
	// A page may be missing only for now. If it comes back with an edit, that has to mark the pin.
	for _, e := range j.allEdits() {
		if e.Gone && e.was.Page != "" && s.Page(e.was.Page) == nil {
			digest := blocks.Digest("missing " + e.was.Hash)
			s.offered.add(nodeID+digest, func() record { return record{Node: &Node{Hash: e.was.Hash}} })
			next.RestsOn[digest] = digest
			next.records = next.records.With(p.records)
		}
	}
	return next
}

// renewed returns a new pin of the judged block, at the same passage if that is still there.
func (s *Site) renewed(j Judgement) Pin {
	if j.passage != nil {
		return s.pinPassage(j.Block, j.passage)
	}
	return s.Pin(j.Block)
}

// accepting returns a pin that was made after some edits, as one that also holds before them.
func (p Pin) accepting(earlier []string, edits []Edit) Pin {
	var hashes []string
	for _, e := range edits {
		if e.was.Hash != "" {
			hashes = append(hashes, e.was.Hash)
		}
		if e.Gone {
			hashes = append(hashes, e.now)
		}
	}
	p.Accepts = union(earlier, hashes)
	return p
}

// Accept returns a placed pin that the edits with some keys no longer mark. The other edits stay.
func (s *Site) Accept(p Pin, keys ...string) Pin {
	j := s.Judge(p)
	accepted := slices.DeleteFunc(slices.Clone(j.Edits), func(e Edit) bool { return !slices.Contains(keys, e.Key) })
	switch len(accepted) {
	case 0:
		return s.placed(p, j)
	case len(j.Edits):
		return s.Confirm(p, j)
	}
	return s.withAccepted(p, accepted)
}

// withAccepted returns a placed pin that is for the text that it was for, and that some edits no longer mark.
func (s *Site) withAccepted(p Pin, edits []Edit) Pin {
	var hashes []string
	for _, e := range edits {
		hashes = append(hashes, e.now)
	}
	p.Accepts = union(p.Accepts, hashes)
	return s.Place(p)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Knowing chooses between a note's pin on the public branch and the author's own, in pages that have just been published.
// The branch knew an accepted edit by its hash alone. The author's pin also knows what that cites, and all else of its text.
func (s *Site) Knowing(public, own Pin) Pin {
	if len(public.Accepts) == 0 || len(own.Accepts) == 0 {
		return public
	}
	own.Accepts = union(own.Accepts, public.Accepts) // The branch may have a later judgement, from another copy of the project.
	there := s.Judge(public)
	here := s.Judge(own)
	seesMore := there.HoldsByAcceptance() && here.State == Upstream && here.Block == there.Block
	if seesMore || there.State != Current && here.HoldsAsItIs() {
		return own
	}
	return public
}

// Adopt pins a note that has only a rev, if it is current. Then only an edit of its block marks it, and not any of its page.
func (s *Site) Adopt(p Pin) Pin {
	if p.Hash != "" {
		return p
	}
	if j := s.Judge(p); j.holds() {
		return s.Pin(j.Block)
	}
	return p
}
