// Presses a button of the Review page by its key. Only the first press counts, so a page gets one answer.
"use strict";

let answered = false;
addEventListener("pageshow", () => (answered = false));
addEventListener("keydown", (event) => {
  if (answered || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const buttons = [...document.querySelectorAll("[data-key]:enabled")];
  const button = buttons.find((each) => each.dataset.key === event.key.toLowerCase());
  answered = Boolean(button);
  button?.click();
});
