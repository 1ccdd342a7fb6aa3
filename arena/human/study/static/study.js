// Conveniences only: every page works without this file.
"use strict";

const TAP = 4;

for (const element of document.querySelectorAll(".without-script")) element.remove();
for (const element of document.querySelectorAll(".with-script")) element.hidden = false;

for (const spread of document.querySelectorAll(".spread")) {
  const rows = [...spread.querySelectorAll(".weight")].map((row) => ({
    label: row.querySelector("label"),
    slider: row.querySelector("input"),
    output: row.querySelector("output"),
  }));
  const show = () => {
    const total = rows.reduce((sum, { slider }) => sum + slider.valueAsNumber, 0);
    for (const { label, slider, output } of rows) {
      const share = `${total ? Math.round((100 * slider.valueAsNumber) / total) : 0}%`;
      output.value = share;
      label.style.setProperty("--share", share);
      slider.setAttribute("aria-valuetext", share);
    }
    rows[0].slider.setCustomValidity(total ? "" : "Give at least one option some weight.");
  };
  for (const { label, slider, output } of rows) {
    output.setAttribute("aria-hidden", "true");
    label.addEventListener("click", () => {
      slider.valueAsNumber += TAP;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
  spread.addEventListener("input", show);
  show();
}

for (const box of document.querySelectorAll("textarea")) {
  const most = Number(box.dataset.words);
  box.addEventListener("input", () => {
    const words = box.value.split(/\s+/).filter(Boolean).length;
    box.nextElementSibling.textContent = `${words} of at most ${most} words`;
    box.setCustomValidity(words > most ? `Shorten this to ${most} words.` : "");
  });
}
