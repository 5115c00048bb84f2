// Package compat holds today's cg to the released ones. It has only tests, which `make compat` runs on any folders of pages.
//
// Each release makes a project of a copy of the pages, with notes in every state, checks and answered threads.
// Today's cg must open it with every note in its place and state, and repeat no reply. The tests run
// the binaries and read their JSON, so they share no code with any of them.
package compat
