// Which of a board's faults belong to the program that is on it now. The hub only counts them, and a new
// program does not close the port, so the counts go on from one program to the next.

const SHORTEST_MS = 2500;
const LONGEST_MS = 15000;

export class Faults {
  #before = null;
  #seenAt = new Map();
  #newest = null; // the fault that the board sent last, unless a good line has come since
  #heardAt = 0;
  #silence = 0;
  #patience = SHORTEST_MS; // a longer silence than this program leaves between two writes

  /** Returns the names of the faults that deserve a hint now. */
  see(board, now) {
    if (this.#before) this.#follow(board, this.#before, now);
    else if (!board.live && board.faults.program_stopped) this.#newest = "program_stopped";
    this.#before = board;
    // Lines that never end take seconds to show it each time, so a fault lasts while the bytes keep coming.
    const goesOn = this.#newest === "program_stopped" || now - this.#heardAt < this.#patience;
    const isCurrent = (name) => (name === this.#newest && goesOn) || now - this.#seenAt.get(name) < SHORTEST_MS;
    return Object.keys(board.faults).filter(isCurrent);
  }

  #follow(board, before, now) {
    if (board.bytes !== before.bytes) {
      const silence = now - this.#heardAt;
      if (silence > this.#patience) this.#newest = null; // it was given another program, or was reset
      const usual = Math.min(silence, this.#silence); // one long silence is a download, not the program's pace
      this.#patience = Math.min(LONGEST_MS, Math.max(SHORTEST_MS, 1.5 * usual));
      this.#silence = silence;
      this.#heardAt = now;
    }
    if (board.samples !== before.samples) this.#newest = null;
    for (const [name, { count }] of Object.entries(board.faults)) {
      if (count === before.faults[name]?.count) continue;
      this.#seenAt.set(name, now);
      this.#newest = name;
    }
  }
}
