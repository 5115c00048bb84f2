package compose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
)

const noTurn = -1

func withheld(threads ...Thread) (posts []Post) {
	for _, t := range threads {
		for _, p := range t.Posts {
			if p.Role == Withheld {
				posts = append(posts, p)
			}
		}
	}
	return posts
}

// unquoter is History.Said, or History.Unquoted where the result is public.
type unquoter func(h *markdown.History, i int, text string) string

func historyOf(t Thread) *markdown.History {
	var bodies []string
	for _, p := range t.Posts {
		bodies = append(bodies, p.Body)
	}
	return markdown.NewHistory(bodies)
}

// said returns what the model may read of post i. A post from before a summary can't have
// copied it, though the summary may well echo the post.
func said(t Thread, history *markdown.History, i int, withheld []Post, unquote unquoter) string {
	var private []string
	for _, w := range withheld {
		if !w.Time.After(t.Posts[i].Time) {
			private = append(private, w.Body)
		}
	}
	return markdown.Redact(markdown.Without(unquote(history, i, t.Posts[i].Body), private))
}

// transcript returns a thread as one part of at most room bytes. Where it is too long, posts
// are kept in this order: the turn, those that wait with it, the opening, the author's own and the rest, the latest first.
func transcript(t Thread, turn int, withheld []Post, room int, unquote unquoter) part {
	const titleBytes = 1_024
	history := historyOf(t)
	thread := part{name: "thread", facts: facts{"opened-by", t.Author, "block", clip(t.Key, leastBytes)}, text: "Title: " + clip(markdown.Redact(unquote(history, 0, t.Title)), titleBytes)}
	if t.Number > 0 {
		thread.facts = append(facts{"number", strconv.Itoa(t.Number)}, thread.facts...)
	}

	var order []int
	for i, p := range t.Posts {
		if p.Role != Withheld {
			order = append(order, i)
		}
	}
	shown := slices.Clone(order)
	claim := func(i int) int {
		return slices.Index([]bool{i == turn, t.Posts[i].Waits, i == 0, turn == noTurn && t.Posts[i].Author == t.Author, true}, true)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(claim(a), claim(b)), cmp.Compare(b, a)) })

	left := part{name: "fact", text: "Posts are left out here."}
	room -= thread.size() + left.size()
	taken := map[int]part{}
	for n, i := range order {
		p := t.Posts[i]
		post := part{name: "post", facts: facts{"author", p.Author, "role", string(p.Role), "time", timeOf(p)}, text: said(t, history, i, withheld, unquote)}
		if p.Edited {
			post.facts = append(post.facts, "edited", "yes")
		}
		if i == turn || p.Waits {
			post.facts = append(post.facts, "answer", "this")
		}
		most := room
		switch {
		case i == turn:
			most = room - room/8
		case n < len(order)-1:
			most = max(room/2, min(room, 4*leastBytes)) // no one post crowds out the rest
		}
		if !post.fit(most - left.size()) {
			break
		}
		taken[i] = post
		room -= post.size() + left.size()
	}
	for n, i := range shown {
		if post, ok := taken[i]; ok {
			thread.inner = append(thread.inner, post)
		} else if _, afterTaken := taken[shown[max(0, n-1)]]; afterTaken || n == 0 {
			thread.inner = append(thread.inner, left)
		}
	}
	return thread
}

func timeOf(p Post) string {
	if p.Time.IsZero() {
		return ""
	}
	return p.Time.UTC().Format(time.RFC3339)
}

func (m *material) addThread(t Thread, turn int, unquote unquoter) {
	p := transcript(t, turn, withheld(t), min(threadBytes, m.room/2), unquote)
	p.rank = conversation
	p.why = "the question"
	m.add(p, threadBytes)
}

// addOthers adds the block's other threads.
func (m *material) addOthers(t Thread, others []Thread) {
	others = slices.DeleteFunc(slices.Clone(others), func(other Thread) bool { return other.Number == t.Number })
	for _, p := range divide(others, withheld(append(others, t)...), m.share(othersBytes)) {
		p.rank = background
		p.name = "other-thread"
		p.why = "it is about the same block"
		m.add(p, othersBytes)
	}
}

func (m *material) addThreadsOf(login string, threads []Thread) {
	own := slices.DeleteFunc(slices.Clone(threads), func(t Thread) bool { return !strings.EqualFold(t.Author, login) })
	for _, p := range divide(own, withheld(own...), m.room) {
		p.rank = conversation
		m.add(p, totalBytes)
	}
}

// divide shares room among threads, and returns them from the oldest on. What a short one
// doesn't need goes to the longer ones; where there are too many, the oldest are left out.
func divide(threads []Thread, withheld []Post, room int) []part {
	const leastThreadBytes = 1_200
	threads = slices.SortedFunc(slices.Values(threads), func(a, b Thread) int { return cmp.Compare(a.Number, b.Number) })
	threads = threads[max(0, len(threads)-room/leastThreadBytes):]

	lengths := make([]int, len(threads))
	order := make([]int, len(threads))
	for i, t := range threads {
		order[i] = i
		for _, p := range t.Posts {
			lengths[i] += len(p.Body)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[a], lengths[b]) })
	parts := make([]part, len(threads))
	for n, i := range order {
		parts[i] = transcript(threads[i], noTurn, withheld, room/(len(order)-n), (*markdown.History).Said)
		room -= parts[i].size()
	}
	return parts
}
