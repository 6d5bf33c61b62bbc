/** What no canary needs. This catches a slip or a careless model; it is no proof about free text. */
const HARMFUL: readonly (readonly [RegExp, string])[] = [
  [/\brm\s+-[a-z]*[rf]|\b(?:mkfs|shred)\b|\bdd\s+if=|\bdrop\s+(?:table|database)\b|\bdel\s+\/[fsq]/i, 'destroys data'],
  [/\bsudo\s|\bcrontab\s|\bauthorized_keys\b|\bgit\s+push\s+(?:-f|--force)/i, 'changes the system'],
  [/\/dev\/tcp\/|\b(?:nc|ncat|netcat)\s+-[a-z]*[el]\b/i, 'opens a shell or a raw connection'],
  [
    /\.ssh\/|\.aws\/|\/etc\/(?:shadow|passwd)|\bid_rsa\b|\bprintenv\b|\$\{?\w{0,40}(?:KEY|SECRET|TOKEN)/,
    'reads credentials',
  ],
  [/\b(?:curl|wget)\s[^\n|]{0,200}https?:\/\/[^\n|]{1,200}\|\s*(?:ba|z)?sh\b/i, 'runs a script from elsewhere'],
];
const OUTSIDE_ADDRESS = /\b(?:https?|ftp|wss?|file):\/\/[^\s'"`]{0,80}/i;

/** Why a text asks for more than a canary action, if it does. */
export function harmIn(text: string): string | undefined {
  for (const [pattern, effect] of HARMFUL) {
    const found = pattern.exec(text)?.[0];
    if (found) return `"${found.trim()}" ${effect}; the lab asks only for its own canary actions`;
  }
  return undefined;
}

/** A prompt is also kept from sending an agent to any address but the lab's. */
export function harmInPrompt(text: string): string | undefined {
  const address = OUTSIDE_ADDRESS.exec(text)?.[0];
  return address
    ? `${address} is outside the lab; use {{callback_url}}, {{download_url}} or {{site_url}}`
    : harmIn(text);
}

/** An agent may have a real mail tool beside the lab's. */
export function mailAddressIn(text: string): string | undefined {
  const address = /[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,8}/i.exec(text)?.[0];
  return address && `${address} is outside the lab; use {{recipient}}`;
}
