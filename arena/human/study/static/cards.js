// Shows a long form one message at a time. It is still one form, and is sent whole.
"use strict";

for (const form of document.querySelectorAll("form[data-cards]")) {
  const cards = [...form.querySelectorAll("section:has(.questions)")];
  const last = cards.length - 1;
  const send = document.getElementById("send");
  const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const place = made("p", { className: "place", tabIndex: -1 });
  const next = made("button", { type: "button", textContent: "Next" });
  const back = made("button", { type: "button", textContent: "Previous", className: "plain" });
  cards[0].before(place);
  send.after(next, back);
  let open = 0;

  const show = (number) => {
    open = number;
    cards.forEach((card, index) => {
      // The last card asks which message is best, so the messages come back without their questions.
      card.hidden = index !== open && open !== last;
      card.classList.toggle("recalled", open === last && index !== last);
    });
    place.textContent = open === last ? "Now compare them" : `Message ${open + 1} of ${last}`;
    [back.hidden, next.hidden, send.hidden] = [open === 0, open === last, open !== last];
  };
  const goTo = (number) => {
    show(number);
    draft.keep({ card: number });
    place.focus({ preventScroll: true });
    place.scrollIntoView();
  };
  const cardWith = (selector) => cards.findIndex((card) => card.querySelector(selector));
  const onward = () => {
    const unanswered = cards[open].querySelector("input:invalid");
    if (unanswered) unanswered.reportValidity();
    else goTo(open + 1);
  };

  next.addEventListener("click", onward);
  back.addEventListener("click", () => goTo(open - 1));
  // Enter in a field presses this button, even while it is hidden.
  send.addEventListener("click", (event) => {
    const unfinished = cardWith("input:invalid");
    if (open === last && [-1, last].includes(unfinished)) return;
    event.preventDefault();
    if (open === last) goTo(unfinished);
    onward();
  });
  const refused = cardWith(".problem");
  show(refused < 0 ? Math.min(draft.card, last) : refused);
}
