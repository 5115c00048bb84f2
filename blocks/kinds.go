package blocks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The words below decide which numbers a hash leaves out, so they are part of the h1
// format: a word that is added changes the hash of the blocks that start with it.

// kindNames gives each kind its names: first those that classes and ids use as well,
// then, after the bar, those that count only as the first word of a heading.
//
//nolint:misspell // other languages
var kindNames = map[string]string{
	"theorem":      "thm theo | satz théorème teorema теорема twierdzenie stelling věta tétel 定理 정리",
	"lemma":        "lem lmm | hilfssatz lemme lema лемма lemat 補題 引理 보조정리",
	"proposition":  "prop prp propn | proposición proposizione proposição предложение утверждение 命題 命题 명제",
	"corollary":    "cor coro corol | korollar folgerung corollaire corolario corollario corolário следствие wniosek 系 推论 推論 따름정리",
	"definition":   "def defn dfn defi | définition definición definizione definição определение definicja definitie definice 定義 定义 정의",
	"example":      "ex exm exa exmp | beispiel exemple ejemplo esempio exemplo пример przykład voorbeeld příklad 例 例題 예제",
	"exercise":     "exr exe exer | aufgabe übung exercice ejercicio esercizio exercício упражнение ćwiczenie 演習 練習 习题 练习",
	"remark":       "rem rmk | bemerkung remarque observación osservazione observação замечание uwaga opmerking 注意 注",
	"hypothesis":   "hyp | hypothese hypothèse hipótesis ipotesi hipótese гипотеза 仮定 假设",
	"conjecture":   "conj cnj | vermutung conjetura congettura 予想 猜想",
	"claim":        "clm | behauptung affirmation afirmación 主張",
	"axiom":        "ax | axiome axioma assioma аксиома 公理",
	"problem":      "prob | problème problema задача 問題 问题",
	"solution":     "sol soln | lösung solución soluzione solução решение 解答",
	"assumption":   "asm ass | annahme voraussetzung",
	"algorithm":    "alg algo | algorithmus algorithme algoritmo алгоритм",
	"observation":  "obs | beobachtung",
	"construction": "| konstruktion",
	"sublemma":     "", "fact": "", "notation": "", "convention": "", "question": "", "criterion": "", "property": "",
	"principle": "", "postulate": "", "situation": "", "scholium": "", "counterexample": "",
	Proof: "pf prf | beweis preuve démonstration demostración prueba dimostrazione demonstração prova доказательство dowód bewijs důkaz 証明 证明 證明 증명",
	Step:  "substep | schritt étape paso passo шаг krok stap ステップ 步骤",
	Case:  "subcase | fall cas caso случай",
}

// codeKinds is for classes, tags and ids; wordKinds for headings.
var codeKinds, wordKinds = func() (code, word map[string]string) {
	code, word = map[string]string{}, map[string]string{}
	for kind, names := range kindNames {
		short, foreign, _ := strings.Cut(kind+" "+names, "|")
		for name := range strings.FieldsSeq(short) {
			code[name], word[name] = kind, kind
		}
		for name := range strings.FieldsSeq(foreign) {
			word[name] = kind
		}
	}
	return code, word
}()

var (
	// numberedWords stand before a number as kinds do, and name no statement.
	numberedWords = set("section subsection subsubsection sec chapter chap ch part appendix paragraph lecture equation eq eqn " +
		"figure fig table listing item page note activity abschnitt kapitel chapitre capítulo sección глава раздел")
	// leadWords may stand before the kind in a heading: "Main Theorem 2", "Proof of Lemma 3".
	leadWords = set("main key of the de du von des")
	// beforeProof may stand beside "proof" in a heading: "Sketch of the proof", "Show proof".
	beforeProof = set("sketch idea outline show hide second another alternative")
	// interfaceWords end the ids of a page's controls: def-popup, step-nav.
	interfaceWords = set("popup popover tooltip nav navigation menu toolbar controls buttons counter template")
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// cutWord splits s after its leading letters, and returns them in lower case.
func cutWord(s string) (word, rest string) {
	end := 0
	for end < len(s) && isLetter(s[end]) {
		end++
	}
	if end == len(s) || s[end] < utf8.RuneSelf {
		return strings.ToLower(s[:end]), s[end:]
	}
	end = strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != softHyphen })
	if end < 0 {
		end = len(s)
	}
	return strings.ToLower(strings.ReplaceAll(s[:end], string(softHyphen), "")), s[end:]
}

const softHyphen = '\u00ad'

// cutNumber splits s after a number such as 3, 2.1a, A.4, H3, IV or B.
func cutNumber(s string) (number, rest string) {
	end := 0
	for end < len(s) && (isAlnum(s[end]) || end > 0 && end+1 < len(s) && (s[end] == '.' || s[end] == '-') && isDigit(s[end+1])) {
		end++
	}
	number, rest = s[:end], s[end:]
	next, _ := utf8.DecodeRuneInString(rest)
	if end == 0 || next == '-' || unicode.Is(unicode.Latin, next) { // "2-transitive", "Lösung"
		return "", s
	}
	afterRoman, letters := strings.TrimLeft(number, "IVX"), 0
	for i := range len(afterRoman) {
		if isLetter(afterRoman[i]) {
			letters++
		}
	}
	if letters <= 2 && hasDigit(number) || afterRoman == "" || len(number) == 1 && number[0] <= 'Z' {
		return number, rest
	}
	return "", s
}

// endsLead reports whether what follows a heading's word or number sets it off from the text.
func endsLead(rest string) bool {
	r, _ := utf8.DecodeRuneInString(trimSpace(rest))
	return r == utf8.RuneError || strings.ContainsRune(".:()[]—–（．。：", r)
}

// headingKind reads the kind from a heading's first word. It is certain when a number or
// punctuation follows ("Lemma 2", "Proof."), and not for "Definition lists".
func headingKind(text string) (kind string, certain bool) {
	if number, rest := cutNumber(strings.TrimPrefix(text, "(")); hasDigit(number) {
		text = strings.TrimLeft(trimSpace(rest), ".) ")
	}
	word, rest := cutWord(text)
	if word == "main" || word == "key" {
		word, rest = cutWord(trimSpace(rest))
	} else if beforeProof[word] {
		for beforeProof[word] || leadWords[word] {
			word, rest = cutWord(strings.TrimLeft(trimSpace(rest), "/ "))
		}
		if word != Proof {
			return "", false
		}
	}
	if kind = wordKinds[word]; kind == "" {
		return "", false
	}
	next, _ := cutWord(trimSpace(rest))
	number, _ := cutNumber(trimSpace(rest))
	return kind, number != "" || endsLead(rest) || kind == Proof && (leadWords[next] || beforeProof[next])
}

// idKind reads the kind from an id's prefix: def-thick, thm:main, step1. The proof or
// step of thm-main may be thm-main-proof or thm-main-step-1.
func idKind(id string) string {
	word, rest := cutWord(id)
	kind := codeKinds[word]
	if kind == "" || rest == "" && kind != Proof || rest != "" && !strings.ContainsRune("-_:. 0123456789", rune(rest[0])) {
		return ""
	}
	stem := strings.TrimRight(rest, "-_0123456789")
	last := stem[strings.LastIndexAny(stem, "-_:.")+1:]
	if interfaceWords[last] && len(stem) == len(last)+1 {
		return ""
	}
	if last == Proof && len(stem) > len("-proof") || last == Step && stem != rest {
		return last
	}
	return kind
}

func trimSpace(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }
func hasDigit(s string) bool    { return slices.ContainsFunc([]byte(s), isDigit) }
func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
func isLetter(c byte) bool      { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool       { return isDigit(c) || isLetter(c) }
