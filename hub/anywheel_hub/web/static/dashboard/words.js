import { loadPhrases, translate } from "../phrases.js";

export const t = await loadPhrases("/static/dashboard");

for (const template of document.querySelectorAll("template")) translate(template.content, t);
