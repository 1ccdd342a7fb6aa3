// Keeps what is entered on the open page in this browser, until that page is answered.
"use strict";

const draft = (() => {
  const form = document.getElementById("step");
  const owner = `draft ${location.pathname.split("/")[2]} `;
  const key = form && owner + form.elements._step.value;
  const fields = form ? [...form.querySelectorAll("fieldset :is(input, textarea)")] : [];
  let kept = { values: {}, card: 0 };

  // A browser may forbid storage, or have none left. The page works all the same.
  const ifAllowed = (use) => {
    try {
      use(localStorage);
    } catch {}
  };
  const keep = (change) => ifAllowed((storage) => storage.setItem(key, JSON.stringify(Object.assign(kept, change))));

  ifAllowed((storage) => {
    if (!form && !("over" in document.body.dataset)) return;
    for (const other of Object.keys(storage)) {
      if (other.startsWith(owner) && other !== key) storage.removeItem(other);
    }
    kept = JSON.parse(storage.getItem(key)) ?? kept;
  });
  for (const field of fields.filter(({ name }) => Object.hasOwn(kept.values, name))) {
    if (field.type === "radio") field.checked = field.value === kept.values[field.name];
    else field.value = kept.values[field.name];
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  form?.addEventListener("input", () => keep({ values: Object.fromEntries(new FormData(form)) }));
  return { card: kept.card, keep };
})();
