// The page's state, and the table of pairs.

const PAGE_SIZE = 50;
const LARGE_ERROR = 1.5;

const data = JSON.parse(getElement("data").textContent);
const state = { set: null, pairs: [], columns: [], visiblePairs: [], sortKey: "number", isDescending: false, pageIndex: 0, expandedPair: null };

function selectSet(name) {
  const set = data.sets.find((candidate) => candidate.name === name);
  const terms = set.terms.map(([language, text, route, confidencePercent, translations = [], untranslated]) => (
    { language, text, route, confidence: confidencePercent / 100, translations, untranslated }
  ));
  const pairs = set.pairs.map(([first, second], index) => ({
    number: index + 1, first: terms[first], second: terms[second],
    score: set.scores[index], confidence: set.confidences?.[index] / 100, gold: set.gold?.[index],
  }));
  Object.assign(state, { set, pairs, expandedPair: null });
  for (const element of selectAll("[data-set]")) element.hidden = element.dataset.set !== name;
  for (const element of selectAll("[data-select]")) element.setAttribute("aria-current", element.dataset.select === name);
  const usedRoutes = new Set(terms.map((term) => term.route));
  const options = Object.keys(data.routes).filter((route) => usedRoutes.has(route)).map((route) => new Option(route));
  getElement("route").replaceChildren(new Option("Any route", ""), ...options);
  getElement("agreement").hidden = !set.gold;
  [getElement("gold-low").value, getElement("gold-high").value] = set.goldScale ?? ["", ""];
  renderSet();
}

/** Render everything that depends on the set and its gold scale. */
function renderSet() {
  const { set, pairs } = state;
  if (set.gold) {
    for (const pair of pairs) pair.error = pair.score === null ? null : pair.score - rescale(pair.gold, set.goldScale, set.scoreScale);
    getElement("gold-note").textContent = set.isGoldScaleAssumed ? "This is assumed from the values; correct it here or with --gold-scale." : "";
    drawScatter(set, pairs, revealPair);
  }
  state.columns = listColumns(set);
  if (!state.columns.some((column) => column.key === state.sortKey)) Object.assign(state, { sortKey: "number", isDescending: false });
  getElement("headings").replaceChildren(...state.columns.map(createHeading));
  filterPairs();
}

function changeGoldScale() {
  const [low, high] = [getElement("gold-low").valueAsNumber, getElement("gold-high").valueAsNumber];
  if (low < high && state.set.gold.every((gold) => low <= gold && gold <= high)) {
    Object.assign(state.set, { goldScale: [low, high], isGoldScaleAssumed: false });
    renderSet();
  } else {
    getElement("gold-note").textContent = `It must contain every gold score; ${formatScale(state.set.goldScale)} still applies.`;
  }
}

// Columns

function listColumns(set) {
  const scoreScale = formatScale(set.scoreScale);
  return [
    { key: "number", title: "#", className: "number muted wide-only", render: (pair) => [pair.number] },
    { key: "first", title: "First term", unit: set.languages[0], className: "text", render: (pair) => renderTerm(pair.first) },
    { key: "second", title: "Second term", unit: set.languages[1], className: "text", render: (pair) => renderTerm(pair.second) },
    set.gold && { key: "gold", title: "Gold", unit: formatScale(set.goldScale), className: "number", render: (pair) => [formatScore(pair.gold)] },
    { key: "score", title: "Score", unit: scoreScale, className: "number", render: (pair) => [formatScore(pair.score)] },
    set.gold && set.confidences && { key: "error", title: "Error", unit: scoreScale, className: "number", render: renderError },
    set.confidences && { key: "confidence", title: "Confidence", className: "number muted wide-only", render: (pair) => [formatScore(pair.confidence)] },
  ].filter(Boolean);
}

function renderTerm(term) {
  return [
    createTermElement(term),
    term.route && createElement("span", { class: `chip ${term.route}`, title: data.routes[term.route] }, term.route),
    createElement("div", { class: "gloss" }, listTranslations(term).slice(0, 4).join(", ")),
  ];
}

function renderError({ error }) {
  const className = Math.abs(error) >= LARGE_ERROR ? "large-error" : "muted";
  return [createElement("span", { class: className }, error === null ? "–" : formatSigned(error))];
}

function createHeading({ key, title, unit, className }) {
  const button = createElement("button", {}, createElement("span", {}, title), unit && createElement("small", {}, unit));
  const heading = createElement("th", { "data-sort": key, class: className }, button);
  heading.addEventListener("click", () => {
    state.isDescending = key === state.sortKey ? !state.isDescending : key === "error";
    state.sortKey = key;
    filterPairs();
  });
  return heading;
}

// Filtering, sorting and paging

const collator = new Intl.Collator();

/** In file order, better matches of the query come first. Pairs without a value come last in either direction. */
function comparePairs(a, b) {
  const [key, direction] = [state.sortKey, state.isDescending ? -1 : 1];
  if (key === "number") return a.rank - b.rank || direction * (a.number - b.number);
  if (key === "first" || key === "second") return direction * collator.compare(a[key].text, b[key].text);
  if (a[key] === null || b[key] === null) return (a[key] === null) - (b[key] === null);
  return direction * (key === "error" ? Math.abs(a.error) - Math.abs(b.error) : a[key] - b[key]);
}

function filterPairs() {
  const rankPair = makeQueryRanker(getElement("search").value, state.set.characterMaps);
  const route = getElement("route").value;
  for (const pair of state.pairs) pair.rank = rankPair(pair);
  const hasRoute = (pair) => !route || pair.first.route === route || pair.second.route === route;
  state.visiblePairs = state.pairs.filter((pair) => pair.rank < Infinity && hasRoute(pair)).sort(comparePairs);
  for (const heading of selectAll("[data-sort]")) {
    const direction = state.isDescending ? "descending" : "ascending";
    heading.setAttribute("aria-sort", heading.dataset.sort === state.sortKey ? direction : "none");
  }
  renderPage(0);
}

function renderPage(pageIndex) {
  const pageCount = Math.max(1, Math.ceil(state.visiblePairs.length / PAGE_SIZE));
  state.pageIndex = Math.min(Math.max(pageIndex, 0), pageCount - 1);
  const pairs = state.visiblePairs.slice(state.pageIndex * PAGE_SIZE, (state.pageIndex + 1) * PAGE_SIZE);
  getElement("rows").replaceChildren(...pairs.flatMap(createPairRows));
  getElement("count").textContent = `${state.visiblePairs.length.toLocaleString("en")} of ${state.pairs.length.toLocaleString("en")}`;
  Object.assign(getElement("page"), { value: state.pageIndex + 1, max: pageCount });
  getElement("page-count").textContent = pageCount;
  getElement("first").disabled = getElement("previous").disabled = state.pageIndex === 0;
  getElement("last").disabled = getElement("next").disabled = state.pageIndex === pageCount - 1;
}

function navigateToPage(pageIndex) {
  renderPage(pageIndex);
  getElement("pairs").scrollIntoView();
  getElement("pairs-heading").focus({ preventScroll: true });
}

// Rows

function createPairRows(pair) {
  const isExpanded = pair === state.expandedPair;
  const cells = state.columns.map(({ className, render }) => createElement("td", { class: className }, ...render(pair)));
  const row = createElement("tr", { id: `pair-${pair.number}`, class: "pair", tabindex: 0, "aria-expanded": isExpanded }, ...cells);
  row.addEventListener("click", () => getSelection().isCollapsed && togglePair(pair));
  row.addEventListener("keydown", (event) => handleRowKey(event, pair));
  return isExpanded ? [row, createExplanationRow(pair, state.set, state.pairs, data.routes)] : [row];
}

function handleRowKey(event, pair) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const adjacentRow = step && getElement(`pair-${state.visiblePairs[state.visiblePairs.indexOf(pair) + step]?.number}`);
  if (event.key === "Enter" || event.key === " ") togglePair(pair);
  else if (adjacentRow) adjacentRow.focus();
  else return;
  event.preventDefault();
}

function togglePair(pair) {
  state.expandedPair = state.expandedPair === pair ? null : pair;
  renderPage(state.pageIndex);
  getElement(`pair-${pair.number}`).focus();
}

function revealPair(pair) {
  getElement("search").value = getElement("route").value = "";
  state.expandedPair = pair;
  filterPairs();
  renderPage(Math.floor(state.visiblePairs.indexOf(pair) / PAGE_SIZE));
  getElement(`pair-${pair.number}`).scrollIntoView({ block: "center" });
  getElement(`pair-${pair.number}`).focus({ preventScroll: true });
}

for (const element of selectAll("[data-select]")) element.addEventListener("click", () => selectSet(element.dataset.select));
for (const input of selectAll("#gold-scale input")) input.addEventListener("change", changeGoldScale);
getElement("search").addEventListener("input", filterPairs);
getElement("route").addEventListener("change", filterPairs);
getElement("first").addEventListener("click", () => navigateToPage(0));
getElement("previous").addEventListener("click", () => navigateToPage(state.pageIndex - 1));
getElement("next").addEventListener("click", () => navigateToPage(state.pageIndex + 1));
getElement("last").addEventListener("click", () => navigateToPage(Infinity));
getElement("page").addEventListener("change", (event) => navigateToPage(Math.floor(event.target.valueAsNumber || 1) - 1));
selectSet(data.sets[0].name);
