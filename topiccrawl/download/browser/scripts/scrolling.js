// Scrolls the window, and the largest box that scrolls by itself, to the end.

const MOST_SCREENS = 20; // a longer way is gone in longer strides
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

// It goes a screen at a time, because what loads more rows may be above a tall footer.
async function scrollToEnd(box) {
  const screen = Math.min(box.clientHeight, innerHeight) || innerHeight;
  const start = Math.max(0, box.scrollTop - screen);
  const end = box.scrollHeight - box.clientHeight;
  const stride = Math.max(0.9 * screen, (end - start) / MOST_SCREENS);
  const size = measure().size;
  for (let top = start; ; top += stride) {
    box.scrollTo({ top: Math.min(top, end), behavior: "instant" });
    await nextFrame();
    if (top >= end || measure().size > size + GROWTH) break;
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
