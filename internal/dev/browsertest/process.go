package browsertest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// launch runs a program with a home of its own, until the test ends. Its children end with it.
func launch(t testing.TB, suite string, env []string, program string, args ...string) {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		cgtest.Missing(t, suite, program+" on PATH")
	}
	cmd := exec.Command(path, args...)
	cmd.Env = append([]string{"HOME=" + cgtest.TempDir(t), "PATH=" + os.Getenv("PATH")}, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cgtest.Must(t, cmd.Start())
	t.Cleanup(func() {
		group := -cmd.Process.Pid
		_ = syscall.Kill(group, syscall.SIGTERM)
		timer := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
		_ = cmd.Wait()
		timer.Stop()
		_ = syscall.Kill(group, syscall.SIGKILL)
	})
}

// await repeats a step until it succeeds, for a program that is starting.
func await[T any](t testing.TB, step func() (T, error)) T {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		value, err := step()
		if err == nil {
			return value
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
