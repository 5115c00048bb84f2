package terms

import (
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

var articles = words.Set("a an the der die das ein eine le la les un une el los il lo")

// particles are what an author sets off for stress or as a label. No term starts or ends with one.
var particles = words.Set(`
	a an the and or nor not no if iff only then else but also both either neither all any some each every exactly
	is are be was has have exists exist there such that this these those which where when whenever it its we say call called
	of in on at to by for from with without as let so hence thus therefore must may can cannot does do always never
	because since although however moreover furthermore whether while until unless even just still again yet other another
	will would should could shall need needs said their them they our you how what why very more less into about after before
	same one two more most least than i.e e.g cf etc resp see
	inside outside within between above below here now once already itself too
	proved proven shown verified checked done
	definition notation note remark example proof theorem lemma proposition corollary warning caution hint case step
	und oder nicht wenn dann alle jede jeder jedes genau ist sind sei von et ou non si tout tous est soit de du des y o es para
	и или не если то для все всех
	的 是 不 且 或 若 则 注`)

// notSmall are the words that a language's list of small words has, and mathematics gives a meaning.
var notSmall = words.Set("weg estado estados stato stati sommes sentido")

// A wordList has words of many languages in one of their forms. One list serves them all,
// since generators declare English whatever a page is written in.
type wordList struct {
	words []string
	bases memo.Map[words.Language, map[string]bool]
}

// has reports whether a word is a form of one on the list.
func (l *wordList) has(language words.Language, word string) bool {
	bases := l.bases.Get(language, func() map[string]bool {
		set := map[string]bool{}
		for _, w := range l.words {
			set[language.Base(w)] = true
		}
		return set
	})
	return bases[language.Base(word)]
}

// everyday are the words that mathematical prose uses all the time with no definition in mind.
var everyday = &wordList{words: strings.Fields(`
	set element member number point function map value form term part side way order time type kind result solution
	true false equal first last left right new good simple general special given defined unique contain condition
	property equation statement problem system method process object space
	abstract addition fact idea reason sense choice change use question answer rule model claim assumption argument
	smallest largest small large long short high low strong weak full main basic standard natural usual different important possible necessary
	single double whole entire
	menge zahl punkt funktion abbildung wert teil ordnung ergebnis lösung gleichung eigenschaft bedingung aussage raum wahr falsch gleich
	ensemble élément nombre fonction application valeur forme terme partie ordre résultat équation propriété problème système méthode espace vrai faux égal
	conjunto elemento número punto función aplicación valor forma término parte orden tipo resultado solución ecuación propiedad condición
	problema sistema método espacio regla verdadero falso igual
	insieme numero funzione applicazione valore termine ordine risultato soluzione equazione proprietà condizione metodo spazio vero uguale
	ponto função aplicação termo ordem solução equação propriedade condição espaço verdadeiro
	verzameling getal punt functie afbeelding waarde deel oplossing vergelijking eigenschap ruimte gelijk
	mängd mængde mengde tal tall funksjon avbildning afbildning värde værdi verdi lösning løsning ekvation ligning egenskap egenskab rum rom
	joukko alkio luku piste funktio kuvaus arvo ratkaisu yhtälö avaruus
	halmaz elem szám pont függvény leképezés érték megoldás egyenlet tér
	zbiór liczba funkcja odwzorowanie wartość rozwiązanie równanie własność przestrzeń
	množina prvek číslo bod funkce zobrazení hodnota řešení rovnice prostor
	mulțime număr punct funcție valoare soluție ecuație spațiu
	küme eleman sayı nokta fonksiyon değer çözüm denklem uzay
	σύνολο στοιχείο αριθμός σημείο συνάρτηση τιμή λύση εξίσωση χώρος
	множество элемент число точка функция отображение значение часть порядок решение уравнение свойство условие задача система пространство
	множина елемент функція відображення значення рівняння простір
	집합 원소 함수 사상 공간 성질 조건
	集 数 元 点 解 值 値 项 集合 元素 要素 函数 関数 映射 写像 空间 空間 性质 性質 条件 结果 问题 問題 方法 过程 状态 剩余 大小 长度`)}

// ordinary are words that have several senses in mathematics, or one outside it.
//
//nolint:misspell // other languages
var ordinary = &wordList{words: strings.Fields(`
	real positive negative finite infinite identity inverse dimension relation normal regular limit degree independent independence
	distribution complete open closed free proper similar equivalent image range domain base basis root field action
	class family length size area volume distance model state level index rank center centre boundary interior
	reell positiv negativ endlich unendlich grenzwert grad offen abgeschlossen frei bild wurzel klasse länge
	réel positif négatif fini infini limite degré ouvert fermé libre racine classe famille longueur
	positivo negativo finito infinito relación dimensión límite grado abierto cerrado imagen raíz clase familia longitud
	reale relazione dimensione aperto chiuso immagine radice relação dimensão grau aberto fechado imagem raiz
	предел степень образ корень класс длина`)}
