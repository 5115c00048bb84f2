package doctor_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestDoctorFollowsAnAuthorsAccount(t *testing.T) {
	t.Parallel()
	l := soundLaptop(t)
	cgtest.Contains(t, l.CG("reader", "invite", "--author", "@olga").Stdout, "olga is invited", "added to comments.authors", "/publish")
	cgtest.Lacks(t, l.CG("reader", "invite", "--author", "OLGA").Stdout, "added")
	cgtest.Contains(t, l.Read("cg.toml"), `authors = ["olga"]`)
	cgtest.Contains(t, l.findings(0)["authors"], "olga is no collaborator")

	l.Hub.Accept("olga")
	l.CG("bot", "pull")
	if found := l.findings(0)["authors"]; found != "" {
		t.Error(found)
	}
	l.Hub.Rename("olga", "olga-l") // The collaborator olga is now another account.
	cgtest.Contains(t, l.findings(0)["authors"], "passed to another account")

	l.Edit("cg.toml", `"olga"`, `"Olga L."`)
	cgtest.Contains(t, l.Try("status").Stderr, "not a GitHub login")
}
