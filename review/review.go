// Package review holds the maintainer's views: what an edit touches, what waits, how the
// comments are used, and whether the set-up is sound.
//
// It only looks. It changes no page, note or thread, and writes nothing to a remote. What it
// saves for the maintainer goes into local/, and the one file it puts elsewhere is the commit
// hook that the maintainer asks for.
package review
