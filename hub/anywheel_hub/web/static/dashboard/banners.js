// What stays wrong until somebody mends it: a hub that is away, and settings that could not be saved.

import { partsOf, setAttribute, setText } from "./view.js";
import { t } from "./words.js";

/**
 * Returns a function that shows a text, or nothing given null. Once dismissed, it stays away until
 * the text or the occasion changes.
 */
function banner(id) {
  const parts = partsOf(document.getElementById(id));
  let shown = null;
  parts.dismiss.onclick = () => (parts.root.hidden = true);
  return (text, detail = "", occasion = 0) => {
    if (shown === `${text} ${occasion}`) return;
    shown = `${text} ${occasion}`;
    setText(parts.text, text ?? "");
    setText(parts.detail, detail);
    setAttribute(parts.root, "hidden", !text && "");
  };
}

const showOffline = banner("offline");
const showUnsaved = banner("unsaved");
let unsavedOn = null; // the run of the hub that has changes which it could not save

export function showBanners(state, info) {
  showOffline(state === "offline" ? t("offline_detail") : null);
  if (!info) return;
  const { error, saving, failures } = info.settings_file;
  if (error) unsavedOn = info.hub;
  else if (saving || unsavedOn === info.hub) unsavedOn = null;
  if (error) showUnsaved(t("unsaved"), t("detail", { reason: error }), failures);
  else showUnsaved(unsavedOn && t("unsaved_lost"));
}
