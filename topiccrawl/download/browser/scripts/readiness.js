// Says whether the page's scripts may still bring content. Times are in milliseconds.

const LITTLE_TEXT = 200; // characters outside the menus
const SHORT_TIMER = 1500; // is always waited for
const LONG_TIMER = 5000; // is waited for while content is wanting
const PATIENCE = 2000; // after the last change, for work that cannot be seen from here

let digestBeforePress = null;
let isLoaded = false; // `readyState` would turn back if a script opened the document again
window.addEventListener("load", () => (isLoaded = true));

// After a press or a scroll, the same timers and elements as before may bring new rows.
function beginStep({ isPress }) {
  rounds.clear();
  requestsTo.clear();
  changesOf = new WeakMap();
  longest = measure().size;
  lastChange = now();
  digestBeforePress = isPress ? digest() : null;
}

function readiness() {
  const counted = countChanges();
  const { ownSize, isLoading } = measure();
  isLoaded ||= document.readyState === "complete";
  const isBare = ownSize < LITTLE_TEXT;
  const isWanting = !leavesFor && (isBare || isLoading || digest() === digestBeforePress);
  const mayBeWorking = isWanting && (!ownSize || (isBare && isLoading) || timers.size > 0);
  const isBusy =
    (!isLoaded && !leavesFor) ||
    openRequests > 0 ||
    hasTimerWithin(isWanting ? LONG_TIMER : SHORT_TIMER) ||
    (mayBeWorking && now() - lastChange < PATIENCE);
  return { changes: counted, isBusy, isWanting: isWanting || (!isLoaded && document.readyState === "loading") };
}
