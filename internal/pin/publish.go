package pin

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A Branch is what readers have been given so far.
type Branch struct {
	Records Records
	Listed  func(hash string) (Version, bool) // the block with a hash in its indexes, which have no text

	// Working is the author's pages, or nil. It tells a draft that readers never had from something that has gone.
	Working *Site
}

// An Outgoing is a pin on its way to the public branch.
type Outgoing struct {
	Pin
	OnBranch *Pin // nil if the branch does not have its note yet
}

// Publish places pins in the published site, and returns them with nothing that readers could not see there.
//
// A pin may have been made from the author's working pages, with drafts and unpublished edits. One
// that holds is made anew from the published ones, and keeps the other versions as hashes that it
// accepts. Of an earlier version, the text goes out only if readers have had it and the thing is
// still there, and else at most the name. The texts of the blocks around it never do.
func (s *Site) Publish(list []Outgoing, branch Branch) []Pin {
	public := &publicRecords{site: s, branch: branch}
	for _, o := range list {
		public.private = public.private.With(o.records)
	}
	// All that may go out must be known before any pin reads it.
	settled := parallel.Map(list, public.settle)
	return parallel.Map(settled, public.restrict)
}

// publicRecords are a view of the pins' own records, with what must not be public taken out.
type publicRecords struct {
	site    *Site
	branch  Branch
	private Records
	shown   sync.Map // the earlier versions whose texts may go out if readers have had them, by hash; true for a passage that they have
	named   sync.Map // the earlier versions that the branch names though it has no record of them, by hash
	unread  sync.Map // the ids of the records of pins that wait, which stay as the branch has them
}

// A settled pin is placed, and lacks only the restriction of its records.
type settled struct {
	Pin
	waits bool
}

func (r *publicRecords) settle(o Outgoing) settled {
	s, p := r.site, o.Pin
	j := s.Judge(p)
	if j.WaitsFor != "" {
		return settled{r.waiting(o), true}
	}
	for _, e := range j.Edits {
		if !Comparable(e.was.Hash) {
			r.keepName(e, o.OnBranch)
		} else if r.isOfDraft(e, o) {
			p.Accepts = append(slices.Clip(p.Accepts), e.now)
		}
	}
	if len(p.Accepts) > len(o.Accepts) {
		j = s.Judge(p)
	}
	if j.holds() && p.Hash != "" {
		return settled{Pin: r.renewed(o, j)}
	}
	for _, e := range j.allEdits() {
		if !e.Gone {
			r.shown.LoadOrStore(e.was.Hash, false)
		}
	}
	p = s.placed(p, j)
	if j.Block == nil {
		return settled{Pin: r.orphan(p, o.OnBranch)}
	}
	s.offerBlock(j.Block)
	if j.passage != nil {
		s.offerPassage(j.passage)
	}
	r.show(p)
	p.RestsOn = r.withPublicNames(p, j.things)
	return settled{Pin: p}
}

// isOfDraft reports whether an edit says only that readers lack a draft which the pin rests on. That is no loss to them.
func (r *publicRecords) isOfDraft(e Edit, o Outgoing) bool {
	if !e.replaces() || o.records.get(versionID+e.was.Hash) == nil || r.wasPublic(e.was.Hash) {
		return false
	}
	if o.OnBranch != nil && o.SameJudgement(*o.OnBranch) {
		return o.OnBranch.Stale == Current // One that went out marked has had its drafts accepted.
	}
	isSame := func(atHome Edit) bool { return atHome.ID() == e.ID() }
	return r.branch.Working == nil || !slices.ContainsFunc(r.branch.Working.Judge(o.Pin).Edits, isSame)
}

// keepName lets out the name of an earlier version that the branch gives as a cause already.
func (r *publicRecords) keepName(e Edit, onBranch *Pin) {
	if onBranch != nil && e.Gone && slices.ContainsFunc(onBranch.Because, func(c Cause) bool { return c.Key == e.cause().Key }) {
		r.named.Store(e.was.Hash, e.was)
	}
}

// show lets out the earlier text of a pin's own block or passage, if readers have had that block.
func (r *publicRecords) show(p Pin) {
	r.shown.LoadOrStore(p.Hash, false)
	if p.Quoted && r.wasPublic(p.Hash) {
		r.shown.Store(p.Part, true)
	}
}

// renewed returns a pin that holds, made anew. It goes on accepting what is still to be published.
func (r *publicRecords) renewed(o Outgoing, j Judgement) Pin {
	s := r.site
	p := o.Pin
	accepts := o.Accepts
	next := s.renewed(j)
	if p.Hash == next.Hash {
		next.Rev = p.Rev
	}
	judged := slices.DeleteFunc(slices.Clone(j.accepted), func(e Edit) bool { return !slices.Contains(accepts, e.now) })
	next = next.accepting(accepts, judged)
	next.Accepts = slices.DeleteFunc(next.Accepts, func(hash string) bool {
		if gone, ok := strings.CutPrefix(hash, goneMark); ok {
			return len(s.WithHash(gone)) == 0
		}
		wasPart := hash == next.Part || o.OnBranch != nil && hash == o.OnBranch.Part
		return wasPart || !Comparable(hash) || r.wasPublic(hash) || r.branch.Records.has(nodeID+hash)
	})
	if len(next.Accepts) == 0 {
		next.Accepts = nil
	}
	return next
}

// waiting returns a pin that cannot be judged, with the state that the branch has for it.
func (r *publicRecords) waiting(o Outgoing) Pin {
	p := o.Pin
	shown := Pin{Key: o.Key, Page: o.Page}
	if o.OnBranch != nil {
		shown = *o.OnBranch
	}
	p.Key = shown.Key
	p.Page = shown.Page
	p.Stale = shown.Stale
	p.Because = shown.Because
	p.Under = shown.Under
	p.Passage = shown.Passage
	p.BlockTitle = shown.BlockTitle
	p.edits = nil
	if p.Hash == shown.Hash {
		p.Memory = shown.Memory
	}
	if p.Stale == Orphaned {
		return r.orphan(p, o.OnBranch)
	}
	p.RestsOn = r.withPublicNames(p, nil)
	for wanted := p.needs(); len(wanted) > 0; wanted = wanted[1:] {
		rec := r.branch.Records.get(wanted[0])
		_, seen := r.unread.LoadOrStore(wanted[0], true)
		if !seen && rec != nil && rec.Memory == nil {
			wanted = append(wanted, rec.needs()...)
		}
	}
	return p
}

// withPublicNames returns RestsOn with no name that is neither that of one of today's things nor on the branch already.
func (r *publicRecords) withPublicNames(p Pin, things []*depend.Thing) map[string]string {
	today := r.site.digestsOf(things)
	digests := maps.Clone(p.RestsOn)
	for name, digest := range p.RestsOn {
		if _, ok := today[name]; ok {
			continue
		}
		named := versionNamed(name)
		if node := r.branch.Records.Node(digest); node != nil {
			if v, ok := r.branch.Records.Version(node.Hash); ok && (v.Key == name || v.Label != "" && v.Label == named.Label) {
				continue
			}
		}
		delete(digests, name)
		digests[digest] = digest
	}
	return digests
}

func (r *publicRecords) restrict(p settled) Pin {
	if p.Stale == Orphaned {
		return p.Pin
	}
	p.records = Records{[]source{r}}
	if p.waits || p.Stale == Current {
		return p.Pin
	}
	// The names and texts of the earlier versions are taken again, from what may be public.
	edits := p.edits
	p.Because, p.edits = nil, nil
	for _, e := range edits {
		e = restrictEdit(e, p.Pin)
		p.edits = append(p.edits, e)
		if !e.Own {
			p.Because = append(p.Because, e.cause())
		}
	}
	return p.Pin
}

func restrictEdit(e Edit, p Pin) Edit {
	hash := e.was.Hash
	if e.Own && !p.Quoted {
		hash = p.Hash
	}
	was, public := p.records.Version(hash)
	if was.Text == "" {
		e.Before = ""
	} else if Comparable(hash) {
		e.Before = was.Text
	}
	if !public {
		was.Name = versionNamed("").Name
	}
	if e.Kind == depend.Term && e.Gone && public {
		was.Label = e.label
	}
	switch {
	case e.Gone && !e.Own:
		e.Key = keyOf(was)
		e.Name = was.Name
		e.holder = was.Key
		e.label = was.Label
	case e.Relinked:
		e.Name = "the reference to " + was.Name
	}
	return e
}

// orphan returns the pin of one with no record, no name of what it rested on, and its title only if readers have had that.
func (r *publicRecords) orphan(p Pin, onBranch *Pin) Pin {
	if p.Hash != "" && !r.wasPublic(p.lastSeen()) {
		p.BlockTitle = ""
		if onBranch != nil {
			p.BlockTitle = onBranch.BlockTitle
		}
	}
	digests := p.digests()
	p.records = Records{}
	p.edits = nil
	p.RestsOn = maps.Clone(p.RestsOn)
	clear(p.RestsOn)
	for _, digest := range digests {
		p.RestsOn[digest] = digest
	}
	return p
}

// wasPublic reports whether readers have had the version with a hash, or have it today.
func (r *publicRecords) wasPublic(hash string) bool {
	if r.branch.Records.get(versionID+hash) != nil || len(r.site.WithHash(hash)) > 0 {
		return true
	}
	_, listed := r.branch.Listed(hash)
	return listed
}

func (r *publicRecords) has(id string) bool {
	rec := r.get(id)
	return rec != nil && !rec.Reduced
}

func (r *publicRecords) get(id string) *record {
	_, waits := r.unread.Load(id)
	if hash, ok := strings.CutPrefix(id, versionID); ok {
		if onBranch := r.branch.Records.get(id); waits && onBranch != nil {
			return onBranch
		}
		return r.version(hash)
	}
	rec := r.site.offered.get(id)
	if strings.HasPrefix(id, nodeID) {
		if rec == nil {
			rec = r.private.get(id)
		}
		return rec
	}
	if rec == nil && waits {
		rec = r.branch.Records.get(id)
	}
	if rec == nil || rec.Memory == nil {
		return nil
	}
	return &record{ID: id, Memory: rec.Memory.Anonymous(), Reduced: true}
}

func (r *publicRecords) version(hash string) *record {
	id := versionID + hash
	if t := firstOf(r.site.WithHash(hash)); t != nil {
		r.site.offerThing(t)
	}
	if rec := r.site.offered.get(id); rec != nil {
		return rec
	}
	v, public := r.branch.Records.Version(hash)
	value, shown := r.shown.Load(hash)
	publicPassage, _ := value.(bool)
	if v.Text == "" {
		own, ok := r.private.Version(hash)
		if listed, isListed := r.branch.Listed(hash); isListed {
			listed.Text = own.Text
			v, public = listed, true
		} else if ok && publicPassage {
			v = Version{Kind: own.Kind, Text: own.Text}
			public = true
		}
	}
	if named, ok := r.named.Load(hash); ok && !public {
		v, public = named.(Version), true
	}
	if !public {
		return nil
	}
	if !shown {
		v.Text = ""
	}
	return &record{ID: id, Version: &v, Reduced: v.Text == ""}
}
