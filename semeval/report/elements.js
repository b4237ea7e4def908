// DOM construction and number formats. The user's terms reach the page only as text nodes, never as markup.

const getElement = (id) => document.getElementById(id);
const selectAll = (selector) => document.querySelectorAll(selector);

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

const createElement = (tag, attributes, ...children) => populateElement(document.createElement(tag), attributes, children);
const createSvgElement = (tag, attributes, ...children) =>
  populateElement(document.createElementNS(getElement("scatter").namespaceURI, tag), attributes, children);

const formatScore = (score) => score?.toFixed(2) ?? "–";
const formatSigned = (value) => (value <= -0.005 ? "−" : "+") + Math.abs(value).toFixed(2);
const formatScale = ([low, high]) => (low < 0 ? `${low} to ${high}` : `${low}–${high}`);

/** Map `value` linearly from one [low, high] scale to another. */
const rescale = (value, [low, high], [newLow, newHigh]) => newLow + ((newHigh - newLow) * (value - low)) / (high - low || 1);

const RTL_SCRIPTS = ["Arab", "Hebr", "Syrc", "Thaa"];
const RTL_LETTER = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}]/u;

/** A term of a right-to-left language runs that way even if it begins with a Latin word. */
function createTermElement({ text, language }) {
  const isRtl = RTL_SCRIPTS.includes(new Intl.Locale(language).maximize().script) && RTL_LETTER.test(text);
  return createElement("bdi", { class: "term", lang: language, dir: isRtl ? "rtl" : "auto" }, text);
}
