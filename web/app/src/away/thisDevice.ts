const BROWSERS: [RegExp, string][] = [
  [/Edg(A|iOS)?\//, "Edge"],
  [/OPR\//, "Opera"],
  [/SamsungBrowser\//, "Samsung Internet"],
  [/Firefox\/|FxiOS\//, "Firefox"],
  [/Chrome\/|CriOS\//, "Chrome"],
  [/AppleWebKit\//, "Safari"],
];

const SYSTEMS: [RegExp, string][] = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/CrOS/, "ChromeOS"],
  [/Windows/, "Windows"],
  [/Macintosh/, "Mac"],
  [/Linux/, "Linux"],
];

function firstMatch(names: [RegExp, string][]): string | undefined {
  return names.find(([pattern]) => pattern.test(navigator.userAgent))?.[1];
}

function system(): string | undefined {
  const named = firstMatch(SYSTEMS);
  // An iPad says that it is a Mac.
  return named === "Mac" && navigator.maxTouchPoints > 1 ? "iPad" : named;
}

export function isIos(): boolean {
  return system() === "iPhone" || system() === "iPad";
}

export function deviceName(): string {
  return [firstMatch(BROWSERS) ?? "A browser", system()].filter(Boolean).join(" on ");
}
