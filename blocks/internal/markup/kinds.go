package markup

import "strings"

// The kinds that are no statements. Every other kind, such as "lemma", is one.
const (
	Page    = "page"
	Section = "section"
	Proof   = "proof"
	Step    = "step"
	Case    = "case"
)

// The kinds of statement that some rule names.
const (
	Statement = "statement" // a block that says nothing more of itself
	Solution  = "solution"
	Answer    = "answer"
)

// IsStatement reports whether a kind is neither a section nor a proof nor part of one.
func IsStatement(kind string) bool { return !IsSection(kind) && kind != Proof && !IsStep(kind) }

// IsSection reports whether a kind is a part of a page, or all of it.
func IsSection(kind string) bool { return kind == Section || kind == Page }

// IsStep reports whether a kind is a part of a proof.
func IsStep(kind string) bool { return kind == Step || kind == Case }

// The kinds by their names: in classes, tags and ids; in titles that are a sure sign; and in any title.
var codeKinds, sureKinds, wordKinds = func() (code, sure, word map[string]string) {
	code = map[string]string{}
	sure = map[string]string{}
	word = map[string]string{}
	for kind, names := range kindNames {
		short, foreign, _ := strings.Cut(kind+" "+names, "|")
		for name := range strings.FieldsSeq(short) {
			code[name] = kind
		}
		for name := range strings.FieldsSeq(short + " " + foreign) {
			sure[name], word[name] = kind, kind
		}
	}
	for kind, names := range moreKindNames {
		for name := range strings.FieldsSeq(kind + " " + names) {
			word[name] = kind
		}
	}
	return code, sure, word
}()

// CodeKind returns the kind that a class, a tag or a mark names, or "".
func CodeKind(name string) string { return codeKinds[name] }

// WordKind returns the kind that a word in lower case names, or "".
func WordKind(word string) string { return wordKinds[word] }

// moreKindNames count only in a title that reads as one throughout. A new name goes here, where it can move no key.
var moreKindNames = map[string]string{
	Statement:     "énoncé enunciado enunciato aussage",
	"theorem":     "théoreme theoreme teoremă θεώρημα sats sætning lause teorem",
	"lemma":       "lemă λήμμα лема",
	"proposition": "propoziție πρόταση твердження tvrzení állítás stwierdzenie önerme",
	"corollary":   "gevolg πόρισμα наслідок důsledek következmény",
	"definition":  "ορισμός definisjon määritelmä означення definíció definiție tanım",
	"example":     "例子 示例 例题 예 παράδειγμα exempel eksempel приклад példa örnek",
	"exercise":    "習題 演習問題 練習問題 연습문제",
	"remark":      "注记 註 备注 评注",
	"claim":       "断言 주장",
	"solution":    "answer 解 解法 풀이",
	"property":    "propriété eigenschaft propiedad proprietà propriedade свойство 性质 性質",
	"notation":    "notación notazione notação обозначение 记号 記法",
	"convention":  "konvention convención 约定",
	"algorithm":   "算法 アルゴリズム",
	"fact":        "fait 事实",
	Proof:         "证 證 απόδειξη bevis todistus доведення bizonyítás demonstrație ispat kanıt",
	Case:          "情形 情况",
}

// kindNames gives each kind its names: first those that classes and ids use as well,
// then, after the bar, those that count only as the first word of a title.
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
