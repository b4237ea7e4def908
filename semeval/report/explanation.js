// The expanded row of a pair: each term's translations, each feature's contribution, and the pair's rank.

const createParagraph = (...children) => createElement("p", {}, ...children);

function createBar(label, fraction, valueText, className) {
  const track = createElement("span", { class: "track" }, createElement("i", { style: `width: ${100 * fraction}%` }));
  const labelElement = createElement("span", {}, createElement("bdi", {}, label));
  return createElement("li", { class: className }, labelElement, track, createElement("b", {}, valueText));
}

function explainTerm(term, routeDescriptions) {
  const description = routeDescriptions[term.route];
  const bars = term.translations.map(([word, percent]) => createBar(word, percent / 100, (percent / 100).toFixed(2), term.route));
  const untranslatedParts = term.untranslated.map((part) => createElement("bdi", { class: "chip oov" }, part));
  return createElement(
    "div", {},
    createElement("h3", {}, createTermElement(term)),
    createParagraph(`${description[0].toUpperCase()}${description.slice(1)}. Confidence ${formatScore(term.confidence)}.`),
    createElement("ul", { class: "bars" }, ...bars),
    untranslatedParts.length > 0 && createParagraph("Untranslated, compared by spelling:", ...untranslatedParts),
  );
}

function createContributionBars(pair, set) {
  const values = set.contributions[pair.number - 1] ?? [];
  const contributions = values.map((value, index) => [set.features[index], value / 100]).filter(([, points]) => points);
  contributions.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  const bars = contributions.map(([name, points]) =>
    createBar(name, Math.abs(points / contributions[0][1]), formatSigned(points), points < 0 ? "none" : "system"));
  return createElement("ul", { class: "bars contributions" }, ...bars);
}

function explainScore(pair, set, pairs) {
  const computePercentile = (key) => {
    const values = pairs.map((other) => other[key]).filter((value) => value !== null);
    return Math.floor((100 * values.filter((value) => value < pair[key]).length) / values.length);
  };
  const isCovered = pair.score !== null;
  const isRescaled = set.gold && set.confidences && String(set.goldScale) !== String(set.scoreScale);
  const sharedWords = listTranslations(pair.first).filter((word) => listTranslations(pair.second).includes(word));
  const sentences = [
    !isCovered && "The pair is not covered. The submission file has a neutral number for it.",
    isCovered && pairs.length > 1 && `${computePercentile("score")}% of the pairs have a lower score.`,
    set.gold && pairs.length > 1 && `${computePercentile("gold")}% have a lower gold score.`,
    isRescaled && `Gold ${pair.gold} corresponds to ${formatScore(rescale(pair.gold, set.goldScale, set.scoreScale))} on the score's scale.`,
    sharedWords.length > 0 && `Shared translations: ${sharedWords.slice(0, 4).join(", ")}.`,
    ...set.otherModels.map(([name, scores]) => `${name}: ${scores[pair.number - 1]?.toFixed(3) ?? "no score"}.`),
  ];
  const confidence = set.confidences ? `, confidence ${formatScore(pair.confidence)}` : "";
  return createElement(
    "div", {},
    createElement("h3", {}, isCovered ? `Score ${formatScore(pair.score)}${confidence}` : "No score"),
    createContributionBars(pair, set),
    createParagraph(sentences.filter(Boolean).join(" ")),
  );
}

const listTranslations = (term) => term.translations.map(([word]) => word);

function createExplanationRow(pair, set, pairs, routeDescriptions) {
  const terms = [pair.first, pair.second].filter((term) => term.route).map((term) => explainTerm(term, routeDescriptions));
  return createElement("tr", { class: "explanation" }, createElement("td", {}, ...terms, explainScore(pair, set, pairs)));
}
