// Keeps a crawl's page fresh: fetches it again, and swaps the regions that have changed.
"use strict";

const BUSY_MS = 1000;
const IDLE_MS = 5000;
const regions = [...document.querySelectorAll("[data-live]")];
const shown = new Map(regions.map((region) => [region, region.innerHTML]));

function swap(region, fresh) {
  if (!fresh || shown.get(region) === fresh.innerHTML) return;
  // A keyboard user keeps their place.
  const controls = () => [...region.querySelectorAll("a, button, input")];
  const place = controls().indexOf(document.activeElement);
  shown.set(region, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  Object.assign(region.dataset, fresh.dataset);
  controls()[place]?.focus({ preventScroll: true });
}

async function update() {
  if (!document.hidden) {
    try {
      const answer = await fetch(location.pathname);
      if (answer.status === 404) return location.assign("/");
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

if (regions.length) schedule();
