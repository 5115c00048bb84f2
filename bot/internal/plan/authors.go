package plan

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// IsAuthorsCommand reports whether a comment is a /publish that asks for an answer under its
// writer's name. In a thread of their own the maintainer has a reader's commands, to try the bot.
func IsAuthorsCommand(t *threads.Thread, c *threads.Comment) bool {
	return c.Command == publish && (c.Author.CoAuthor || c.Author.Maintainer && !t.Author().Maintainer)
}

// AuthorsAnswer returns the comment that an author's /publish makes a note of, or nil if the
// command is no author's or has to be refused.
func AuthorsAnswer(t *threads.Thread, command *threads.Comment) *threads.Comment {
	if !IsAuthorsCommand(t, command) || authorsRefusal(t, command) != "" {
		return nil
	}
	return lastWordsUpTo(t, command)
}

// lastWordsUpTo returns a command if there is text under it, or else its writer's last comment before it.
func lastWordsUpTo(t *threads.Thread, command *threads.Comment) *threads.Comment {
	for i := range slices.Backward(t.Comments) {
		if c := &t.Comments[i]; c.ID <= command.ID && c.ID != threads.Opening && c.Spoken() && c.Author.ID == command.Author.ID {
			return c
		}
	}
	return nil
}

// authorsRefusal returns why an author's /publish has no words that are surely theirs, or "".
func authorsRefusal(t *threads.Thread, command *threads.Comment) string {
	const writeAgain = "write the command in a new comment, with your answer under it"
	switch words := lastWordsUpTo(t, command); {
	case command.Author.Former:
		return "you are no longer listed among the site's authors"
	case words == nil:
		return "it makes a note of your own answer, and you have given none here; " + writeAgain
	case !command.Remark && command.Author.ID == t.Author().ID:
		// Their last comment may well be a question, or thanks for the answer.
		return "in a thread of your own it is not clear which words you mean; " + writeAgain
	case command.Edited() || words.Edited():
		return "your comment was edited, and any collaborator can edit one; " + writeAgain
	}
	return ""
}

// stillAsksForNote reports whether a command whose note was held has not been withdrawn or lost its right.
func stillAsksForNote(t *threads.Thread, command *threads.Comment) bool {
	if IsAuthorsCommand(t, command) {
		return AuthorsAnswer(t, command) != nil
	}
	return command.Command == publish && command.Author.ID == t.Author().ID
}
