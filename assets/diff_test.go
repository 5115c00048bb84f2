package assets_test

import (
	"fmt"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// Every renderer has to accept the TeX with which a difference is marked.
func TestWhatChangedIsTypeset(t *testing.T) {
	t.Parallel()
	const statement = `<div class="theorem" id="thm-a"><p><b>Theorem 1 (Bounds).</b> Let $a^%s \in \RR$ be %s, and let $\frac{x+%s}{2} \le \sum_i y_i$. Then</p>
		\begin{equation}\label{eq:main} \left( \int_0^1 f \right)^2 %s \%s_{i=1}^n \hat x_i. \end{equation}
		<p>This goes on for a while, so that there is something to fold. Nothing in these sentences is edited at all, neither the words nor the $f(x)$
		that stands among them. A third sentence says as little as the others, and takes as long to say it. Only the last one stays in sight. Indeed, one can calculate as follows.</p>
		\begin{align} s &= 1 + 1 \\ &= 2 \\ &= 4 - 2 \\ &= 0.5 \cdot 4 \\ &= \sqrt{4} \\ &%s \begin{cases} 3 & \text{if } n > 0 \\ 2 \end{cases} \end{align}</div>`
	const themes = `<style>.dark body { color: #ddd; background: #16181c }</style>`
	browser := browsertest.Start(t)
	for _, m := range []renderer{renderers[0], renderers[1], renderers[3], renderers[7]} {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			head := column + themes + katexCSS + m.head()
			s := built(t, head, fmt.Sprintf(statement, "-", "finite", "1", "=", "sum", "<"))
			s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.")}})
			s.CG("note", "confirm", "1")
			s.Write("site/a.html", page(head, fmt.Sprintf(statement, "+", "positive", "3", `\le`, "prod", `\le`)))
			s.CG("site", "build")
			r := s.reader(t, browser)
			r.Mount(npmURL, cgtest.NodeModule(t, "formula"))
			r.Tolerate("worker|sre|speech")
			r.Resize(900, 1300)
			r.visit("a.html")
			r.withNotes().Run(`$(".cg-button").click()`) // The button moves while the page is typeset.
			r.Wait(`$$(".cg-diff :is(del, ins) .cg-math").filter(formula => formula.querySelector($0)).length == 8`, m.formula)
			is(r, true, `$$(".cg-diff :is(del, ins) .cg-math").every(formula => formula.querySelector("[style*=color], [fill^='#']"))`)
			is(r, 0, `$$(".cg-diff :is(merror, mjx-merror, .mjx-merror, .mjx-noError, [data-mjx-error], code)").length`)
			is(r, 1, `$$(".cg-diff details:not([open])").length`)
			cgtest.Lacks(t, r.Texts(".cg-note")[0], "Bounds", "eq:main")
			for _, theme := range []string{"light", "dark"} {
				r.Run(`document.documentElement.className = $0`, theme)
				r.photograph("diff-" + m.name + "-" + theme)
			}
		})
	}
}
