// Keeps a page fresh: fetches it again, and swaps the regions that have changed. What the user has typed stays.
"use strict";

const BUSY_MS = 1000;
const IDLE_MS = 5000;
const regions = [...document.querySelectorAll("[data-live]")];
// A page that answers a form stands at that form's address.
const own = document.querySelector("[data-address]")?.dataset.address ?? location.pathname;
const address = own + location.search;
const shown = new Map(regions.map((region) => [region, region.innerHTML]));

const TYPED = "input[name]:not([type=hidden], [type=checkbox], [type=radio]), textarea[name]";
const edited = (root) => [...root.querySelectorAll(TYPED)].filter((box) => box.value !== box.defaultValue);
const namesake = (root, box) => [...root.querySelectorAll(TYPED)].find((other) => other.name === box.name);

function swap(region, fresh) {
  if (!fresh) return;
  Object.assign(region.dataset, fresh.dataset);
  if (shown.get(region) === fresh.innerHTML) return;
  // A keyboard user keeps their place.
  const controls = () => [...region.querySelectorAll("a, button, input")];
  const place = controls().indexOf(document.activeElement);
  shown.set(region, fresh.innerHTML);
  const typed = edited(region);
  region.replaceChildren(...fresh.childNodes);
  for (const box of typed) namesake(region, box)?.replaceWith(box);
  controls()[place]?.focus({ preventScroll: true });
}

async function update() {
  if (!document.hidden) {
    try {
      const answer = await fetch(address);
      if (answer.status === 404) return location.assign("/");
      if (new URL(answer.url).pathname !== new URL(address, location).pathname) return location.replace(answer.url);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const region of regions) swap(region, page.getElementById(region.id));
      document.getElementById("offline").hidden = answer.ok;
    } catch {
      document.getElementById("offline").hidden = false;
    }
  }
  schedule();
}

function schedule() {
  setTimeout(update, document.querySelector('[data-busy="1"]') ? BUSY_MS : IDLE_MS);
}

// Switching the language loads the page anew, so what is typed is carried over.
document.querySelector("a.switch")?.addEventListener("click", () => {
  const typed = edited(document).filter((box) => box.type !== "file");
  sessionStorage.typed = JSON.stringify(typed.map(({ name, value }) => ({ name, value })));
});
for (const saved of JSON.parse(sessionStorage.typed ?? "[]")) {
  const box = namesake(document, saved);
  if (box) box.value = saved.value;
  box?.closest("details")?.setAttribute("open", "");
}
sessionStorage.removeItem("typed");

// On a phone, open filters would push the results off the screen.
if (matchMedia("(max-width: 46rem)").matches) document.querySelector("details[data-folds]")?.removeAttribute("open");

if (regions.length) schedule();
