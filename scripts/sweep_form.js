// Sends a form as its button would after the edits, and leaves the page as it was. Numbers are widgets' indexes.
async (buttonIndex, edits) => {
  const button = __guibench.element(buttonIndex), form = button.form, undo = [];
  const set = (field, name, value) => {
    const old = field[name];
    undo.unshift(() => (field[name] = old));
    field[name] = value;
  };
  for (const [index, text] of edits) {
    const shown = __guibench.element(index), field = shown.control ?? shown;
    if (field.type === "file") __guibench.attachFile(field);
    else if (field.options) set(field, "selectedIndex", [...field.options].findIndex((one) => one.text.trim() === text));
    else if (["checkbox", "radio"].includes(field.type)) set(field, "checked", !field.checked);
    else set(field, "value", field.maxLength > 0 ? text.slice(0, field.maxLength) : text);
  }
  const isSent = form.noValidate || button.formNoValidate || form.checkValidity(), data = new FormData(form, button);
  for (const step of undo) step();
  if (!isSent) return;
  const attribute = (name) => button.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const url = new URL(attribute("action"), location.href), query = new URLSearchParams(data);
  const isPost = attribute("method").toLowerCase() === "post";
  if (!isPost) url.search = query;
  const body = attribute("enctype").startsWith("multipart") ? data : query;
  await (await fetch(url, { ...(isPost && { method: "POST", body }), signal: AbortSignal.timeout(10000) })).text();
}
