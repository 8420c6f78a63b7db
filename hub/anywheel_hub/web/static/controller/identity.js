// Who this phone is. It is kept in the browser, and handed on in the link when the page moves to HTTPS.

const KEY = "anywheel.phone";
// The name is in a cookie too, which is the only store that the HTTP page and the HTTPS one share.
const NAME_COOKIE = "anywheel_name";
const COOKIE_LIFE_S = 365 * 86400;

function stored() {
  try {
    const value = JSON.parse(localStorage.getItem(KEY));
    return value?.v === 1 ? value : {};
  } catch {
    return {}; // storage is off, or holds something else
  }
}

function sharedName() {
  return new URLSearchParams(document.cookie.replace(/; /g, "&")).get(NAME_COOKIE);
}

function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

/** The digits of a code as it was typed, or null if it cannot be one. */
export function digitsOf(typed) {
  const code = String(typed).normalize("NFKC").replace(/[\s.-]/g, "");
  return /^[0-9]{4,12}$/.test(code) ? code : null;
}

export class Identity {
  constructor() {
    const kept = stored();
    const handed = new URLSearchParams(location.hash.slice(1));
    const asked = new URLSearchParams(location.search);
    this.id = String(handed.get("id") || kept.id || randomId()).slice(0, 32);
    this.ownName = String(handed.get("name") ?? kept.name ?? "");
    this.wasAskedName = handed.has("asked") || kept.wasAskedName === true || this.name !== "";
    this.code = digitsOf(asked.get("code") || kept.code || "") ?? "";
    this.hadBadCode = Boolean(asked.get("code")) && !this.code;
    this.language = asked.get("lang");
    this.wantsTilt = handed.has("tilt");
    this.level = Number.isFinite(kept.level?.roll + kept.level?.pitch) ? kept.level : null; // while tilt is on
    this.update({});
  }

  get name() {
    return (sharedName() ?? this.ownName).slice(0, 64);
  }

  set name(name) {
    this.ownName = name;
    document.cookie = `${new URLSearchParams({ [NAME_COOKIE]: name })}; max-age=${COOKIE_LIFE_S}; samesite=lax`;
  }

  update(changes) {
    Object.assign(this, changes);
    // A reload must not bring an old code back, and a shared link must not carry this phone's id.
    history.replaceState(null, "", `/${this.query()}`);
    const { id, name, code, wasAskedName, level } = this;
    try {
      localStorage.setItem(KEY, JSON.stringify({ v: 1, id, name, code, wasAskedName, level }));
    } catch {
      // It then lasts as long as the page.
    }
  }

  query() {
    const fields = Object.entries({ code: this.code, lang: this.language }).filter(([, value]) => value);
    return fields.length ? `?${new URLSearchParams(fields)}` : "";
  }

  secureLink(port) {
    const handed = new URLSearchParams({ id: this.id, name: this.name, tilt: 1 });
    if (this.wasAskedName) handed.set("asked", 1);
    return `https://${location.hostname}:${port}/${this.query()}#${handed}`;
  }
}
