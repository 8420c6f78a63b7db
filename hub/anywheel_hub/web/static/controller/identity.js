// Who this phone is. It is kept in the browser, and handed on in the link when the page moves to HTTPS.

const KEY = "anywheel.phone";

function stored() {
  try {
    const value = JSON.parse(localStorage.getItem(KEY));
    return value?.v === 1 ? value : {};
  } catch {
    return {}; // storage is off, or holds something else
  }
}

function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

export class Identity {
  constructor() {
    const kept = stored();
    const handed = new URLSearchParams(location.hash.slice(1));
    this.id = String(handed.get("id") || kept.id || randomId()).slice(0, 32);
    this.name = String(handed.get("name") || kept.name || "").slice(0, 64);
    this.code = new URLSearchParams(location.search).get("code") || kept.code || "";
    this.wantsTilt = handed.has("tilt");
    this.update({});
  }

  update(changes) {
    Object.assign(this, changes);
    this.code = String(this.code).replace(/\D/g, "").slice(0, 12);
    // A reload must not bring an old code back, and a shared link must not carry this phone's id.
    history.replaceState(null, "", this.code ? `/?code=${this.code}` : "/");
    try {
      localStorage.setItem(KEY, JSON.stringify({ v: 1, id: this.id, name: this.name, code: this.code }));
    } catch {
      // It then lasts as long as the page.
    }
  }

  secureLink(port) {
    const handed = new URLSearchParams({ id: this.id, name: this.name, tilt: 1 });
    return `https://${location.hostname}:${port}/?code=${this.code}#${handed}`;
  }
}
