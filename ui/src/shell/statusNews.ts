import type { StepView } from "../bindings";
import { stepLook, STEPS } from "../steps";

/** What a screen reader should say of the steps whose status has changed. It may be nothing. */
export function statusNews(before: StepView[], after: StepView[]): string {
  return after
    .filter(({ status }, index) => status !== before[index]?.status)
    .filter(({ status }) => status !== "checking" && status !== "waiting")
    .map((view) => `${STEPS[view.step].title}: ${stepLook(view).word}.`)
    .join(" ");
}
