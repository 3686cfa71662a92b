// Answers for the streaming benchmark.

const SAMPLES: Record<string, (n: number) => string> = {
  typescript: (n) =>
    `export async function load${n}(id: string, retries = ${n}): Promise<Order[]> {\n` +
    '  const response = await fetch(`/orders/${id}?page=2`, { headers: { accept: "text/json" } });\n' +
    `  if (!response.ok) throw new Error("Failed"); // Try ${n}\n` +
    "  return (await response.json()).filter((order: Order) => /^A\\d+/.test(order.code));\n}\n",
  python: (n) =>
    `def total_${n}(orders: list[dict], rate=0.${n}) -> float:\n    """Adds tax to each order."""\n` +
    `    return sum(o["net"] * (1 + rate) for o in orders if o.get("paid") is True)\n`,
  rust: (n) =>
    `pub fn parse_${n}<'a>(line: &'a str) -> Result<Vec<u32>, ParseIntError> {\n` +
    `    line.split(',').map(|part| part.trim().parse::<u32>()).take(${n}).collect()\n}\n`,
  cpp: (n) =>
    `template <typename T> std::vector<T> first${n}(const std::vector<T>& all) {\n` +
    `  return {all.begin(), all.begin() + std::min<size_t>(${n}, all.size())};\n}\n`,
  sql: (n) =>
    `SELECT region, SUM(net) AS total FROM orders\nWHERE year = ${2000 + n} AND state <> 'void' GROUP BY 1;\n`,
  html: (n) =>
    `<style>.row-${n} { color: #333; margin: ${n}px auto; }</style>\n<p class="row-${n}">Row</p>\n` +
    `<script>const row${n} = document.querySelector(".row-${n}");</script>\n`,
  bash: (n) => `for file in logs/*.${n}; do\n  grep -c "error" "$file" || echo "none in $file"\ndone\n`,
  yaml: (n) => `job${n}:\n  image: "builder:${n}"\n  retries: 3\n  steps: [build, test]\n`,
};

function times(count: number, piece: (n: number) => string): string {
  return Array.from({ length: count }, (_, n) => piece(n + 1)).join("");
}

function code(language: string, repeats: number): string {
  return `\`\`\`${language}\n${times(repeats, (n) => `${SAMPLES[language]?.(n)}\n`)}\`\`\`\n\n`;
}

function table(rows: number): string {
  const row = (n: number): string => `| \`item_${n}\` | **${n * 7}** | $${n}.50 | A note on row ${n} | yes |\n`;
  return `| Name | Count | Price | Note | Done |\n|---|--:|--:|---|---|\n${times(rows, row)}\n`;
}

function section(language: string): string {
  const prose =
    "It reads the orders, and **keeps** those with a `code`.\n\n- First, *load* them\n- Then add them up\n\n";
  return `## In ${language}\n\n${prose}${code(language, 8)}${table(12)}`;
}

/** Sixteen sections in eight languages, then one file of 600 lines and one table of 150 rows. */
export function longAnswer(): string {
  return Object.keys(SAMPLES).map(section).join("").repeat(2) + code("typescript", 100) + table(150);
}

export function withMathsAndDiagrams(): string {
  const formula = (n: number): string =>
    `With $x_${n} \\in \\mathbb{R}$:\n\n$$\n\\sum_{k=1}^{${n}} \\frac{x_k^2}{\\sqrt{k}} \\le \\int_0^\\infty e^{-t}\\,dt\n$$\n\n`;
  const diagram = `\`\`\`mermaid\nflowchart TD\n${times(12, (n) => `  S${n >> 1}[Step ${n >> 1}] --> S${n}\n`)}\`\`\`\n\n`;
  return ["typescript", "python", "sql"].map((language) => section(language) + times(5, formula) + diagram).join("");
}
