// Finds and presses the control that shows further rows: "load more", or a pager's "next page".

const LABEL = new RegExp(`^(?:${MORE_LABEL})$`, "i");
const LONGEST_LABEL = 60;
const NEXT_PAGE = /[页頁]|page/i;
const ONLY_NEXT = /^\W*next\W*$/i; // which wizards and quizzes say too
const ARROW = /^[>›→〉❯]$/;
const ICON = /^[>›→〉❯»\ue000-\uf8ff]?$|^(chevron|arrow|keyboard_arrow|navigate)_\w+$/;
const NEXT_NAME = /(?<![a-z])next(?![a-z])|nextpage|pagenext|btnnext|nextbtn/i;
const FAR_NAME = /jump|quick|last|prev/i;
const PAGER_NAME = /pagina|pager|paging|laypage|page[-_]?(bar|box|nav|list|num|btn|item|link|next)|(?<![\w-])pages?(?![\w-])|分页/i;
const OTHER_WIDGET = /carousel|swiper|slick|(?<![a-z])(owl|slides?|slider|slideshow|splide|glide|lightbox|calendar|wizard|stepper)(?![a-z])|date-?picker|picker-panel/i;
const DISABLED_NAME = /(?<![:\w])(\w+[-_]+)*disabled?(?![:\w])|disabled(?![:\w])/i;
const PRESSABLE = "a, button, input, [role=button], [role=link], [onclick]";
const NEAR = 3; // levels above a control in which its pager or its disabled wrapper is

const dropped = new WeakSet(); // controls that changed nothing
let lastPressed = null;

function ancestry(element, levels) {
  const found = [];
  for (let each = element; each && each !== document.body && found.length <= levels; each = parentOf(each)) found.push(each);
  return found;
}

function isInPager(element) {
  return ancestry(element, NEAR).some((each) => PAGER_NAME.test(`${namesOf(each)} ${each.getAttribute("aria-label")}`));
}

function isBesidePrevious(element) {
  const around = ancestry(element, 1).pop().textContent;
  return around.length <= LONGEST_LABEL && /prev/i.test(around) && /next/i.test(around) && !element.closest("form");
}

// 2 for a pager's "next page", 1 for "load more", and 0 for anything else.
function rankOf(element) {
  if (element.childElementCount > 4) return 0;
  const whole = element.localName === "input" ? element.value : element.textContent;
  if (whole.length > 10 * LONGEST_LABEL) return 0;
  const text = whole.replace(/\s+/g, " ").trim();
  const hint = (element.getAttribute("aria-label") ?? element.getAttribute("title") ?? "").trim();
  const isIcon = ICON.test(text);
  const label = isIcon ? hint : text;
  if (label.length <= LONGEST_LABEL && LABEL.test(label)) {
    if (ONLY_NEXT.test(label)) return isInPager(element) || isBesidePrevious(element) ? 2 : 0;
    return NEXT_PAGE.test(label) ? 2 : 1;
  }
  if (!isIcon || FAR_NAME.test(namesOf(element))) return 0;
  if (element.getAttribute("rel") === "next") return 2;
  return (ARROW.test(text) || NEXT_NAME.test(namesOf(element))) && isInPager(element) ? 2 : 0;
}

function isRealLink(element) {
  const target = element.localName === "a" ? element.getAttribute("href") : null;
  return target !== null && !/^\s*(javascript:|#(?!!?\/|!.)|$)/i.test(target);
}

function isOffLimits(element) {
  return (
    isRealLink(element) ||
    element.localName === "label" ||
    (element.localName === "input" && element.type !== "button") ||
    (element.localName === "button" && element.form && element.type !== "button") ||
    element.matches(":disabled, [disabled]:not([disabled=false]), [aria-disabled=true], [inert]") ||
    OTHER_WIDGET.test(`${namesOf(element)} ${element.getAttribute("aria-roledescription")}`)
  );
}

// A click also reaches everything around an element, so all of that must be safe to press.
function mayPress(element) {
  if (dropped.has(element) || !isShown(element) || getComputedStyle(element).pointerEvents === "none") return false;
  if (ancestry(element, NEAR - 1).some((each) => DISABLED_NAME.test(namesOf(each)))) return false;
  return !ancestry(element, Infinity).some(isOffLimits);
}

// The innermost element with the label, because the handler may be on any of those around it.
function targetIn(element) {
  for (const child of element.children) {
    if (rankOf(child) || child.matches(PRESSABLE)) return targetIn(child);
  }
  return element;
}

// The one pressed before, or else the best, and of those the last: a list's control is below it.
function findControl() {
  if (lastPressed?.isConnected && rankOf(lastPressed) && mayPress(lastPressed)) return lastPressed;
  let best = null;
  let bestRank = 0;
  walk((node) => {
    const rank = node.nodeType === 1 && node !== document.body ? rankOf(node) : 0;
    if (!rank) return true;
    const target = targetIn(node);
    const weighed = rank + (target.closest("aside, header, footer") ? 0 : 2);
    if (weighed >= bestRank && mayPress(target)) [best, bestRank] = [target, weighed];
    return false;
  });
  return best;
}

function hasControl() {
  return findControl() !== null;
}

function dropControl() {
  if (lastPressed) dropped.add(lastPressed);
}

function press() {
  leavesFor = "";
  beginStep({ isPress: true });
  lastPressed = findControl();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const options = { bubbles: true, cancelable: true, composed: true, view: window };
    lastPressed?.dispatchEvent(new PointerEvent(type, options));
  }
}
