import { act, confirmed, isValid, tell } from "../actions.js";
import { Field, Rows, setAttribute, setText } from "../view.js";
import { t } from "../words.js";

const POSES = 5;

export default function (card) {
  let progress = null;
  const range = new Field(card.range);

  const devices = new Rows(card.list, "device", {
    key: (device) => device.device,
    setUp(row) {
      row.bars = new Rows(row.axes, "axis", {
        draw: (bar, value) => (bar.root.firstElementChild.style.transform = `scaleX(${value ?? 0})`),
      });
      row.forget.onclick = async () => {
        const { device, name } = row.item;
        if (await confirmed(t("pad_forget_question", { name }), t("pad_forget_detail"), t("pad_forget"))) {
          await act("forget_wheel", { device });
        }
      };
    },
    draw(row, device) {
      setText(row.name, device.name);
      setText(row.role, t(`pad_role_${device.role}`));
      setAttribute(row.root, "data-role", device.role);
      setAttribute(row.forget, "hidden", (device.role !== "wheel" || progress !== null) && "");
      row.bars.show(progress ? device.axes : []);
    },
  });

  async function calibrate(action) {
    const result = await act("calibrate", { action, step: progress?.step ?? null });
    if (result?.calibrated) tell(t("pad_calibrated", { name: result.calibrated }));
  }
  for (const action of ["start", "next", "finish", "cancel"]) card[action].onclick = () => calibrate(action);
  card.rangeForm.onsubmit = async (event) => {
    event.preventDefault();
    if (!isValid(card.range, t("pad_range_invalid", { least: card.range.min, most: card.range.max }))) return;
    const degrees = card.range.valueAsNumber;
    const done = await range.send(act("tune", { kind: "gamepad", wheel_range_deg: degrees }));
    if (done) tell(t("pad_range_set", { degrees }));
  };

  function showStep({ step, number, optional, button, problem }) {
    setText(card.stage, optional ? t("pad_optional") : t("pad_stage", { number, count: POSES }));
    setText(card.ask, t(`pad_step_${step}`));
    setText(card.remark, problem ? t(`pad_problem_${problem}`) : button ? t("pad_button", { button }) : "");
    setAttribute(card.remark, "data-good", !problem);
    setText(card.next, t(optional && !button ? "pad_skip" : "pad_next"));
    setAttribute(card.finish, "hidden", !optional && "");
  }

  return (info) => {
    const { status, fault, calibration, file, devices: plugged } = info.gamepads;
    const hasJustStarted = calibration && !progress && document.activeElement === card.start;
    progress = calibration;
    devices.show(plugged);
    setText(card.none, plugged.length ? "" : t(`pad_${status}`, { detail: t("detail", { reason: fault }) }));
    setText(card.error, file.error ? t("pad_unsaved", { detail: t("detail", { reason: file.error }) }) : "");
    setAttribute(card.start, "hidden", (progress !== null || plugged.length === 0) && "");
    card.start.classList.toggle("primary", plugged.some((device) => device.role === "unknown"));
    setAttribute(card.steps, "hidden", !progress && "");
    setAttribute(card.rangeForm, "hidden", (progress !== null || !plugged.some(({ role }) => role === "wheel")) && "");
    if (progress) showStep(progress);
    if (hasJustStarted) card.next.focus(); // so that Enter moves on, with one hand on the wheel
    range.show(info.shaping.gamepad.wheel_range_deg);
  };
}
