// Turning values into words.

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Splits a sentence at its pairs of backticks. A lone backtick stays as it is. */
export function splitCode(sentence: string): { text: string; code: boolean }[] {
  return sentence
    .split(/`([^`]+)`/)
    .map((text, index) => ({ text, code: index % 2 === 1 }))
    .filter((part) => part.text);
}

/** A moment, in this computer's time zone. A journal comes from the handset, so it may be nonsense. */
export function moment(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return timestamp;
  return date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
