// Keeps what was typed into a form through a refusal, a login or a preview, and puts the reason for
// a refusal beside its field. Any form of any page gets this.

const DRAFT = "sagwan_draft";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field
 * @typedef {object} Draft
 * @property {string} page
 * @property {string} form
 * @property {[string, string][]} values
 * @property {Pick<Draft, "form" | "values">} [confirmation] what was typed on the form's preview
 * @property {boolean} unfinished whether a preview or the login came next, and not the result
 */

const here = () => location.pathname + location.search;

/**
 * @param {HTMLFormElement} form
 * @returns {Field[]}
 */
function fieldsOf(form) {
  return [...form.querySelectorAll("input, select, textarea")].filter(
    /** @returns {field is Field} */ (field) => field.matches("[name]:not([type=hidden])"),
  );
}

/** @param {Field} field */
const canBeKept = (field) => field.type !== "password" && field.type !== "file";

/**
 * Tells a form from the others of its page, also once the page has gained or lost one.
 * @param {HTMLFormElement} form
 */
function keyOf(form) {
  const kind = form.querySelector("[type=hidden][name=kind]")?.getAttribute("value");
  return JSON.stringify([
    form.getAttribute("action"),
    kind,
    fieldsOf(form).map(({ name }) => name),
  ]);
}

/** @returns {Draft | null} */
const load = () => JSON.parse(sessionStorage.getItem(DRAFT) ?? "null");

/** @param {Partial<Draft>} changes */
const save = (changes) => sessionStorage.setItem(DRAFT, JSON.stringify({ ...load(), ...changes }));

/** @param {HTMLFormElement} form */
function keep(form) {
  const values = fieldsOf(form)
    .filter(
      (field) =>
        canBeKept(field) && !field.matches(":is([type=checkbox], [type=radio]):not(:checked)"),
    )
    .map(({ name, value }) => /** @type {[string, string]} */ ([name, value]));
  const typed = { form: keyOf(form), values };
  // A preview's own form leaves the draft of the form that led to it.
  const kept = wasPosted && !formOf(draft) ? { confirmation: typed } : { page: here(), ...typed };
  save({ unfinished: false, ...(fieldsOf(form).length && kept) });
}

/**
 * @param {HTMLFormElement} form
 * @param {[string, string][]} values
 */
function fill(form, values) {
  for (const field of fieldsOf(form).filter(canBeKept)) {
    const typed = values.filter(([name]) => name === field.name).map(([, value]) => value);
    if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
      field.checked = typed.includes(field.value);
    } else {
      field.value = typed[0] ?? "";
      // A picker drops a time with an offset.
      if (typed[0] && !field.value && field instanceof HTMLInputElement) {
        Object.assign(field, { type: "text", value: typed[0] });
      }
    }
  }
  form.closest("details")?.setAttribute("open", "");
}

/**
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} form
 */
function place(problem, form) {
  let field = fieldsOf(form).find(({ name }) => name === problem.dataset.field);
  const choices = problem.querySelector("select");
  if (field && choices) {
    field.replaceWith(Object.assign(choices, { name: field.name, hidden: false }));
    field = choices;
  }
  if (field?.checkVisibility()) {
    field.after(problem);
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", problem.id);
    field.focus();
  } else {
    form.prepend(problem);
  }
  problem.scrollIntoView({ block: "center" });
}

/** @param {Pick<Draft, "form"> | null} [draft] */
const formOf = (draft) => [...document.forms].find((each) => keyOf(each) === draft?.form);

/**
 * Back and Reload then lead to the form's page, and never send the form again.
 * @param {Draft | null} draft kept for them if this page shows its form, as a query's answer does
 */
function forgetThePost(draft) {
  for (const attribute of ["action", "formaction", "href"]) {
    for (const element of document.querySelectorAll(
      `main [${attribute}]:not([${attribute}^="/"])`,
    )) {
      const { href } = new URL(element.getAttribute(attribute) ?? "", location.href);
      element.setAttribute(attribute, href);
    }
  }
  history.replaceState(
    formOf(draft) ? draft : null,
    "",
    document.documentElement.dataset.postedFrom,
  );
}

const draft = load();
const isLogin = document.forms.namedItem("login") !== null;
const wasPosted = "postedFrom" in document.documentElement.dataset;

if (wasPosted) forgetThePost(draft);
if (isLogin ? location.search.includes("next=") : wasPosted) {
  // A page with no form is a result, such as a secret that is shown once, and not a preview.
  save({ unfinished: document.querySelector("main form") !== null });
  const form = formOf(draft?.confirmation);
  if (form && draft?.confirmation) fill(form, draft.confirmation.values);
} else {
  sessionStorage.removeItem(DRAFT);
  const problem = document.getElementById("problem");
  const kept = draft?.page === here() && (problem || draft.unfinished) ? draft : history.state;
  const form = formOf(kept);
  if (form) {
    fill(form, kept.values);
    save({ confirmation: kept.confirmation });
    if (problem) place(problem, form);
  }
}

document.addEventListener("submit", ({ target }) => {
  if (target instanceof HTMLFormElement && !isLogin) keep(target);
});
