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
	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// measuredProject is one whose binary collects garbage as a user's does, and not as seldom as in the tests.
func measuredProject(b *testing.B, mode config.Mode) *project {
	p := newProject(b, mode)
	p.Env = append(p.Env, "GOGC=")
	return p
}

// BenchmarkIdlePoll runs the binary against 5,000 threads with 20,000 comments of 600 bytes.
func BenchmarkIdlePoll(b *testing.B) {
	p := measuredProject(b, config.Publish)
	// Linux starts a child's peak memory at its parent's. So the pull is started before this process holds the threads, and waits for them.
	pull := p.Command("bot", "pull")
	pull.Path, pull.Args = "/bin/sh", append([]string{"sh", "-c", `read -r _; exec "$@"`, "sh"}, pull.Args...)
	ready, err := pull.StdinPipe()
	cgtest.Must(b, err)
	pull.Stderr = os.Stderr
	cgtest.Must(b, pull.Start())
	text := strings.Repeat("Why is $x^2/2$ so? ", 32)
	for i := range 5000 {
		n := p.ask(fmt.Sprint("reader", i%50), text)
		p.hub.Label(n, thick)
		for _, login := range []string{author, "ann", "bob", author} {
			p.hub.Comment(n, login, text)
		}
		p.hub.Advance(time.Minute)
	}
	cgtest.Must(b, ready.Close())
	cgtest.Must(b, pull.Wait())
	reads := len(p.hub.Requests())
	poll := func() (cpu time.Duration, requests int) {
		cmd := p.Command("bot", "poll")
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), len(p.hub.Requests())
	}
	_, first := poll() // It is not idle: it makes this machine the one that writes.
	var cpu time.Duration
	var requests int
	for b.Loop() {
		used, made := poll()
		cpu, requests = cpu+used, requests+made
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
	b.ReportMetric(float64(reads), "first-pull-reads")
	b.ReportMetric(peakMegabytes(pull.ProcessState), "first-pull-MB")
	b.ReportMetric(float64(first), "first-poll-requests")
	targets.Log(b, "requests of an idle poll", float64(requests)/float64(b.N), 3)
	targets.Log(b, "s of CPU for it", cpu.Seconds()/float64(b.N), 0.2)
	targets.Log(b, "reads of the first pull", float64(reads), 300)
	targets.Log(b, "MB for it", peakMegabytes(pull.ProcessState), 150)
}

// BenchmarkPollOfAMailThread runs the binary on a thread in which each mail quotes all before it.
// Each poll finds a new mail, and answers it. The time for a megabyte should not grow with the thread.
func BenchmarkPollOfAMailThread(b *testing.B) {
	for _, mails := range []int{40, 200} {
		b.Run(fmt.Sprint(mails), func(b *testing.B) {
			p := measuredProject(b, config.Live)
			p.set("calls_per_reader = 1000")
			last := "Why must the vectors have length one?"
			n, size := p.ask("ann", last), 0
			mail := func(login string) {
				last = fmt.Sprintf("In step %d the bound looks too weak to me. Why does the next case follow?\n\n", size) +
					"On Mon, Nov 2, 2026 at 10:00 AM Ann Smith ***@***.***> wrote:\n\n> " + strings.ReplaceAll(last, "\n", "\n> ")
				last = last[:min(len(last), 65_530)] // GitHub cuts a mail there.
				size += len(last)
				p.hub.Comment(n, login, last)
			}
			for i := range mails {
				mail([]string{"ann", "bob"}[i%2])
			}
			var cpu time.Duration
			for b.Loop() {
				mail("ann")
				p.hub.Advance(time.Hour)
				cmd := p.Command("bot", "poll")
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			p.said(n, b.N)
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(float64(size)/1e6, "thread-MB")
		})
	}
}

// peakMegabytes is an upper bound: Linux starts a child's count at its parent's.
func peakMegabytes(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // where it is in bytes
		peak /= 1024
	}
	return peak / 1024
}
