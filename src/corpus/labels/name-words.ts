// The words by which file names designate parts and kinds of texts, in European languages and without diacritics.

function toSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

/** Followed by a number, these designate part of a work even if the name has no title. */
export const CHAPTER_WORDS = toSet(`chapter chapt chap chp ch kapitel kap chapitre capitolo capitulo capitol capitolul
  cap caput hoofdstuk hst kapittel kafli rozdzial rozdz kapitola poglavje poglavlje glava fejezet luku peatukk skyrius
  nodala bolum глава гл роздил розділ поглавље κεφαλαιο κεφ`);

/** Followed by a number, these designate part of the work whose title precedes them. */
export const PART_WORDS = toSet(`volume vol band bd tome tomo tom volumen volum bind svazek kotet nide cilt
  part pt teil partie parte partea deel del czesc cz cast dio deo resz osa dalis dala kisim
  book bk buch livre libro livro llibre liber lib boek bok bog ksiega kniha knjiga konyv kirja cartea
  act akt acte atto acto actus aufzug bedrijf scene szene scena escena canto chant gesang zang
  section sec sect abschnitt sezione seccion segment seg chunk slice sample excerpt fragment page seite pagina
  installment instalment episode edition ed ausgabe auflage edizione edicion version fassung
  том т часть ч частина част део книга кн деиствие акт τομος μερος βιβλιο`);

/** Like PART_WORDS, but only directly before digits: t2 (tome), v2 (volume or version), p2 (part) and c2 (chapter). */
export const PART_LETTERS = toSet("t v p c");

/** As in "1 of 3". */
export const TOTAL_WORDS = toSet("of von sur de di van av af z из");

/** A title that ends in one of these numbers the items of a series. */
export const NUMBER_SIGNS = toSet("no nr num number numero nummer номер");

/** They name a kind of text, or a division of a corpus, and so are no title. */
const GENERIC_WORDS = toSet(`text txt file doc document item entry record sample work piece id known unknown train
  training test dev data corpus copy misc other anon anonymous disputed
  essay letter poem sonnet ode hymn psalm song ballad elegy epigram fable sermon homily speech address oration lecture
  article paper column editorial review report story stories tale novel novella book play drama comedy comedies tragedy
  tragedies prose poetry verse fiction post blog tweet email mail message comment note memo charter deed opinion pamphlet
  tract epistle dialogue abstract interview transcript
  datei dokument werk aufsatz aufsatze brief gedicht sonett lied lieder predigt rede artikel erzahlung novelle roman buch
  texte fichier essai lettre poeme discours conte nouvelle chanson livre oeuvre
  testo saggio saggi lettera lettere poesia poesie sonetto sonetti discorso articolo racconto romanzo opera libro
  texto documento ensayo ensaio carta poema soneto discurso articulo artigo cuento conto novela romance comedia obra
  tekst opstel brieven preek verhaal boek brev dikt digt list wiersz esej kazanie artykul powiesc dopis basen level vers
  epistula epistola oratio carmen sermo
  текст фаил письмо письма статья статьи стих стихи стихотворение рассказ роман очерк речь лист вірш`);

const PLURAL_ENDING_PATTERN = /(?:e?s|e?n|e)$/;

/** The cardinal and ordinal numbers from one, with alternatives separated by slashes. */
const NUMBER_WORDS = [
  "one/first two/second three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth nine/ninth ten/tenth eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
  "eins/erster/erstes zwei/zweiter/zweites drei/dritter/drittes vier/vierter/viertes funf/funfter/funftes sechs/sechster/sechstes sieben/siebter/siebtes acht/achter/achtes neun/neunter/neuntes zehn/zehnter/zehntes",
  "un/premier/premiere deux/deuxieme/seconde trois/troisieme quatre/quatrieme cinq/cinquieme sixieme sept/septieme huit/huitieme neuf/neuvieme dix/dixieme",
  "uno/primo/prima/primero/primera/primeira dos/due/secondo/seconda/segundo/segunda tres/tre/terzo/terza/tercero/tercera/terceira cuatro/quattro/quarto/quarta/cuarto/cuarta cinco/cinque/quinto/quinta",
  "первыи/первая второи/вторая третии/третья четвертыи/четвертая пятыи/пятая",
];

let valueByNumberWord: Map<string, number> | undefined;

const ROMAN_NUMERAL_PATTERN = /^(c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})$/;
const ROMAN_DIGITS: Record<string, number> = { i: 1, v: 5, x: 10, l: 50, c: 100 };

/** Returns the value of a Roman numeral or a number word, or `undefined`. */
export function parseNumeral(word: string): number | undefined {
  if (ROMAN_NUMERAL_PATTERN.test(word)) {
    const digits = word.split("").map((letter) => ROMAN_DIGITS[letter]);
    return digits.reduce((total, digit, i) => total + (digit < digits[i + 1] ? -digit : digit), 0);
  }
  valueByNumberWord ??= new Map(
    NUMBER_WORDS.flatMap((language) =>
      language.split(" ").flatMap((words, index) => words.split("/").map((name) => [name, index + 1] as const)),
    ),
  );
  return valueByNumberWord.get(word);
}

export function isGenericWord(word: string): boolean {
  return (
    GENERIC_WORDS.has(word) ||
    GENERIC_WORDS.has(word.replace(PLURAL_ENDING_PATTERN, "")) ||
    GENERIC_WORDS.has(word.slice(0, -1))
  );
}

/** What file managers add to the name of a copy, in several languages. */
const COPY_WORD = "(?:copy|kopie|copie|copia|c\u00F3pia|kopia|kopi|kopio|копия|копія)";
const COPY_MARKER_PATTERN = new RegExp(
  `(?<=^|/)${COPY_WORD}(?: \\(\\d+\\))? (?:of|von|de|di|van) |(?<=[^/ ])(?: [-–—] ${COPY_WORD}| \\(${COPY_WORD}\\)| copy)(?: \\(\\d+\\)| \\d+)?(?=$|/)`,
  "gi",
);

/** "Copy of austen_emma" and "austen_emma - Copy (2)" → "austen_emma" */
export function removeCopyMarkers(path: string): string {
  return path.includes(" ") ? path.replace(COPY_MARKER_PATTERN, "") : path;
}
