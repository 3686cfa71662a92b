import { formatCredits } from "../format";

export function creditWords(credits: number): string {
  const amount = formatCredits(credits);
  return `${amount} ${amount === "1" ? "credit" : "credits"}`;
}
