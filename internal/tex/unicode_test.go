package tex_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

func TestAFormulaInOrdinaryCharacters(t *testing.T) {
	for formula, want := range map[string]string{
		`x^2 \le \alpha`:                                "x² ≤ α",
		`\mathbb{R}^n \to \mathfrak g`:                  "ℝⁿ → 𝔤",
		`\frac{a+b}{2} \neq \sqrt[3]{x}`:                "(a+b)/2 ≠ ³√x",
		`\sum_{s \in S} \left\langle v, s\right\rangle`: "∑_(s ∈ S) ⟨ v, s⟩",
		`a^- + a_{i+1}^{q}`:                             "a⁻ + aᵢ₊₁^q",
		`\operatorname{Hom}(A, \Spec B) \label{eq:hom}`: "Hom(A, Spec B)",
		`\begin{aligned} a &= b \\ &= c \end{aligned}`:  "a = b ; = c",
		`\{x \mid \text{$x$ is odd}\}`:                  "{x | x is odd}",
		`\underset{i}{∑} A \overset{f}{\to} B`:          "∑ᵢ A →^f B",
		`\notacommand \times \frac{1`:                   "notacommand × /",
	} {
		if got := tex.Unicode(formula); got != want {
			t.Errorf("%s is spelt %q, want %q", formula, got, want)
		}
	}
	if got := tex.Unicode(strings.Repeat("x^{", 5000) + strings.Repeat("}", 5000)); !strings.Contains(got, "…") {
		t.Errorf("endless nesting is spelt %.50q", got)
	}
}
