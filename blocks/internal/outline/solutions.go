package outline

import (
	"regexp"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// Authors hide the solutions of exercises, while that of a worked example is part of the lesson.
// In doubt a solution is an exercise's.

var (
	// taskKinds set the reader a task.
	taskKinds = words.Set("exercise problem question task activity project exploration investigation checkpoint homework quiz puzzle challenge")
	// solutionsHeading matches the title of a section that holds nothing but solutions.
	solutionsHeading = regexp.MustCompile(`(?i)^[\d. ]*((hints|selected|worked) (and )?)?(solutions|answers|lösungen|corrigés|soluciones)( and \w+)?` +
		`( (to|for|of) .*\b(exercise|problem|homework|question|sheet|quiz|exam)s?\b.*)?$`)
)

// givesAway reports whether a block solves an exercise. Named has the statements so far, as "example 2".
func (p *Page) givesAway(b *Block, named map[string]*Block) bool {
	switch {
	case b.Kind == markup.Section:
		return solutionsHeading.MatchString(b.Title)
	case b.Kind == markup.Proof:
		return provesTask(b)
	case !b.isSolution():
		return false
	}
	solved := p.solvedBy(b, named)
	if solved == nil {
		return kindAfterFirstWord(b.Title) != "example"
	}
	return !solved.isExample() || solved.isTask()
}

func provesTask(proof *Block) bool {
	if kind := kindAfterFirstWord(proof.Title); kind != "" {
		return taskKinds[kind]
	}
	proved := proof.Statement
	for proved.isAside() {
		proved = proved.lastBefore
	}
	// What an exercise asks to prove may be a claim within it, or the first thing that its solution says.
	for ; proved != nil; proved = proved.Around.OutsideSections() {
		if proved.Solution || proved.isTask() && !proved.statesExample() {
			return true
		}
	}
	return false
}

// kindAfterFirstWord returns the kind in a title such as "Solution to Example 3", or "".
func kindAfterFirstWord(title string) string {
	_, rest := lex.Cut(title)
	kind, _ := lex.Cut(markup.NameIn(rest))
	return kind
}

// solvedBy returns the block that a solution belongs to, or nil if that is not on the page or not clear.
func (p *Page) solvedBy(solution *Block, named map[string]*Block) *Block {
	if link := p.linkInTitle(solution); link.Path != "" {
		target, _ := p.WithID(link.ID)
		if target == nil || link.Path != p.Path {
			return nil
		}
		return p.Innermost(target)
	}
	if _, rest := lex.Cut(solution.Title); markup.NameIn(rest) != "" {
		return named[markup.NameIn(rest)]
	}
	around := solution.Around.OutsideSections()
	next := solution
	for before := solution.lastBefore; before != nil && before != around; next, before = before, before.lastBefore {
		switch {
		case around != nil && before.Node.Pos < around.Node.Pos, before.statesExample():
			return around
		case around == nil && !p.leadsTo(before, next):
			return nil
		case before.isSolution() && before.Solution, !before.isSolution() && !before.isAside():
			return before
		}
	}
	return around
}

// leadsTo reports whether no text that could be an exercise of its own stands between two blocks.
// Nothing marks the end of one with a run-in title, so the paragraphs after it are taken for its own.
func (p *Page) leadsTo(b, next *Block) bool {
	return !p.saysBetween(b.End, next.Node.Pos) || b.runIn && b.sign != byBox && !b.framed && b.Node.Parent == next.Node.Parent
}

func (b *Block) isSolution() bool { return b.Is(markup.Solution) || b.Is(markup.Answer) }

// isAside reports whether b may stand between a task and its solution.
func (b *Block) isAside() bool { return b.Is("remark") || b.Is("hint") }

func (b *Block) isExample() bool {
	return b != nil && (b.Kind == "example" || b.OuterKind == "example")
}

// isTask reports whether b sets a task. A box headed "Example" may go on with "Problem", and is still an example.
func (b *Block) isTask() bool {
	return b != nil && (taskKinds[b.OuterKind] || taskKinds[b.Kind] && (b.Kind == "exercise" || !b.isExample()))
}

// statesExample reports whether b is the question that the worked example around it answers.
func (b *Block) statesExample() bool {
	return (b.Kind == "problem" || b.Kind == "question") && b.Around.OutsideSections().isExample()
}
