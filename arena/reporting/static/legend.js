// Pointing at a system in a figure's legend singles it out, and pressing it hides it.

for (const button of document.querySelectorAll(".legend button")) {
  const figure = button.closest("[data-figure]");
  const marks = () => [...figure.querySelectorAll("g[data-system]")];
  const isOwn = (mark) => mark.dataset.system === button.dataset.system;
  const isShown = () => button.getAttribute("aria-pressed") === "true";
  const single = (on) => marks().forEach((mark) => mark.classList.toggle("faded", on && isShown() && !isOwn(mark)));
  for (const event of ["pointerenter", "focus"]) button.addEventListener(event, () => single(true));
  for (const event of ["pointerleave", "blur"]) button.addEventListener(event, () => single(false));
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", !isShown());
    for (const mark of marks().filter(isOwn)) mark.toggleAttribute("hidden", !isShown());
    single(false);
  });
}
