// Streamlit puts a popover at the end of the page, dozens of Tabs from its button. Let the next Tab go inside.
if (!window.embedxFocus) {
  window.embedxFocus = true;
  document.addEventListener("keydown", (event) => {
    const button = event.target.closest?.("[data-testid=stPopoverButton][aria-expanded=true]");
    const first = button && document.querySelector("[data-testid=stPopoverBody] :is(input, button, textarea):enabled");
    if (event.key !== "Tab" || event.shiftKey || !first) return;
    event.preventDefault();
    first.focus();
  });
}
