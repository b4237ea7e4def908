// Ranks pairs against a query, under the scorer's normalisation of each language.

const MATCH = { exactTerm: 0, exactTranslation: 1, inTerm: 2, inTranslation: 3, withoutAccents: 4, none: Infinity };
const TRANSLATION_CHARACTER_MAP = { " ": "", "-": "" };

/** `characterMap` gives the look-up key of each character whose key is not its lower case. */
const makeLookupKey = (text, characterMap) =>
  Array.from(text.normalize("NFKC"), (character) => characterMap[character] ?? character.toLowerCase()).join("");

const stripAccents = (key) => key.normalize("NFD").replace(/[\u0300-\u036f'’]/g, "").normalize().replaceAll("ß", "ss");

function getSearchKeys(term, characterMaps) {
  if (!term.searchKeys) {
    const key = makeLookupKey(term.text, characterMaps[term.language]);
    const translations = term.translations.map(([word]) => makeLookupKey(word, TRANSLATION_CHARACTER_MAP));
    term.searchKeys = { key, unaccented: stripAccents(key), translations };
  }
  return term.searchKeys;
}

/** Return a function from a pair to its best MATCH for `text`. Only a query without accents ignores the terms'. */
function makePhraseRanker(text, characterMaps) {
  const queries = Object.fromEntries(Object.entries(characterMaps).map(([language, map]) => [language, makeLookupKey(text, map)]));
  const translationQuery = makeLookupKey(text, TRANSLATION_CHARACTER_MAP);
  function rankTerm(term) {
    const { key, unaccented, translations } = getSearchKeys(term, characterMaps);
    const query = queries[term.language];
    if (key === query) return MATCH.exactTerm;
    if (translations.includes(translationQuery)) return MATCH.exactTranslation;
    if (key.includes(query)) return MATCH.inTerm;
    if (translations.some((word) => word.includes(translationQuery))) return MATCH.inTranslation;
    return unaccented.includes(query) ? MATCH.withoutAccents : MATCH.none;
  }
  return (pair) => Math.min(rankTerm(pair.first), rankTerm(pair.second));
}

/** Return a function from a pair to its rank: lower is better, and Infinity is no match. Every word must match. */
function makeQueryRanker(query, characterMaps) {
  const words = query.split(/\s+/).filter(Boolean);
  if (!words.length) return () => 0;
  const rankPhrase = makePhraseRanker(words.join(" "), characterMaps);
  const wordRankers = words.length > 1 ? words.map((word) => makePhraseRanker(word, characterMaps)) : [];
  return (pair) => {
    const wordRanks = wordRankers.map((rankWord) => rankWord(pair));
    return Math.min(rankPhrase(pair), wordRanks.length ? Math.max(...wordRanks) + 0.5 : Infinity);
  };
}
