/** The base URLs of well-known providers, for clients that hold several. */
export const PROVIDERS: Record<string, { url: string; key: string }> = {
  anthropic: { url: 'https://api.anthropic.com', key: 'ANTHROPIC_API_KEY' },
  openai: { url: 'https://api.openai.com/v1', key: 'OPENAI_API_KEY' },
  google: { url: 'https://generativelanguage.googleapis.com/v1beta', key: 'GEMINI_API_KEY' },
  openrouter: { url: 'https://openrouter.ai/api/v1', key: 'OPENROUTER_API_KEY' },
  deepseek: { url: 'https://api.deepseek.com', key: 'DEEPSEEK_API_KEY' },
};
