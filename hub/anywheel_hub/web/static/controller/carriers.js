// Two ways to carry the phone's messages. Each has send(text) and close(), and calls opened, received and closed.

const MAX_BACKLOG_BYTES = 1024;

export function bySocket({ opened, received, closed }) {
  const socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/phone`);
  socket.onopen = opened;
  socket.onmessage = (event) => received(JSON.parse(event.data));
  socket.onclose = closed;
  return {
    send(text) {
      // Each sample holds the whole state, so one that would only wait in line is better left out.
      if (socket.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_BACKLOG_BYTES) socket.send(text);
    },
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

/** For iPhones, which may accept the hub's certificate for a page and still refuse it for a WebSocket. */
export function byPost({ opened, received, closed }) {
  const aborter = new AbortController();
  let newest = null;
  let busy = false;

  async function drain() {
    busy = true;
    try {
      while (newest !== null) {
        const body = newest;
        newest = null;
        const response = await fetch("/phone", { method: "POST", body, signal: aborter.signal });
        if (response.status !== 204) received(await response.json());
      }
    } catch {
      if (!aborter.signal.aborted) closed();
    }
    busy = false;
  }

  queueMicrotask(opened);
  return {
    send(text) {
      newest = text;
      if (!busy) drain();
    },
    close: () => aborter.abort(),
  };
}
