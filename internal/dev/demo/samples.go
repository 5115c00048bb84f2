package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// A sample is a made-up thread. Its people are called samples, and none of its words are the bot's.
type sample struct {
	age          time.Duration
	key, subject string
	remarks      [][2]string // who, and what
	flagged      bool
	note         [2]string // the question and the text of a note that came of it
	erratum      bool      // that note is one
}

const day = 24 * time.Hour

// coauthor speaks for the site beside the maintainer.
const coauthor = "olga-sample"

var samples = []sample{
	{
		age: 16 * day, key: "spherical/lem-normal", subject: "Does this need finite dimension?",
		remarks: [][2]string{
			{"emmy-sample", "Is the lemma still true in a Hilbert space?"},
			{githubtest.Owner, "Only for closed $W$. A dense proper subspace of $\\ell^2$ is orthogonal to nothing but $0$."},
		},
		note: [2]string{"Does this need finite dimension?", "Yes, or that $W$ is closed: a dense proper subspace of a Hilbert space is orthogonal only to $0$."},
	},
	{
		age: 9 * day, key: "spherical/def-span", subject: "What does the empty set span?",
		remarks: [][2]string{
			{"niels-sample", "What is the span of $S = \\emptyset$? I see no sums to take."},
			{githubtest.Owner, "There is one, the empty sum with $k = 0$. So the span is $\\{0\\}$."},
		},
		note: [2]string{"What does the empty set span?", "The zero subspace, since the sum of no terms is $0$."},
	},
	{
		age: 5 * day, key: "spherical/prop-fixed", subject: "I think this is false", flagged: true, erratum: true,
		remarks: [][2]string{
			{"niels-sample", "> is not empty\n\nOne mirror in the plane fixes a whole line, and its $S$ is not empty."},
			{coauthor, "You are right, and the proof shows something else: $S$ has to be thick. We will correct it."},
		},
		note: [2]string{"", "As it stands this is false for $n \\ge 2$: one reflection fixes its whole mirror. The condition should be that $S$ is thick."},
	},
	{
		age: 2 * day, key: "spherical/def-thick", subject: "Why unit vectors?",
		remarks: [][2]string{
			{"sofia-sample", "Scaling $s$ does not change whether $\\langle v, s \\rangle = 0$. Why ask that $\\|s\\| = 1$?"},
			{githubtest.Owner, "Only for the picture: $S$ then lies on the sphere, and *thick* says that it lies on no equator."},
			{"sofia-sample", "I see. Is it then the same to say that the map\n$$v \\mapsto \\sum_{s \\in S} \\langle v, s \\rangle\\, s$$\nis invertible, if $S$ is finite?"},
		},
	},
	{
		age: 20 * time.Hour, key: "spherical/lem-normal.proof", subject: "A gap when $W = 0$?", flagged: true,
		remarks: [][2]string{{"niels-sample", "> Take an orthonormal basis\n\nIf $W = \\{0\\}$ there is no $e_1$. Is $k = 0$ allowed, so that $v = u$?"}},
	},
	{
		age: 3 * time.Hour, key: "spherical/thm-main", subject: "How small can a thick set be?",
		remarks: [][2]string{
			{"emmy-sample", "Does a thick set in $\\mathbb{R}^n$ always contain one with exactly $n$ elements?"},
			{"sofia-sample", "I would like to know that too."},
		},
	},
}

// addSamples fills the desk. Their notes are published by cg itself, and one is then made stale.
func (d *demo) addSamples(ctx context.Context) error {
	d.hub.Invited(coauthor)
	d.hub.Accept(coauthor)
	for _, s := range samples {
		number := d.hub.addSample(s)
		if s.note[1] == "" {
			continue
		}
		args := []string{"note", "publish", strconv.Itoa(number), "--question", s.note[0], "--text", s.note[1]}
		if s.erratum {
			args = append(args, "--erratum")
		}
		if _, err := d.run(ctx, d.cg, args...); err != nil {
			return err
		}
	}
	d.hub.goLive()
	if err := d.addSummary(); err != nil {
		return err
	}
	if err := replaceIn(d.definitionFile(), "is the set of all finite sums", "is the smallest subspace that holds all sums"); err != nil {
		return err
	}
	if err := d.deployEdits(ctx); err != nil {
		return err
	}
	_, err := d.run(ctx, d.cg, "bot", "poll")
	return err
}

// addSummary writes a reader's file as the author may. It says that it is not the bot's.
func (d *demo) addSummary() error {
	const summary = "*A sample, where the bot would keep its summary:* knows linear algebra well, and likes a second proof of everything.\n"
	dir := filepath.Join(d.dir, "local", "readers")
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "sofia-sample.md"), []byte(summary), 0o600))
}

func (h *hub) addSample(s sample) int {
	h.setClock(time.Now().Add(-s.age))
	number := h.Open(s.remarks[0][0], "["+s.key+"] Sample: "+s.subject, s.remarks[0][1])
	if s.flagged {
		h.Label(number, "needs-maintainer")
	}
	for _, r := range s.remarks[1:] {
		h.Advance(min(s.age/4, 5*time.Hour))
		h.Comment(number, r[0], r[1])
	}
	return number
}

func (d *demo) definitionFile() string {
	return filepath.Join(d.dir, "site", "spherical", "spans.html")
}
