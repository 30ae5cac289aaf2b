// Starts the report from the views that its own file holds. Each is parsed only when it is first shown.

import { mount } from "./app.js";

/** @type {Map<string, any>} */
const embeddedViews = new Map();

/** @param {string} id */
function embedded(id) {
  if (!embeddedViews.has(id)) embeddedViews.set(id, JSON.parse(document.getElementById(id)?.textContent ?? ""));
  return embeddedViews.get(id);
}

mount(document.getElementById("report") ?? document.body, {
  overview: embedded("overview"),
  detail: (model) => embedded(`model-${model}`),
});
