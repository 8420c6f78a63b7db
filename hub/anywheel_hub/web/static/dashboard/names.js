import { t } from "./words.js";

const COLOURED_CARS = 8;

export const carName = (seat) => (seat < COLOURED_CARS ? t(`car_${seat}`) : t("car_other", { n: seat + 1 }));

/** The hub's own name for a phone that has a nickname too. The phone shows it, and so may the simulator. */
export const shortName = ({ name, short_name }) => (short_name === name ? "" : short_name);

/** A source that the hub has not met since it started is known only by its id. */
export const sourceName = (id, info) => info.sources.find(({ source }) => source === id)?.name ?? id;
