// Everything that Help can find. The troubleshooting page of the manual is its source.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import manual from "../../../../docs/troubleshooting.md?raw";
import { matches } from "../../lib/words";
import { LOW_FRAME_RATE, MGD_JOBS, NEURAL_WORK, TOOLS, VISUAL_DEFECT, type Path } from "./triage";

export interface Topic {
  section: string;
  title: string;
  lines: string[];
  /** A finding's. */
  code?: string;
}

/** Links lead to other pages of the manual, so only their words stay. Code keeps its backticks. */
function sentence(tokens: Token[]): string {
  const words = (token: MarkedToken): string => {
    if (token.type === "codespan") return token.raw;
    if ("tokens" in token && token.tokens) return sentence(token.tokens);
    return "text" in token ? token.text : " ";
  };
  return (tokens as MarkedToken[]).map(words).join("");
}

function rowsOf(section: string, { rows }: Tokens.Table): Topic[] {
  return rows.map((row) => {
    const cells = row.map(({ tokens }) => sentence(tokens));
    const [title = "", remedy = ""] = cells.slice(-2);
    return { section, title, lines: [remedy], code: cells.length > 2 ? cells[0] : undefined };
  });
}

/** A table's row is a topic, and so is the prose of a section that has no table. */
export function topicsIn(markdown: string): Topic[] {
  const sections: { title: string; rows: Topic[]; prose: string[] }[] = [];
  for (const token of Lexer.lex(markdown) as MarkedToken[]) {
    const section = sections.at(-1);
    if (token.type === "heading" && token.depth === 2)
      sections.push({ title: token.text, rows: [], prose: [] });
    else if (token.type === "table") section?.rows.push(...rowsOf(section.title, token));
    else if (token.type === "list")
      section?.prose.push(...token.items.map(({ tokens }) => sentence(tokens)));
    else if (token.type === "paragraph") section?.prose.push(sentence(token.tokens));
  }
  return sections.flatMap(({ title, rows, prose }) =>
    rows.length ? rows : [{ section: title, title, lines: prose }],
  );
}

export const TROUBLESHOOTING = topicsIn(manual);

const ofPath =
  (section: string) =>
  ({ label, sign, steps, tools }: Path): Topic => ({
    section,
    title: `${section}: ${label}`,
    lines: [sign, ...steps, `Use ${tools.map((tool) => TOOLS[tool].name).join(" or ")}.`],
  });

const ALL: Topic[] = [
  ...TROUBLESHOOTING,
  ...Object.values(LOW_FRAME_RATE).map(ofPath("Low frame rate")),
  ...Object.values(NEURAL_WORK).map(ofPath("Slow neural work")),
  ofPath("Visual defect")(VISUAL_DEFECT),
  ...Object.values(TOOLS).map(({ name, purpose }) => ({
    section: "Which tool?",
    title: name,
    lines: [purpose],
  })),
  {
    section: "Graphics Analyzer, MGD",
    title: "What replaces Mali Graphics Debugger",
    lines: MGD_JOBS.map(([job, today]) => `${job}: ${today}.`),
  },
];

/** Those that have the words in their title come first. */
export function findTopics(search: string): Topic[] {
  const found = ALL.filter(({ section, title, lines, code }) =>
    matches(search, [section, title, code, ...lines]),
  );
  const rank = ({ title }: Topic) => Number(!matches(search, [title]));
  return found.toSorted((a, b) => rank(a) - rank(b));
}
