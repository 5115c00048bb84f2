// Package bot is all that acts on a thread. A poll syncs the mirror, plans from it, has the
// model write what the plan needs, and applies the plan; the maintainer's own commands go
// through the same steps. The model only returns text, and every write passes one gate.
// Nothing here changes a page.
package bot
