// Translations. A page keeps en.toml and es.toml in its folder, and the hub serves them as en.json and es.json.

// ?lang=es in the address comes before the browser's languages.
export const language =
  [new URLSearchParams(location.search).get("lang") ?? "", ...(navigator.languages ?? [navigator.language])]
    .map((tag) => tag.toLowerCase().split("-")[0])
    .find((name) => name === "en" || name === "es") ?? "en";

const RETRY_MS = 1000;

/** Tries until it succeeds, since a crowded Wi-Fi drops requests. */
export async function fetchJson(url) {
  for (;;) {
    try {
      const response = await fetch(url);
      if (response.ok) return await response.json();
    } catch {
      // It is tried again.
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * Fills each element that has data-text, data-label or data-placeholder with the phrase that it names.
 * Returns say(key, values), which replaces each {name} in a phrase. Give its result to textContent.
 */
export async function loadPhrases(folder) {
  const texts = await fetchJson(`${folder}/${language}.json`);
  const say = (key, values = {}) => (texts[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name] ?? "");
  document.documentElement.lang = language;
  translate(document, say);
  return say;
}

export function translate(root, say) {
  for (const each of root.querySelectorAll("[data-text]")) each.textContent = say(each.dataset.text);
  for (const each of root.querySelectorAll("[data-label]")) each.setAttribute("aria-label", say(each.dataset.label));
  for (const each of root.querySelectorAll("[data-placeholder]")) each.placeholder = say(each.dataset.placeholder);
}
