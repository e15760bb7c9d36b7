// Scrolls the window, and the largest box that scrolls by itself, to the end.

const MOST_SCREENS = 20; // after these it jumps ahead
const FOOTER_SCREENS = 5; // the height of the tallest footer
const ends = new WeakMap(); // how far each box could scroll the last time
const nativeRequestFrame = window.requestAnimationFrame.bind(window);

// Observers and scroll handlers are called once for each frame.
function nextFrame() {
  return new Promise((resolve) => {
    nativeRequestFrame(() => nativeSetTimeout(resolve));
    nativeSetTimeout(resolve, 100);
  });
}

function largestScrollingBox() {
  let largest = null;
  let largestArea = 0;
  walk((node) => {
    if (node.nodeType !== 1 || node.scrollHeight <= node.clientHeight + 1) return;
    const area = node.clientWidth * node.clientHeight;
    if (area > largestArea && /auto|scroll/.test(getComputedStyle(node).overflowY)) [largest, largestArea] = [node, area];
  });
  return largest;
}

// It goes a screen at a time, because what loads more rows may be above a tall footer. It stops when the links
// change, because a long list may keep only the rows that are in view.
async function scrollToEnd(box) {
  const screen = Math.min(box.clientHeight, innerHeight) || innerHeight;
  const from = box.scrollTop;
  const end = box.scrollHeight - box.clientHeight;
  const hasGrown = end > (ends.get(box) ?? 0);
  ends.set(box, end);
  const start = Math.max(0, Math.min(from, end - (hasGrown ? FOOTER_SCREENS : 1) * screen));
  const stride = 0.9 * screen;
  let { linkHash } = measure();
  for (let top = start, screens = 0; ; top += stride) {
    if (++screens === MOST_SCREENS) top = Math.max(top, end - FOOTER_SCREENS * screen);
    box.scrollTo({ top: Math.min(top, end), behavior: "instant" });
    await nextFrame();
    if (top <= from) linkHash = measure().linkHash;
    if (top >= end || measure().linkHash !== linkHash) break;
  }
}

async function scroll() {
  beginStep({ isPress: false });
  const page = document.scrollingElement ?? document.documentElement;
  const box = largestScrollingBox();
  if (box && box !== page) await scrollToEnd(box);
  if (page.scrollHeight > page.clientHeight) await scrollToEnd(page);
  else document.dispatchEvent(new Event("scroll", { bubbles: true })); // in a smaller window it would scroll
}
