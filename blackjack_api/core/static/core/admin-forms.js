// Ties a form to its place in the browser's history; admin/site.py says why.

for (const form of document.querySelectorAll("form:has([name=form_key])")) {
  const address = new URL(location);
  for (const { name, value } of form.querySelectorAll("[data-in-address]")) address.searchParams.set(name, value);
  history.replaceState(null, "", address);
  form.autocomplete = "off"; // or Back would type old values over newer ones
}
