// The review page. A row is a distinct left term, and a choice is the index of a right term or NO_MATCH.

const NO_MATCH = -1;
const PAGE_SIZE = 50;
const SUGGESTION_COUNT = 20;

const data = JSON.parse(getElement("data").textContent);
const rows = data.rows.map(([proposal, ...candidates], index) => ({ index, proposal, candidates }));
const decisions = loadDecisions();
let visibleRows = [];
let pageStart = 0;
let rowsByChoice;

const getChoice = (row) => decisions[row.index] ?? row.proposal;
const isReviewed = (row) => row.index in decisions;
const findCandidate = (row, choice) => row.candidates.find(([right]) => right === choice) ?? [choice];
const getProbability = (row) => findCandidate(row, row.proposal)[2] ?? 0;
const isConfident = (row) => getProbability(row) >= data.confidentProbability;
const listOtherRowsWithChoice = (row, choice) => (choice === NO_MATCH ? [] : (rowsByChoice.get(choice) ?? []).filter((other) => other !== row));
const normaliseText = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase();

const VIEWS = {
  doubtful: (row) => !isConfident(row) && !isReviewed(row),
  confident: isConfident,
  reviewed: isReviewed,
  shared: (row) => getChoice(row) !== NO_MATCH && rowsByChoice.get(getChoice(row)).length > 1,
  all: () => true,
};

// A browser may deny storage to a local file. The decisions then last as long as the page.
function loadDecisions() {
  try {
    return JSON.parse(localStorage.getItem(data.storageKey)) ?? {};
  } catch {
    return {};
  }
}

function saveDecisions() {
  try {
    localStorage.setItem(data.storageKey, JSON.stringify(decisions));
  } catch {
    onbeforeunload = (event) => event.preventDefault();
  }
}

function createGlossedTerm(side, index) {
  const [text, gloss] = (side ? data.right : data.left)[index];
  return [createTermElement({ text, language: data.languages[side] }), gloss && createElement("span", { class: "gloss" }, gloss)];
}

function createChoiceButton(row, choice, attributes, ...children) {
  const button = createElement("button", { ...attributes, "aria-pressed": getChoice(row) === choice }, ...children);
  button.onclick = () => recordDecision(row, choice);
  return button;
}

function createCandidateButton(row, [choice, score, probability]) {
  const [otherRow] = listOtherRowsWithChoice(row, choice);
  const note = otherRow && createElement("small", {}, "also matched with ", createElement("bdi", {}, data.left[otherRow.index][0]));
  const label = createElement("span", {}, ...createGlossedTerm(1, choice), note);
  const title = `Probability. The similarity is ${formatScore(score)} of 4.`;
  const probabilityElement = createElement("span", { class: "number", title }, formatScore(probability));
  return createChoiceButton(row, choice, { class: "candidate" }, label, probabilityElement);
}

function createOtherTermInput(row) {
  const input = createElement("input", { list: "suggestions", placeholder: "Another term…", "aria-label": "Another term", dir: "auto" });
  input.oninput = () => {
    const query = normaliseText(input.value);
    const terms = data.right.values().filter(([text]) => normaliseText(text).includes(query)).take(SUGGESTION_COUNT);
    getElement("suggestions").replaceChildren(...terms.map(([text]) => createElement("option", { value: text })));
    input.setCustomValidity("");
  };
  input.onchange = () => {
    const choice = data.right.findIndex(([text]) => text === input.value.trim());
    if (choice >= 0) setTimeout(recordDecision, 0, row, choice); // after the Enter key that caused the change
    else if (input.value) {
      input.setCustomValidity("The right list has no such term.");
      input.reportValidity();
    }
  };
  return input;
}

function createRowElement(row) {
  const choice = getChoice(row);
  const isListed = choice === NO_MATCH || row.candidates.some(([right]) => right === choice);
  const buttons = [...row.candidates, ...(isListed ? [] : [[choice]])].map((candidate) => createCandidateButton(row, candidate));
  const choices = createElement(
    "div",
    { class: "choices", role: "group", "aria-label": data.left[row.index][0] },
    ...buttons,
    createChoiceButton(row, NO_MATCH, {}, "No match"),
    createOtherTermInput(row),
  );
  const status = isReviewed(row) && createElement("span", { class: "chip" }, "reviewed");
  const term = createElement("div", {}, ...createGlossedTerm(0, row.index), status);
  return createElement("li", { class: isReviewed(row) ? "reviewed" : "" }, term, choices);
}

function renderPage() {
  const pageRows = visibleRows.slice(pageStart, pageStart + PAGE_SIZE);
  const [total, confident, reviewed, doubtful] = ["all", "confident", "reviewed", "doubtful"].map((view) =>
    rows.filter(VIEWS[view]).length.toLocaleString("en"),
  );
  getElement("rows").replaceChildren(...pageRows.map(createRowElement));
  getElement("summary").textContent = `${total} terms: ${confident} confident, ${reviewed} reviewed, ${doubtful} left to review`;
  getElement("range").textContent = pageRows.length ? `${pageStart + 1}–${pageStart + pageRows.length} of ${visibleRows.length}` : "No rows";
  getElement("previous").disabled = pageStart === 0;
  getElement("next").disabled = pageStart + PAGE_SIZE >= visibleRows.length;
}

/** A row stays visible after its decision, until the filters change. The most probable doubtful rows come first. */
function applyFilters() {
  const view = getElement("view").value;
  const query = normaliseText(getElement("search").value.trim());
  const hasQuery = (row) => [data.left[row.index], data.right[getChoice(row)]].some((term) => term && normaliseText(term[0]).includes(query));
  visibleRows = rows.filter((row) => VIEWS[view](row) && (!query || hasQuery(row)));
  if (view === "doubtful") visibleRows.sort((first, second) => getProbability(second) - getProbability(first));
  if (view === "shared") visibleRows.sort((first, second) => getChoice(first) - getChoice(second));
  pageStart = 0;
  renderPage();
}

/** Show the row at `position` of the visible rows, and focus its current choice. */
function focusRow(position) {
  const index = Math.max(0, Math.min(position, visibleRows.length - 1));
  pageStart = index - (index % PAGE_SIZE);
  renderPage();
  getElement("rows").children[index - pageStart].querySelector("[aria-pressed=true]").focus();
}

function recordDecision(row, choice) {
  decisions[row.index] = choice;
  saveDecisions();
  rowsByChoice = Map.groupBy(rows, getChoice);
  focusRow(visibleRows.indexOf(row) + 1);
}

/** Up and Down move between buttons, Right and Left between rows. */
function moveFocus(event) {
  if (event.target.tagName !== "BUTTON" || event.altKey || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  const step = ["ArrowDown", "ArrowRight"].includes(event.key) ? 1 : -1;
  if (["ArrowDown", "ArrowUp"].includes(event.key)) {
    const buttons = [...selectAll("#rows button")];
    buttons[buttons.indexOf(event.target) + step]?.focus();
  } else {
    focusRow(pageStart + [...getElement("rows").children].indexOf(event.target.closest("li")) + step);
  }
}

/** A text that a spreadsheet would evaluate gets a leading apostrophe, as in the command's own table. */
function formatCell(cell) {
  const text = typeof cell === "string" && /^'*\s*[=+@-]/.test(cell) ? `'${cell}` : `${cell ?? ""}`;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function downloadTable() {
  const lines = data.inputRows.map((index) => {
    const row = rows[index];
    const [choice, score, probability] = findCandidate(row, getChoice(row));
    return [data.left[index][0], data.right[choice]?.[0], score, probability, isReviewed(row) ? "yes" : "no"];
  });
  const text = [["left", "right", "score", "probability", "reviewed"], ...lines].map((cells) => `${cells.map(formatCell).join("\t")}\n`);
  const href = URL.createObjectURL(new Blob(text, { type: "text/tab-separated-values" }));
  createElement("a", { href, download: "reviewed.tsv" }).click();
}

rowsByChoice = Map.groupBy(rows, getChoice);
getElement("view").onchange = getElement("search").oninput = applyFilters;
getElement("previous").onclick = () => focusRow(pageStart - PAGE_SIZE);
getElement("next").onclick = () => focusRow(pageStart + PAGE_SIZE);
getElement("download").onclick = downloadTable;
getElement("rows").onkeydown = moveFocus;
if (!rows.some(VIEWS.doubtful)) getElement("view").value = "all";
applyFilters();
