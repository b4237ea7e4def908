// The plot of gold against score.

const MAX_POINTS = 2000;
const PLOT_X = [40, 470];
const PLOT_Y = [254, 8];

function listTicks([low, high]) {
  const count = [4, 5, 6, 7].find((divisor) => Number.isInteger((high - low) / divisor)) ?? 4;
  return Array.from({ length: count + 1 }, (_, index) => Number((low + ((high - low) * index) / count).toPrecision(3)));
}

/** Draw the covered `pairs` of `set`. A click on a point calls `onSelect` with its pair. */
function drawScatter(set, pairs, onSelect) {
  const getX = (gold) => rescale(gold, set.goldScale, PLOT_X);
  const getY = (score) => rescale(score, set.scoreScale, PLOT_Y);
  const [[left, right], [bottom, top]] = [PLOT_X, PLOT_Y];
  const coveredPairs = pairs.filter((pair) => pair.score !== null);
  const step = Math.ceil(coveredPairs.length / MAX_POINTS);
  const points = coveredPairs.filter((_, index) => index % step === 0).map((pair) => {
    const title = createSvgElement("title", {}, `${pair.first.text} – ${pair.second.text}`);
    const point = createSvgElement("circle", { cx: getX(pair.gold), cy: getY(pair.score), r: 3 }, title);
    point.addEventListener("click", () => onSelect(pair));
    return point;
  });
  getElement("scatter").replaceChildren(
    ...listTicks(set.goldScale).flatMap((tick) => [
      createSvgElement("line", { x1: getX(tick), x2: getX(tick), y1: bottom, y2: top }),
      createSvgElement("text", { x: getX(tick), y: bottom + 16 }, tick),
    ]),
    ...listTicks(set.scoreScale).flatMap((tick) => [
      createSvgElement("line", { x1: left, x2: right, y1: getY(tick), y2: getY(tick) }),
      createSvgElement("text", { x: left - 12, y: getY(tick) + 4 }, tick),
    ]),
    createSvgElement("line", { class: "diagonal", x1: left, y1: bottom, x2: right, y2: top }),
    createSvgElement("text", { x: (left + right) / 2, y: 286 }, "gold"),
    createSvgElement("text", { transform: `translate(10 ${(bottom + top) / 2}) rotate(-90)` }, "score"),
    ...points,
  );
  getElement("scatter-note").textContent = [
    "Click a point to find its pair.",
    coveredPairs.length < pairs.length ? "Pairs without a score are not drawn." : "",
    step > 1 ? `One pair in ${step} is drawn.` : "",
  ].join(" ");
}
