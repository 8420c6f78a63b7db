// Keeps the screen awake and offers full screen, where the browser can.

export function keepAwake() {
  let lock = null;
  async function ask() {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
  }
  document.addEventListener("visibilitychange", ask);
  document.addEventListener("pointerup", ask); // Safari grants it only after a touch
  ask();
}

export function offerFullScreen(button) {
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", async () => {
    try {
      if (document.fullscreenElement) return await document.exitFullscreen();
      await document.documentElement.requestFullscreen({ navigationUI: "hide" });
      await screen.orientation.lock("landscape"); // or steering by tilt would rotate the page
    } catch {
      // The page works as it is.
    }
  });
}
