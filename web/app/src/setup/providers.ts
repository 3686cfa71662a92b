export interface Provider {
  /** The agent's `kind`. */
  value: string;
  label: string;
  /** Set for a vendor, which always needs a key: the variable in which Sidelight also looks for one. */
  keyVariable?: string;
  /** Set for a server of the person's own: where it usually listens. */
  usualAddress?: string;
  addressHint?: string;
}

export const PROVIDERS: [Provider, ...Provider[]] = [
  { value: "anthropic", label: "Anthropic", keyVariable: "ANTHROPIC_API_KEY" },
  { value: "openai", label: "OpenAI", keyVariable: "OPENAI_API_KEY" },
  { value: "gemini", label: "Gemini", keyVariable: "GEMINI_API_KEY" },
  {
    value: "ollama",
    label: "Ollama",
    usualAddress: "http://127.0.0.1:11434",
    addressHint: "Where Ollama listens, as seen from the machine that runs Sidelight.",
  },
  {
    value: "openai-compatible",
    label: "Other",
    usualAddress: "http://127.0.0.1:8080/v1",
    addressHint: "Any OpenAI-compatible server, such as llama.cpp, LM Studio, vLLM or OpenRouter.",
  },
];

/** The same agent as a section of sidelight.toml. It never holds the key itself. */
export function configurationFor(provider: Provider): string {
  return [
    "[agents.main]",
    `kind = "${provider.value}"`,
    provider.usualAddress ? `base_url = "${provider.usualAddress}"` : `api_key = "\${${provider.keyVariable}}"`,
    'model = "MODEL_NAME"',
  ].join("\n");
}
