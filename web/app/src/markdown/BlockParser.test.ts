import type { Token } from "marked";
import { describe, expect, test } from "vitest";
import { BlockParser } from "./BlockParser";
import { lex } from "./lexer";

function seeded(seed: number) {
  return (below: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

const PIECES = [
  "A paragraph with **bold**, *italic*, `code` and a [link](https://example.com/a_(b)).",
  "Two lines,\nthe second of which is long enough to settle things.",
  "# Heading",
  "Setext\n======",
  "---",
  "- one\n- two\n  - nested\n\n  more of two",
  "1. first\n\n2. second",
  "123456789. a large number",
  "- [ ] open\n- [x] done",
  "> quoted\nlazily\n>\n> - in a list",
  "```js\nconst a = 1;\n\n// `ticks`\n```",
  "````\n```\ninner\n```\n````",
  "- item\n\n  ```sh\n  ls\n\n  pwd\n  ```",
  "    indented\n\n    code",
  "                    deeply indented",
  "| a | b |\n|---|--:|\n| 1 | 2 |\n| `x` | **y** |",
  "a | b\n- | -",
  "See [the notes][notes] and [more].",
  '[notes]: https://example.com/notes "Notes"',
  "[more]: https://example.com/more",
  "> [more]: https://example.com/quoted",
  "<div>\n\nnot html\n\n</div>",
  "from $3m to $5m, ~5 or ~~six~~ 😀",
  "\ttabbed",
  "So:\n$$\na\n=\n- b\n$$",
  "\\[ x^2 \\] and $y_1$",
  "$$",
];
const JOINS = ["\n\n", "\n\n", "\n\n", "\n", "\n\n\n", "\r\n\r\n", "\n  \n"];

/** What is drawn from the tokens. Their `raw` differs in trailing blanks alone. */
const shape = (tokens: Token[]) =>
  JSON.stringify(
    tokens.filter(({ type }) => type !== "space" && type !== "def"),
    (key, value) => (key === "raw" ? undefined : value),
  );

/** The visible text, with each kind of markup as a tag. */
function outline(tokens: Token[]): string {
  const one = (token: Token): string => {
    if (token.type === "space") return "";
    if (token.type === "table") {
      const rows = [token.header, ...token.rows] as { tokens: Token[] }[][];
      return `<table>${rows.map((row) => row.map((cell) => outline(cell.tokens)).join(",")).join(";")}</>`;
    }
    const { items, tokens, text = "" } = token as { items?: Token[]; tokens?: Token[]; text?: string };
    const children = items ?? tokens;
    const inner = children ? outline(children) : text;
    return token.type === "text" || token.type === "paragraph" ? inner : `<${token.type}>${inner}</>`;
  };
  return tokens.map(one).join("");
}

describe("a text that grows", () => {
  test("has at every point the blocks that it would have if parsed whole", () => {
    for (let seed = 1; seed <= 300; seed++) {
      const random = seeded(seed);
      const text = Array.from(
        { length: 2 + random(9) },
        () => `${PIECES[random(PIECES.length)]}${JOINS[random(JOINS.length)]}`,
      ).join("");
      const parser = new BlockParser();
      for (let end = 1; end < text.length + 12; end += 1 + random(12)) {
        const prefix = text.slice(0, end);
        parser.parse(prefix, true);
        const whole = lex(prefix).tokens;
        expect(shape(parser.parse(prefix, false)), `seed ${seed}: ${JSON.stringify(prefix)}`).toBe(shape(whole));
      }
    }
  }, 60_000);

  test("is parsed again only at its end, and keeps its earlier blocks", () => {
    const section =
      "## Step\n\nSome words about this step.\n\n```js\nrun(step);\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n";
    const text = section.repeat(100);
    let longest = 0;
    const parser = new BlockParser((source, links) => {
      longest = Math.max(longest, source.length);
      return lex(source, links);
    });
    const early = parser.parse(section, true)[0];
    for (let end = section.length; end < text.length; end += 7) parser.parse(text.slice(0, end), true);
    const blocks = parser.parse(text, false);

    expect(blocks).toHaveLength(400);
    expect(blocks[0]).toBe(early);
    expect(longest).toBeLessThanOrEqual(section.length);
  });

  test("starts again when it is replaced", () => {
    const parser = new BlockParser();
    parser.parse("The first paragraph.\n\nThe second paragraph.", true);
    expect(outline(parser.parse("Another text.", true))).toBe("Another text.");
  });
});

describe("markup that is still open", () => {
  test.each([
    ["some **bo", "some <strong>bo</>"],
    ["some **bold ", "some <strong>bold</>"],
    ["some **bold*", "some <strong>bold</>"],
    ["some **", "some "],
    ["**a *b", "<strong>a <em>b</></>"],
    ["some ~~go", "some <del>go</>"],
    ["run `a *b", "run <codespan>a *b</>"],
    ["see [the do", "see the do"],
    ["see [the docs](https://exa", "see the docs"],
    ["items[0", "items[0"],
    ["2*3 and snake_case and 4 * 5", "2*3 and snake_case and 4 * 5"],
    ["Title\n-", "Title"],
    ["text\n\n``", "text"],
    ["```py", ""],
    ["```py\nx = 2 ** 3\n``", "<code>x = 2 ** 3</>"],
    ["| a | b |\n|--", ""],
    ["| a | b |\n|--|--|\n| 1 | **2", "<table>a,b;1,<strong>2</></>"],
    ["- a *\n- **b", "<list><list_item>a *</><list_item><strong>b</></></>"],
  ])("%j is drawn as %j", (text, drawn) => {
    expect(outline(new BlockParser().parse(text, true))).toBe(drawn);
  });

  test("never shows its markers, wherever a well-formed answer is cut", () => {
    const answer = [
      "## A **bold** plan",
      "It has *three* parts, ***all*** of ~~them~~ `short`, and [a **link**](https://example.com/a_(b)).",
      "- **First:** do `this`\n- __Second:__ do _that_\n  1. nested\n- [x] done",
      "```js\nconst a = 1;\n```",
      "| Name | Cost |\n|:--|--:|\n| **Tea** | `3` |",
      "> A *quote*",
      "The end.",
    ].join("\n\n");
    for (let end = 1; end <= answer.length; end++) {
      const drawn = outline(new BlockParser().parse(answer.slice(0, end), true)).replace(/<[\w/]+>/g, "");
      expect(drawn, JSON.stringify(answer.slice(0, end).slice(-30))).not.toMatch(/[*_`~|#[\]]|https/);
    }
  });

  test("is left as written once the text has ended", () => {
    expect(outline(new BlockParser().parse("some **bo", false))).toBe("some **bo");
  });
});

test.each(["from $3m to $5m", "~5 minutes (~300 s), or 1~2 or 3~4", "<script>alert(1)</script> and <b>this</b>"])(
  "%j stays plain text",
  (text) => expect(outline(new BlockParser().parse(text, false))).toBe(text),
);

describe("maths", () => {
  const drawn = (text: string, streaming = false) => outline(new BlockParser().parse(text, streaming));

  test.each([
    "$5-$10, $3m–$5m, $20/$30 or $1,000.50 and $2,000",
    "US$5 or A$7, then US$ and CA$",
    "It was 5$ and is 10$.",
    "$5 or 10$",
    "Revenue ($) and cost ($)",
    "Pay $5 per seat, in $.",
    "5 $ now and 6 $ later",
    "Set $HOME/$USER, $PATH:$GOPATH and ${a}${b}",
    "Rated $$ or $$$, never $$ and $$",
    "$, $$, $$$",
    "原价$5，现价$3",
  ])("%j has none", (text) => expect(drawn(text)).toBe(text));

  test.each([
    ["$x$, $2^n$, $a*b*c$ and the $n$th", "<math>x</>, <math>2^n</>, <math>a*b*c</> and the <math>n</>th"],
    ["$5 buys $2x + 1$ for $6", "$5 buys <math>2x + 1</> for $6"],
    ["\\(a_1\\) and $ \\pi $", "<math>a_1</> and <math>\\pi</>"],
    ["so $$a=b$$ or \\[c=d\\]", "so <math>a=b</> or <math>c=d</>"],
    ["So:\n$$\na\n=\n- b\n$$\nDone", "So:<math>a\n=\n- b</>Done"],
    ["1. Sum:\n   \\[\n   a \\\\[2pt] b\n   \\]", "<list><list_item>Sum:<math>a \\\\[2pt] b</></></>"],
    ["`$x$` and \\$y$", "<codespan>$x$</> and <escape>$</>y$"],
    ["see \\[1\\]", "see <escape>[</>1<escape>]</>"],
  ])("%j is drawn as %j", (text, expected) => expect(drawn(text)).toBe(expected));

  test("never shows as TeX while it is written, and a price is not held back", () => {
    const answer =
      "Let $a_1 * \\pi$ and **\\(b^*\\)** be.\n$$\n\\frac{a}{b}\n- c\n$$\nSo\n\n\\[\nx^2\n\\]\n\nor $$y = \\pi$$ too.";
    for (let end = 1; end <= answer.length; end++) {
      const words = drawn(answer.slice(0, end), true).replace(/<math>.*?<\/>/gs, "");
      expect(words, JSON.stringify(answer.slice(0, end))).not.toMatch(/[$\\_^*]/);
    }
    expect(drawn("from $3m to $5", true)).toBe("from $3m to $5");
  });
});

test("the runaway output of a stuck model is bounded before it can freeze the page", () => {
  const drawn = (text: string) => outline(new BlockParser().parse(text, true));
  expect(drawn(`a${" ".repeat(500_000)}b`)).toHaveLength(202);
  expect(drawn("*a ".repeat(20_000))).not.toContain("<em>");
});
