package bot_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// BenchmarkIdlePoll runs the binary against 5,000 threads with 20,000 comments of 600 bytes.
func BenchmarkIdlePoll(b *testing.B) {
	p := newProject(b, config.Publish)
	text := strings.Repeat("Why is $x^2/2$ so? ", 32)
	for i := range 5000 {
		n := p.ask(fmt.Sprint("reader", i%50), text)
		p.hub.Label(n, thick)
		for _, login := range []string{author, "ann", "bob", author} {
			p.hub.Comment(n, login, text)
		}
		p.hub.Advance(time.Minute)
	}
	run := func(command string) (cpu time.Duration, megabytes float64, requests int) {
		cmd := p.Command("bot", command)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMegabytes(cmd.ProcessState), len(p.hub.Requests())
	}
	_, megabytes, reads := run("pull")
	var cpu time.Duration
	var requests int
	for b.Loop() {
		used, _, made := run("poll")
		cpu, requests = cpu+used, requests+made
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
	b.ReportMetric(float64(reads), "first-pull-reads")
	b.ReportMetric(megabytes, "first-pull-MB")
}

// peakMegabytes is an upper bound: Linux starts a child's count at its parent's.
func peakMegabytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // where it is in bytes
		peak /= 1024
	}
	return peak / 1024
}
