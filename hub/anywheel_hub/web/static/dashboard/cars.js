import { t } from "./words.js";

const COLOURED_CARS = 4;

export const carName = (seat) => (seat < COLOURED_CARS ? t(`car_${seat}`) : t("car_other", { n: seat + 1 }));
