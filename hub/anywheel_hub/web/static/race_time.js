/** Such as 1:02.35, as the simulator writes it. It is empty for no time. */
export function raceTime(seconds) {
  if (seconds === null) return "";
  const hundredths = Math.floor(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}
