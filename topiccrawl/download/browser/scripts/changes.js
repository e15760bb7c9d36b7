// Counts the changes of the page's content, leaving out those of clocks, tickers and animations.

const MOST_CHANGES = 3; // of one element; later ones count only if they make the page longer than ever
const GROWTH = 40; // characters
const LOADING_TEXT = /^\W{0,9}(please wait\W{0,3})?loading\b.{0,24}$|^.{0,8}(正在(加载|載入|加載)|(加载|載入|加載)中).{0,12}$/i;
const LOADING_NAME = /(?<![a-z])(loading|spinner|skeleton)(?![a-z])/i;
const FRAME = "nav, header, footer, aside";

let changes = 0;
let lastChange = 0;
let changesOf = new WeakMap();
let longest = 0;
let measures = null; // until the next mutation
const mutated = new Set();

const observer = new MutationObserver((records) => {
  measures = null;
  for (const { type, target, attributeName } of records) {
    if (type !== "attributes" || attributeName === "href") mutated.add(type === "characterData" ? target.parentNode : target);
  }
});
const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
observe(document);

function mixed(hash, text) {
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
  return hash;
}

// The page's text and links in numbers, and whether it says that it is loading.
function measure() {
  if (measures) return measures;
  measures = { size: 0, ownSize: 0, textHash: 0, linkHash: 0, isLoading: false };
  walk((node) => {
    if (node.nodeType === 1) {
      if (node.shadowRoot) observe(node.shadowRoot);
      if (node.localName === "a") measures.linkHash = mixed(measures.linkHash, node.getAttribute("href") ?? "");
      const saysLoading = node.getAttribute("aria-busy") === "true" || LOADING_NAME.test(namesOf(node));
      measures.isLoading ||= saysLoading && node.localName !== "img" && isShown(node);
      return;
    }
    const text = node.data.trim();
    const parent = text && parentOf(node);
    if (!parent) return;
    measures.textHash = mixed(measures.textHash, text.replace(/\d+/g, ""));
    measures.size += text.length;
    if (!parent.closest(FRAME)) measures.ownSize += text.length;
    measures.isLoading ||= LOADING_TEXT.test(text) && isShown(parent);
  });
  return measures;
}

function countChanges() {
  let hasChanged = false;
  mutated.forEach((element) => {
    if (!element) return;
    changesOf.set(element, (changesOf.get(element) ?? 0) + 1);
    hasChanged ||= changesOf.get(element) <= MOST_CHANGES;
  });
  mutated.clear();
  if (measure().size >= longest + GROWTH) {
    longest = measure().size;
    hasChanged = true;
  }
  if (hasChanged) {
    changes++;
    lastChange = now();
  }
  return changes;
}

// Differs when the page has other links or words, or tries to leave.
function digest() {
  return `${measure().textHash} ${measure().linkHash} ${leavesFor}`;
}
