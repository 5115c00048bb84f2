package lock

import (
	"errors"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

func TestALockKeepsOutOnlyItsOwnKindUntilItIsReleased(t *testing.T) {
	ctx, project := t.Context(), t.TempDir()
	release, err := Bot(ctx, project, 0)
	cgtest.Must(t, err)
	if _, err := Bot(ctx, project, 0); !errors.Is(err, ErrHeld) || !diag.IsTryLater(err) {
		t.Errorf("a second run: %v", err)
	}
	releaseSite, err := Site(ctx, project)
	cgtest.Must(t, err)
	releaseSite()

	release()
	release, err = Bot(ctx, project, 0)
	cgtest.Must(t, err)
	release()
}
