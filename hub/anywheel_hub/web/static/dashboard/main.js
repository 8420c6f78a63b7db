import { showBanners } from "./banners.js";
import { watch } from "./hub.js";
import { partsOf, setAttribute, setText } from "./view.js";
import { t } from "./words.js";

// A card is a <section data-card="NAME"> in index.html and a module cards/NAME.js. The module's default
// export is given the section's parts once, and returns the function that shows each new `info`.
const cards = await Promise.all(
  [...document.querySelectorAll("[data-card]")].map(async (section) => {
    const card = await import(`./cards/${section.dataset.card}.js`);
    return card.default(partsOf(section));
  }),
);

const main = document.querySelector("main");
const controls = main.querySelectorAll(".card > :not(.poster)"); // an enlarged poster can always be closed
let hasBeenLive = false;

watch((state, info) => {
  hasBeenLive ||= state === "live";
  setAttribute(document.body, "data-state", state);
  setText(document.getElementById("state"), t(`state_${state}`));
  for (const each of controls) setAttribute(each, "inert", state !== "live" && "");
  setAttribute(main, "hidden", (state === "refused" || !hasBeenLive) && "");
  if (state === "refused" && document.fullscreenElement) document.exitFullscreen();
  showBanners(state, info);
  if (!info) return;
  for (const show of cards) {
    try {
      show(info);
    } catch (error) {
      reportError(error); // one broken card must not freeze the others
    }
  }
});
