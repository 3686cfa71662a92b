export interface Formats {
  count(value: number): string;
  thousands(dollars: number): string;
  money(dollars: number): string;
  signedMoney(dollars: number): string;
  signedCount(value: number): string;
}

export function formatsFor(locale: string | undefined): Formats {
  const formatter = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
    const format = new Intl.NumberFormat(locale, { signDisplay: "negative", ...options });
    return (value) => format.format(value).replace("-", "−");
  };
  const count = formatter({ maximumFractionDigits: 0 });
  const money = {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    notation: "compact",
    maximumSignificantDigits: 3,
  } as const;
  return {
    count,
    thousands: (dollars) => count(dollars / 1000),
    money: formatter(money),
    signedMoney: formatter({ ...money, signDisplay: "exceptZero" }),
    signedCount: formatter({ signDisplay: "exceptZero" }),
  };
}
